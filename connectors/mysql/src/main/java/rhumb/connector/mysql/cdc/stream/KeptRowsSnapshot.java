package rhumb.connector.mysql.cdc.stream;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import rhumb.cdc.links.KeptTable;
import rhumb.cdc.log.EventBatcher;
import rhumb.cdc.log.Resyncs;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.LinkState;
import rhumb.cdc.state.PendingResync;
import rhumb.cdc.state.SnapshotProgress;
import rhumb.cdc.state.TableState;
import rhumb.connector.mysql.cdc.links.LinkGraph;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;

/** Sends a linked table's kept rows as its snapshot. They are of the stream's very position, so no change comes twice. */
public record KeptRowsSnapshot(BinlogContext context, EventBatcher batcher) {

    /** Forgets a sending that cannot go on, because the job or what it keeps has changed while it was stopped. */
    public static CapturedTables resumable(CapturedTables captured) {
        LinkState.Sending sending = captured.links().sending();
        TableState table = sending == null ? null : captured.tables().get(sending.table());
        if (table != null
                && captured.keptRowsOf(table.id()).filter(KeptTable::exact).isPresent()) {
            return captured;
        }
        CapturedTables without = captured.with(captured.links().with((LinkState.Sending) null));
        PendingResync resync = table == null ? null : table.resync();
        return table == null || resync == null
                ? without
                : without.with(
                        table.withResync(new PendingResync(PendingResync.NOT_BEGUN, resync.cause(), resync.reread())));
    }

    public void sendAll() throws InterruptedException {
        Resyncs resyncs = new Resyncs(context.plan(), batcher);
        for (Optional<TableState> table = batcher.state().tableToSend();
                table.isPresent();
                table = batcher.state().tableToSend()) {
            batcher.leaveLog();
            CapturedTables captured = batcher.state().captured();
            if (captured.links().sending() == null) {
                TableState followed = table.get().beingRead(null);
                batcher.moveTo(resyncs.begin(captured.with(followed), followed)
                        .with(captured.links().with(new LinkState.Sending(followed.id(), 0))));
            }
            send(batcher.state().captured());
            resyncs.endFinished(table.get().id()::equals);
        }
    }

    private void send(CapturedTables captured) throws InterruptedException {
        LinkState.Sending sending = requireNonNull(captured.links().sending());
        TableId id = sending.table();
        TableState state = requireNonNull(captured.tables().get(id));
        LinkGraph.Member member =
                requireNonNull(context.links().graphOf(captured).members().get(captured.fold(id)));
        CatalogTable table = member.table();
        boolean reread = state.isRereading();
        context.status().unreadTables(Map.of(id, 0L));
        try {
            requireNonNull(member.linked().rows()).scan(sending.rows(), values -> {
                Row row = Row.insert(table, state.version(), values);
                if (reread) {
                    row.markReread();
                }
                batcher.add(id, row, (int) Math.min(row.estimatedBytes(), Integer.MAX_VALUE));
            });
        } catch (IOException e) {
            throw context.store().failure(e);
        }
        context.status().snapshotFinished();
        batcher.moveTo(captured.with(state.withProgress(SnapshotProgress.EVERYTHING))
                .with(captured.links().with((LinkState.Sending) null)));
    }
}

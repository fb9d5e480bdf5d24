package rhumb.cdc.log;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import rhumb.cdc.document.dirty.DirtyMark;
import rhumb.cdc.document.tree.Document;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.LinkState;
import rhumb.cdc.state.TableState;
import rhumb.core.table.TableId;
import rhumb.spi.ResyncRequests;
import rhumb.spi.storage.Storage;

/** Brings the {@link ResyncRequests} into the log's state. After a crash one may be served twice, but is never lost. */
final class AskedResyncs {
    private final long intervalNanos;
    private final CdcPlan plan;
    private final ResyncRequests requests;
    private List<ResyncRequests.Request> taken = List.of();
    private long nextLook = System.nanoTime();

    AskedResyncs(CdcPlan plan, ResyncRequests requests) {
        this.plan = plan;
        this.requests = requests;
        // A store charges for each listing, and the log waits for it.
        intervalNanos = TimeUnit.SECONDS.toNanos(Storage.isLocal(requests.step().path()) ? 1 : 5);
    }

    /** Between two transactions. True if the batcher has moved, and the log must now pause for a checkpoint. */
    boolean takeInto(EventBatcher batcher) {
        long now = System.nanoTime();
        if (now - nextLook < 0) {
            return false;
        }
        nextLook = now + intervalNanos;
        taken = requests.pending();
        taken.forEach(request -> take(request, batcher));
        return !taken.isEmpty();
    }

    /** After each pause. */
    void checkpointed() {
        taken.forEach(requests::remove);
        taken = List.of();
    }

    private void take(ResyncRequests.Request request, EventBatcher batcher) {
        CapturedTables captured = batcher.state().captured();
        for (TableState table : captured.tables().values()) {
            if (table.id().toString().equals(request.table())) {
                batcher.moveTo(doubting(captured, List.of(table.id()))
                        .with(new Resyncs(plan, batcher).request(table, request.cause())));
            }
        }
        List<Document> documents = plan.documents().all();
        for (int index = 0; index < documents.size(); index++) {
            if (documents.get(index).table().id().toString().equals(request.table())) {
                batcher.moveTo(doubting(
                        batcher.state().captured(), documents.get(index).tables()));
                batcher.note(new DirtyMark.Stale(index, request.cause(), DirtyMark.RootLoss.NONE));
            }
        }
    }

    /** What has passed the log by is missing from the kept rows too, and a cascade would bring it back. */
    private static CapturedTables doubting(CapturedTables captured, Collection<TableId> tables) {
        return captured.links().derive() == LinkState.Derive.NEVER
                ? captured
                : captured.with(captured.links()
                        .doubting(tables.stream().map(captured::fold).toList()));
    }
}

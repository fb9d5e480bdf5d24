package rhumb.connector.fluss.write;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.util.function.ThrowingRunnable;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.metadata.TableInfo;
import rhumb.connector.fluss.client.Client;
import rhumb.connector.fluss.client.ClientSettings;
import rhumb.connector.fluss.client.PendingWrites;
import rhumb.connector.fluss.resync.ChangelogSweep;
import rhumb.connector.fluss.resync.Ownership;
import rhumb.connector.fluss.schema.PlannedTable;
import rhumb.core.event.Event;
import rhumb.core.event.Resync;
import rhumb.core.event.Row;
import rhumb.core.event.SchemaChange;
import rhumb.core.table.CatalogTable;
import rhumb.spi.SinkStatus;
import rhumb.spi.letters.LetterWriter;
import rhumb.spi.sink.PerSchema;
import rhumb.spi.tables.TableWrites;

/** One subtask's rows, on their way through one client. It keeps no state: a checkpoint waits for every row. */
public final class FlussWriter implements SinkWriter<Event> {
    /** @param notes none where the table's keys are not noted */
    private record Route(TableWriter writer, Optional<KeyNotes> notes) {}

    private final TableWrites<PlannedTable> writes;
    private final Ownership ownership;
    private final Client client;
    private final SinkStatus status;
    private final PendingWrites pending;
    private final LetterWriter letters;
    private final HeldRows held;
    private final Map<CatalogTable, Route> routes = new HashMap<>();
    /** Spares each row the hashing of its table. */
    private PerSchema<Route> recent = new PerSchema<>(this::routeFor);

    public FlussWriter(
            ClientSettings settings,
            Ownership ownership,
            TableWrites<PlannedTable> writes,
            LetterWriter letters,
            WriterInitContext context) {
        this.writes = writes;
        this.ownership = ownership;
        this.letters = letters;
        client = Client.connect(settings);
        pending = new PendingWrites(client.patience());
        held = new HeldRows(ownership, pending, letters, context);
        status = SinkStatus.register(context.metricGroup(), () -> Math.min(held.since(), pending.since()));
    }

    @Override
    public void write(Event event, Context context) throws IOException, InterruptedException {
        status.writing(context.timestamp());
        if (event instanceof Row row) {
            if (!row.isReread() || writes.of(row.table()).takes(row)) {
                write(row, recent.get(row.table()));
            }
        } else if (event instanceof Resync resync) {
            follow(resync);
        } else if (event instanceof SchemaChange change) {
            held.release();
            open(change.table(), followerOf(change.table()).follow(change));
        } else {
            // Fluss has no TRUNCATE, but a resync that sends no row does the same.
            for (Resync.Phase phase : Resync.Phase.values()) {
                follow(new Resync(event.table(), 0, phase, Resync.Kind.REREAD));
            }
        }
        status.written();
    }

    @Override
    public void flush(boolean endOfInput) throws IOException, InterruptedException {
        held.settle();
        letters.flush();
    }

    @Override
    public void close() {
        held.close();
        client.close();
    }

    private void write(Row row, Route route) throws IOException, InterruptedException {
        if (route.notes.isPresent()) {
            held.add(row, route.notes.get(), route.writer);
        } else {
            route.writer.write(row, letters);
        }
    }

    private void follow(Resync resync) throws IOException, InterruptedException {
        PlannedTable plan = writes.of(resync.table());
        if (!plan.takes(resync)) {
            return;
        }
        held.settle();
        ChangelogSweep sweep = new ChangelogSweep(client, ownership, plan, resync);
        if (resync.phase() == Resync.Phase.BEGIN) {
            sweep.begin();
        } else {
            sweep.end(pending, held.recorderOf(plan.path()));
            // Its deletes may be of a newer schema than the next rows.
            held.settle();
        }
    }

    private Route routeFor(CatalogTable input) {
        Route route = routes.get(input);
        if (route != null) {
            return route;
        }
        ThrowingRunnable.unchecked(held::release).run();
        return open(input, followerOf(input).prepare(input));
    }

    private SchemaFollower followerOf(CatalogTable input) {
        return new SchemaFollower(client, ownership, writes.of(input));
    }

    private Route open(CatalogTable input, Table table) {
        TableInfo info = table.getTableInfo();
        // A batch holds rows of one schema, so those of an older one must be gone first.
        if (routes.values().removeIf(route -> route.writer.isOutdatedBy(info))) {
            pending.awaitAll();
        }
        recent = new PerSchema<>(this::routeFor);
        client.startWriting();
        Route route = new Route(
                new TableWriter(input, table, pending),
                info.hasPrimaryKey()
                        ? held.recorderOf(info.getTablePath()).map(recorder -> new KeyNotes(input, info, recorder))
                        : Optional.empty());
        routes.put(input, route);
        return route;
    }
}

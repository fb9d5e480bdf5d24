package rhumb.connector.iceberg.commit;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.schema.PlannedTable;
import rhumb.connector.iceberg.schema.SchemaFollower;
import rhumb.connector.iceberg.write.Batch;
import rhumb.connector.iceberg.write.Boundary;
import rhumb.connector.iceberg.write.FileWriter;
import rhumb.connector.iceberg.write.RowBuffer;
import rhumb.core.event.Resync;
import rhumb.core.event.Row;
import rhumb.core.event.SchemaChange;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.letters.LetterWriter;

/** The events of one input table since the last checkpoint. */
final class TableWriter {
    /** A buffer for rows of one schema. */
    private record Open(CatalogTable input, int version, RowBuffer buffer) {}

    /** A catalog vends credentials along with a table, and they expire. */
    private static final Duration RELOAD = Duration.ofMinutes(1);

    private final IcebergCatalog catalog;
    private final PlannedTable plan;
    private final SchemaFollower follower;
    private final List<Batch> batches = new ArrayList<>();
    private @Nullable Table table;
    private long loadedAt;
    private @Nullable Open open;

    TableWriter(IcebergCatalog catalog, PlannedTable plan) {
        this.catalog = catalog;
        this.plan = plan;
        this.follower = new SchemaFollower(catalog, plan);
    }

    void write(Row row, LetterWriter letters) throws IOException, InterruptedException {
        if (plan.takes(row)) {
            bufferFor(row).write(row, letters);
        }
    }

    void follow(SchemaChange change) {
        spill();
        open = null;
        follower.follow(change).ifPresent(batches::add);
    }

    void follow(Resync resync) {
        if (plan.takes(resync)) {
            spill();
            boolean begins = resync.phase() == Resync.Phase.BEGIN;
            add(begins ? Boundary.Kind.RESYNC_BEGIN : Boundary.Kind.RESYNC_END, resync.id(), resync.table());
        }
    }

    void truncate(CatalogTable input) {
        if (open != null) {
            open.buffer().clear();
        }
        add(Boundary.Kind.TRUNCATION, 0, input);
    }

    long buffered() {
        return open == null ? 0 : open.buffer().bytes();
    }

    void spill() {
        if (open != null) {
            batches.addAll(open.buffer().drain());
        }
    }

    Optional<PendingCommit> handOver(String step, String run) {
        if (batches.isEmpty()) {
            return Optional.empty();
        }
        PendingCommit commit =
                new PendingCommit(step, run, 0, System.currentTimeMillis(), plan.name(), table().uuid(), batches);
        batches.clear();
        return Optional.of(commit);
    }

    /** Deletes the files that no checkpoint has heard of. */
    void discard() {
        Table known = table;
        if (known != null) {
            batches.forEach(batch -> batch.discard(known));
        }
        if (open != null) {
            try {
                open.buffer().clear();
            } catch (JobException | OutageException e) {
                // An interrupt may have broken the open file. Upkeep removes it as an orphan.
                LoggerFactory.getLogger(getClass()).warn("cannot delete an unfinished file of {}", plan.target(), e);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Comparing by value walks every column.
    private RowBuffer bufferFor(Row row) {
        if (open != null && open.version() == row.schemaVersion()) {
            if (open.input() == row.table()) {
                return open.buffer();
            } else if (open.input().equals(row.table())) {
                open = new Open(row.table(), open.version(), open.buffer());
                return open.buffer();
            }
        }
        spill();
        SchemaFollower.Prepared prepared = follower.prepare(row.table(), row.schemaVersion());
        FileWriter files = new FileWriter(
                keep(prepared.table()),
                () -> table().io(),
                prepared.layout().schema(),
                plan.properties(),
                plan.author().tag());
        open = new Open(row.table(), row.schemaVersion(), new RowBuffer(plan.name(), prepared.layout(), files));
        return open.buffer();
    }

    private void add(Boundary.Kind kind, long resync, CatalogTable input) {
        batches.add(Batch.at(new Boundary(
                kind, plan.author().tag(), resync, plan.keyed(input).primaryKeyColumns())));
    }

    private Table table() {
        return table == null || System.nanoTime() - loadedAt > RELOAD.toNanos() ? keep(plan.load(catalog)) : table;
    }

    private Table keep(Table loaded) {
        if (table != null) {
            plan.name().requireSame(table.uuid(), loaded);
        }
        table = loaded;
        loadedAt = System.nanoTime();
        return loaded;
    }
}

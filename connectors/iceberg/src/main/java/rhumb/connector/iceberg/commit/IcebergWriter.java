package rhumb.connector.iceberg.commit;

import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.schema.PlannedTable;
import rhumb.connector.iceberg.upkeep.Upkeep;
import rhumb.core.event.Event;
import rhumb.core.event.Resync;
import rhumb.core.event.Row;
import rhumb.core.event.SchemaChange;
import rhumb.core.table.TableId;
import rhumb.spi.letters.LetterWriter;

/** One subtask's rows, on their way into files. It keeps no state: a checkpoint takes over all that it has. */
final class IcebergWriter implements CommittingSinkWriter<Event, PendingCommit> {
    private final IcebergCatalog catalog;
    private final Map<TableId, TableWriter> tables = new LinkedHashMap<>();
    private final CommittingSink sink;
    private final LetterWriter letters;
    private final long budget;
    private long buffered;
    private long handedOverAt;

    IcebergWriter(CommittingSink sink, long budget) {
        this.sink = sink;
        this.budget = budget;
        this.catalog = IcebergCatalog.open(sink.settings());
        this.letters = sink.letters().open();
    }

    @Override
    public void write(Event event, @Nullable Context context) throws IOException, InterruptedException {
        TableWriter table = tables.get(event.table().id());
        if (table == null) {
            table = new TableWriter(catalog, sink.writes().of(event.table()));
            tables.put(event.table().id(), table);
        }
        buffered -= table.buffered();
        if (event instanceof Row row) {
            table.write(row, letters);
        } else if (event instanceof SchemaChange change) {
            table.follow(change);
        } else if (event instanceof Resync resync) {
            table.follow(resync);
        } else {
            table.truncate(event.table());
        }
        buffered += table.buffered();
        while (buffered > budget) {
            TableWriter fullest = Collections.max(tables.values(), Comparator.comparingLong(TableWriter::buffered));
            buffered -= fullest.buffered();
            fullest.spill();
        }
    }

    @Override
    public void flush(boolean endOfInput) {
        letters.flush();
    }

    @Override
    public List<PendingCommit> prepareCommit() {
        tables.values().forEach(TableWriter::spill);
        buffered = 0;
        List<PendingCommit> commits = tables.values().stream()
                .flatMap(table -> table.handOver(sink.step(), sink.run()).stream())
                .toList();
        long now = System.currentTimeMillis();
        if (commits.isEmpty() && now - handedOverAt < Upkeep.IDLE_TURN.toMillis()) {
            return commits;
        }
        handedOverAt = now;
        // Flink calls a committer only with something to commit, and quiet tables need their upkeep too.
        return commits.isEmpty()
                ? sink.writes().all().stream()
                        .filter(PlannedTable::upkeep)
                        .limit(1)
                        .map(plan -> new PendingCommit(
                                sink.step(), sink.run(), 0, now, plan.name(), new UUID(0, 0), List.of()))
                        .toList()
                : commits;
    }

    @Override
    public void close() {
        try (catalog) {
            tables.values().forEach(TableWriter::discard);
        }
    }
}

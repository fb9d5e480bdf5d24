package rhumb.connector.iceberg.commit;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.position.PositionIndex;
import rhumb.connector.iceberg.schema.PlannedTable;
import rhumb.connector.iceberg.upkeep.Orphans;
import rhumb.connector.iceberg.upkeep.Upkeep;
import rhumb.connector.iceberg.write.Batch;
import rhumb.spi.SinkStatus;

/** Commits each checkpoint to each table in one transaction, unless the table has had it. Then it looks after the tables. */
final class IcebergCommitter implements Committer<PendingCommit> {
    /** A merge holds up the next checkpoint, so none starts once upkeep has had its share of the time between two. */
    private static final Duration LEAST_UPKEEP = Duration.ofSeconds(3);

    private static final Duration MOST_UPKEEP = Duration.ofMinutes(1);

    private record Unit(String run, long checkpoint, TableName table) {}

    private record Kept(TableCommit commits, @Nullable Upkeep upkeep) {}

    private final CommittingSink sink;
    private final SinkStatus status;
    /** The table whose upkeep has waited longest comes first. */
    private final Map<TableName, Kept> tables = new LinkedHashMap<>();

    private @Nullable IcebergCatalog catalog;
    private long restedSince = System.nanoTime();

    IcebergCommitter(CommittingSink sink, MetricGroup metrics) {
        this.sink = sink;
        this.status = SinkStatus.register(metrics, () -> SinkStatus.NOTHING_PENDING);
    }

    @Override
    public void commit(Collection<CommitRequest<PendingCommit>> requests) {
        List<PendingCommit> commits =
                requests.stream().map(CommitRequest::getCommittable).toList();
        commits.stream()
                .filter(commit -> !commit.batches().isEmpty())
                .mapToLong(PendingCommit::writtenAt)
                .min()
                .ifPresent(status::writing);
        apply(commits);
        status.written();
        commits.stream().mapToLong(PendingCommit::writtenAt).min().ifPresent(this::keepUp);
    }

    /** Flink hands the checkpoints over in order, and each with the commits of all writers. */
    void apply(List<PendingCommit> commits) {
        Map<Unit, List<PendingCommit>> units = commits.stream()
                .filter(commit -> !commit.batches().isEmpty())
                .collect(Collectors.groupingBy(
                        commit -> new Unit(commit.run(), commit.checkpoint(), commit.table()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (List<PendingCommit> unit : units.values()) {
            PendingCommit last = Collections.max(unit, Comparator.comparingLong(PendingCommit::writtenAt));
            List<Batch> batches =
                    unit.stream().flatMap(commit -> commit.batches().stream()).toList();
            Kept kept = kept(last.table());
            kept.commits().apply(batches, table -> {
                unit.forEach(commit -> commit.table().requireSame(commit.tableUuid(), table));
                Optional<Map<String, String>> log = CommitLog.admit(table.properties(), last);
                if (log.isPresent()) {
                    Orphans.requireKept(last.table(), table, batches, last.writtenAt());
                }
                return log;
            });
            if (kept.upkeep() != null) {
                kept.upkeep()
                        .noteCommit(batches.stream().mapToLong(Batch::rowCount).sum());
            }
        }
    }

    /** All that the writers had at the given time is committed. */
    void keepUp(long committedUntil) {
        long start = System.nanoTime();
        long deadline = start + Math.max(LEAST_UPKEEP.toNanos(), Math.min(MOST_UPKEEP.toNanos(), start - restedSince));
        BooleanSupplier inTime = () -> System.nanoTime() - deadline < 0;
        sink.writes().all().forEach(plan -> kept(plan.name()));
        for (TableName name : List.copyOf(tables.keySet())) {
            if (inTime.getAsBoolean()) {
                Kept kept = requireNonNull(tables.remove(name));
                tables.put(name, kept);
                if (kept.upkeep() != null) {
                    kept.upkeep().run(committedUntil, inTime);
                }
            }
        }
        restedSince = System.nanoTime();
    }

    @Override
    public void close() {
        tables.values().forEach(kept -> kept.commits().index().close());
        if (catalog != null) {
            catalog.close();
        }
    }

    private Kept kept(TableName table) {
        return tables.computeIfAbsent(table, name -> {
            if (catalog == null) {
                catalog = IcebergCatalog.open(sink.settings());
            }
            List<PlannedTable> plans = sink.writes().all().stream()
                    .filter(plan -> plan.name().equals(name))
                    .toList();
            Path scratch = sink.folder().scratch();
            TableCommit commits = new TableCommit(
                    catalog, name, plans.stream().map(PlannedTable::author).toList(), new PositionIndex(scratch));
            // A checkpoint may hold the rows of a table that has since been taken out of the job.
            boolean tended = !plans.isEmpty() && plans.stream().allMatch(PlannedTable::upkeep);
            return new Kept(commits, tended ? new Upkeep(catalog, plans, commits::tidy, scratch) : null);
        });
    }
}

package rhumb.connector.iceberg.commit;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.schema.PlannedTable;
import rhumb.connector.iceberg.write.Author;
import rhumb.connector.iceberg.write.Batch;
import rhumb.spi.SinkStatus;

/** Commits each checkpoint to each table in one transaction, unless the table has had it. */
final class IcebergCommitter implements Committer<PendingCommit> {
    private record Unit(String run, long checkpoint, TableName table) {}

    private final CommittingSink sink;
    private final SinkStatus status;
    private @Nullable IcebergCatalog catalog;

    IcebergCommitter(CommittingSink sink, MetricGroup metrics) {
        this.sink = sink;
        this.status = SinkStatus.register(metrics, () -> SinkStatus.NOTHING_PENDING);
    }

    @Override
    public void commit(Collection<CommitRequest<PendingCommit>> requests) {
        List<PendingCommit> commits =
                requests.stream().map(CommitRequest::getCommittable).toList();
        commits.stream().mapToLong(PendingCommit::writtenAt).min().ifPresent(status::writing);
        apply(commits);
        status.written();
    }

    /** Flink hands the checkpoints over in order, and each with the commits of all writers. */
    void apply(List<PendingCommit> commits) {
        Map<Unit, List<PendingCommit>> units = commits.stream()
                .collect(Collectors.groupingBy(
                        commit -> new Unit(commit.run(), commit.checkpoint(), commit.table()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (List<PendingCommit> unit : units.values()) {
            PendingCommit last = Collections.max(unit, Comparator.comparingLong(PendingCommit::writtenAt));
            List<Batch> batches =
                    unit.stream().flatMap(commit -> commit.batches().stream()).toList();
            if (catalog == null) {
                catalog = IcebergCatalog.open(sink.settings());
            }
            List<Author> authors = sink.writes().all().stream()
                    .filter(plan -> plan.name().equals(last.table()))
                    .map(PlannedTable::author)
                    .toList();
            TableCommit.apply(catalog, last.table(), authors, batches, table -> {
                unit.forEach(commit -> commit.table().requireSame(commit.tableUuid(), table));
                return CommitLog.admit(table.properties(), last);
            });
        }
    }

    @Override
    public void close() {
        if (catalog != null) {
            catalog.close();
        }
    }
}

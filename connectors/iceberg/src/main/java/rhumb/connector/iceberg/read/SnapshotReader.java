package rhumb.connector.iceberg.read;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import rhumb.connector.iceberg.catalog.IcebergErrors;

/** Plans and opens the data files of one snapshot. For one thread at a time. */
public final class SnapshotReader {
    private final Table table;
    private final long snapshotId;
    private final Schema schema;
    private final Pruning pruning;
    private final EqualityDeletes deletes;

    /** Where there are conditions, the schema must be the table's current one. */
    public SnapshotReader(Table table, long snapshotId, Schema schema, Pruning pruning) {
        this.table = table;
        this.snapshotId = snapshotId;
        this.schema = schema;
        this.pruning = pruning;
        this.deletes = new EqualityDeletes(table, schema);
    }

    /** The files that may hold a wanted row, the oldest first. */
    public List<FileScanTask> plan() {
        return IcebergErrors.call("read the manifests of " + table.name(), () -> {
            Snapshot current = table.currentSnapshot();
            // Naming a snapshot would bind the conditions to the schema of its time.
            TableScan scan = current != null && current.snapshotId() == snapshotId
                    ? table.newScan()
                    : table.newScan().useSnapshot(snapshotId);
            if (!pruning.boxColumns().isEmpty()) {
                scan = scan.includeColumnStats(pruning.boxColumns());
            }
            List<FileScanTask> files = new ArrayList<>();
            try (CloseableIterable<FileScanTask> tasks =
                    scan.filter(pruning.expression()).planFiles()) {
                tasks.forEach(files::add);
            }
            files.removeIf(task -> !pruning.mayMatch(task.file()));
            files.sort(Comparator.comparing((FileScanTask task) -> task.file().dataSequenceNumber())
                    .thenComparing(task -> task.file().pos()));
            return files;
        });
    }

    /** Starts at a position in the file, for which deleted rows count too. */
    public LiveRows open(FileScanTask task, List<NestedField> columns, long from) {
        LiveRows rows = new LiveRows(table, task, columns, deletes);
        rows.restrict(from, task, schema, pruning);
        return rows;
    }
}

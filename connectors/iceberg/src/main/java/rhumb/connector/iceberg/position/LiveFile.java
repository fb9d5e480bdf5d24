package rhumb.connector.iceberg.position;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionUtil;
import rhumb.connector.iceberg.read.LiveRows;

/**
 * A data file of a snapshot, with the delete files that bear on it.
 *
 * @param constants the values of columns that the file need not hold, by field id
 */
public record LiveFile(DataFile data, List<DeleteFile> deletes, Map<Integer, ?> constants) {
    /** Those of the current snapshot, by location, with the bounds of the named columns. */
    public static Map<String, LiveFile> allOf(Table table, List<String> bounded) throws IOException {
        Map<String, LiveFile> files = new LinkedHashMap<>();
        TableScan scan = bounded.isEmpty() ? table.newScan() : table.newScan().includeColumnStats(bounded);
        try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
            tasks.forEach(task -> files.put(
                    task.file().location(),
                    new LiveFile(task.file(), task.deletes(), PartitionUtil.constantsMap(task))));
        }
        return files;
    }

    /** The position deletes that bear on no other file, and so go with it or with their successor. */
    public List<DeleteFile> ownDeletes() {
        return deletes.stream().filter(ContentFileUtil::isFileScoped).toList();
    }

    public PositionDeleteIndex deletedPositions(Table table) {
        return LiveRows.positions(table, data, deletes);
    }
}

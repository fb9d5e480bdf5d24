package rhumb.connector.iceberg.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.parquet.ParquetMetricsRowGroupFilter;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.IcebergErrors;
import rhumb.connector.iceberg.value.Cells;
import rhumb.connector.iceberg.value.RhumbTypes;
import rhumb.spi.scan.Scan;

/** The rows of one data file that no delete has removed, as Rhumb's values. */
public final class LiveRows implements Scan {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record DeletedKeys(int[] positions, Map<Cells, Long> sequences) {}

    private final List<DeletedKeys> deletedKeys = new ArrayList<>();
    private final PositionDeleteIndex deletedPositions;
    private final long sequence;
    private final Function<StructLike, @Nullable Object[]> reader;
    private final ParquetRows rows;

    LiveRows(Table table, FileScanTask task, List<NestedField> columns, EqualityDeletes deletes) {
        List<NestedField> read = new ArrayList<>(columns);
        deletes.of(task).forEach((scope, keys) -> {
            List<NestedField> key =
                    scope.fieldIds().stream().map(deletes::field).toList();
            key.stream().filter(field -> !read.contains(field)).toList().forEach(read::add);
            deletedKeys.add(new DeletedKeys(key.stream().mapToInt(read::indexOf).toArray(), keys));
        });
        deletedPositions = positions(table, task.file(), task.deletes());
        sequence = task.file().dataSequenceNumber();
        reader = RhumbTypes.rowReader(columns);
        rows = new ParquetRows(table, task.file(), new Schema(read), PartitionUtil.constantsMap(task));
    }

    void restrict(long from, FileScanTask task, Schema schema, Pruning pruning) {
        ParquetMetricsRowGroupFilter statistics = new ParquetMetricsRowGroupFilter(schema, task.residual());
        rows.restrict(
                from, (stored, group) -> statistics.shouldRead(stored, group) && pruning.mayMatch(task.file(), group));
    }

    @Override
    public @Nullable Object @Nullable [] next() {
        for (StructLike row = rows.next(); row != null; row = rows.next()) {
            if (!isDeleted(row)) {
                return reader.apply(row);
            }
        }
        return null;
    }

    /** Where to start, in order to go on from here. */
    public long position() {
        return rows.position();
    }

    @Override
    public Counts counts() {
        return rows.counts();
    }

    @Override
    public void close() {
        rows.close();
    }

    private boolean isDeleted(StructLike row) {
        for (DeletedKeys keys : deletedKeys) {
            Long deletedAt = keys.sequences().get(Cells.of(row, keys.positions()));
            if (deletedAt != null && deletedAt > sequence) {
                return true;
            }
        }
        return deletedPositions.isDeleted(rows.position() - 1);
    }

    /** The rows of the file that are deleted by their position. */
    public static PositionDeleteIndex positions(Table table, DataFile data, List<DeleteFile> deletes) {
        List<DeleteFile> files = deletes.stream()
                .filter(file -> file.content() == FileContent.POSITION_DELETES)
                .toList();
        String location = data.location();
        return files.isEmpty()
                ? PositionDeleteIndex.empty()
                : IcebergErrors.call(
                        "read the deletes of " + location,
                        () -> new BaseDeleteLoader(table.io()::newInputFile).loadPositionDeletes(files, location));
    }
}

package rhumb.connector.iceberg.commit;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.read.ParquetRows;
import rhumb.connector.iceberg.read.Pruning;
import rhumb.connector.iceberg.value.Cells;

/**
 * Finds out whether a batch of inserts replaces any row. Mostly it does not, and then its key file is left out:
 * otherwise every reader would have to load as many deletes as the table has rows.
 */
final class KeySearch {
    /** Bounds what a commit reads, by the size of its batch. */
    private static final long ROWS_READ_FOR_A_KEY = 20;

    private static final long ROWS_READ_ANYWAY = 200_000;

    private KeySearch() {}

    /**
     * @param manifests those of the rows that are committed
     * @param added the files that the same commit adds before this one
     */
    static boolean mayReplaceRows(Table table, DeleteFile keyFile, List<ManifestFile> manifests, List<DataFile> added)
            throws IOException {
        List<NestedField> key = keyFile.equalityFieldIds().stream()
                .map(table.schema()::findField)
                .toList();
        if (key.stream().anyMatch(Objects::isNull)) {
            return true;
        }
        Expression range = range(key, keyFile);
        InclusiveMetricsEvaluator inRange = new InclusiveMetricsEvaluator(table.schema(), range);
        List<DataFile> near = added.stream().filter(inRange::eval).collect(Collectors.toCollection(ArrayList::new));
        long rows = near.stream().mapToLong(DataFile::recordCount).sum();
        long affordable = ROWS_READ_ANYWAY + ROWS_READ_FOR_A_KEY * keyFile.recordCount();
        for (int i = 0; i < manifests.size() && rows <= affordable; i++) {
            try (ManifestReader<DataFile> files = ManifestFiles.read(manifests.get(i), table.io(), table.specs())) {
                for (DataFile file : files.filterRows(range)) {
                    near.add(file.copyWithoutStats());
                    rows += file.recordCount();
                }
            }
        }
        return rows > affordable || (rows > 0 && anyHoldsAKey(table, near, new Schema(key), keyFile));
    }

    private static boolean anyHoldsAKey(Table table, List<DataFile> files, Schema key, DeleteFile keyFile) {
        // An imported file may leave a column to its partition.
        if (table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)
                || files.stream().anyMatch(file -> file.format() != FileFormat.PARQUET)) {
            return true;
        }
        Set<Cells> keys = new HashSet<>();
        ParquetRows.forEach(table, keyFile, key, keys::add);
        int count = keys.size();
        for (int i = 0; i < files.size() && keys.size() == count; i++) {
            ParquetRows.forEach(table, files.get(i), key, keys::remove);
        }
        return keys.size() < count;
    }

    private static Expression range(List<NestedField> key, DeleteFile keyFile) {
        Expression range = Expressions.alwaysTrue();
        for (NestedField field : key) {
            Object lower = bound(keyFile.lowerBounds(), field);
            Object upper = bound(keyFile.upperBounds(), field);
            if (lower != null && upper != null) {
                range = Expressions.and(
                        range,
                        Expressions.greaterThanOrEqual(field.name(), lower),
                        Expressions.lessThanOrEqual(field.name(), upper));
            }
        }
        return range;
    }

    private static @Nullable Object bound(@Nullable Map<Integer, ByteBuffer> bounds, NestedField field) {
        return bounds == null || !Pruning.hasUsableBounds(field.type())
                ? null
                : org.apache.iceberg.types.Conversions.fromByteBuffer(field.type(), bounds.get(field.fieldId()));
    }
}

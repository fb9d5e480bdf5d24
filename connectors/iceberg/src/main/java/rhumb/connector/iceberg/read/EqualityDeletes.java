package rhumb.connector.iceberg.read;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;
import rhumb.connector.iceberg.value.Cells;

/**
 * The keys that a snapshot's equality deletes name, each with the last sequence number that deleted it. So a delete
 * file is read once, however many data files it bears on.
 */
final class EqualityDeletes {
    /** The deletes of one partition on one set of columns. */
    record Scope(List<Integer> fieldIds, int specId, Cells partition) {}

    private final Table table;
    private final Schema schema;
    private final Set<String> loaded = new HashSet<>();
    private final Map<Scope, Map<Cells, Long>> scopes = new HashMap<>();

    EqualityDeletes(Table table, Schema schema) {
        this.table = table;
        this.schema = schema;
    }

    /** What bears on a data file. A row is deleted where its key's number is greater than the file's. */
    Map<Scope, Map<Cells, Long>> of(FileScanTask task) {
        Map<Scope, Map<Cells, Long>> bearing = new HashMap<>();
        for (DeleteFile file : task.deletes()) {
            if (file.content() == FileContent.EQUALITY_DELETES) {
                int parts = requireNonNull(table.specs().get(file.specId()))
                        .fields()
                        .size();
                Cells partition =
                        Cells.of(file.partition(), IntStream.range(0, parts).toArray());
                Scope scope = new Scope(file.equalityFieldIds(), file.specId(), partition);
                Map<Cells, Long> keys = scopes.computeIfAbsent(scope, unseen -> new HashMap<>());
                if (loaded.add(file.location())) {
                    load(file, keys);
                }
                bearing.put(scope, keys);
            }
        }
        return bearing;
    }

    NestedField field(int id) {
        return KeyFields.find(table, schema, id);
    }

    private void load(DeleteFile file, Map<Cells, Long> keys) {
        Schema columns =
                new Schema(file.equalityFieldIds().stream().map(this::field).toList());
        Long sequence = file.dataSequenceNumber();
        ParquetRows.forEach(
                table, file, columns, key -> keys.merge(key, sequence, (kept, other) -> kept > other ? kept : other));
    }
}

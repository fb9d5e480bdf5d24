package rhumb.spi.verify;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.json.JsonValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;

/** Compares and repairs a {@link KeyedTable}. A row's content is its values in their binary form. */
public final class KeyedTableRows implements TargetRows {
    private final KeyedTable table;
    private final CatalogTable stored;
    private final RowCodec codec;

    /** Takes the table over, and closes it also where it is refused. */
    public KeyedTableRows(KeyedTable table) {
        this.table = table;
        try {
            stored = table.stored();
            codec = new RowCodec(stored);
        } catch (RuntimeException e) {
            table.close();
            throw e;
        }
    }

    @Override
    public List<String> keyColumns(TableId input) {
        return stored.primaryKeyColumns();
    }

    @Override
    public String keyOf(Row row) {
        return codec.keyOf(table.asStoredKey(row));
    }

    @Override
    public byte[] contentOf(Row row) {
        return codec.encode(table.asStored(row));
    }

    @Override
    public List<List<String>> readingsOf(TableId input, String key) {
        return List.of(codec.parts(key));
    }

    @Override
    public void scan(Receiver receiver) {
        RowCodec own = new RowCodec(stored);
        table.scan(
                row -> receiver.row(new StoredRow(own.keyOf(row), own.encode(row), 0, "")),
                row -> receiver.removed(own.keyOf(row)));
    }

    @Internal
    @Override
    public boolean scanMayPause() {
        return table.scanMayPause();
    }

    @Override
    public List<StoredRow> find(Collection<String> keys) {
        Set<String> wanted = new HashSet<>(keys);
        List<@Nullable Object[]> keyRows = new ArrayList<>();
        wanted.forEach(key -> keyRows.add(codec.row(key)));
        List<StoredRow> found = new ArrayList<>();
        table.find(keyRows, row -> {
            String key = codec.keyOf(row);
            if (wanted.contains(key)) {
                found.add(new StoredRow(key, codec.encode(row), 0, ""));
            }
        });
        return found;
    }

    @Internal
    @Override
    public Map<Column, @Nullable Object> valuesOf(StoredRow row) {
        @Nullable Object[] held = codec.decode(row.content());
        Map<Column, @Nullable Object> values = new LinkedHashMap<>();
        for (int i = 0; i < held.length; i++) {
            values.put(stored.columns().get(i), held[i]);
        }
        return values;
    }

    @Override
    public List<ColumnDifference> compare(byte[] expected, byte[] found) {
        @Nullable Object[] wanted = codec.decode(expected);
        @Nullable Object[] held = codec.decode(found);
        List<ColumnDifference> differences = new ArrayList<>();
        for (int i = 0; i < wanted.length; i++) {
            Column column = stored.columns().get(i);
            if (!Values.equal(wanted[i], held[i])) {
                differences.add(firstDifference(column.name(), column.type(), wanted[i], held[i]));
            }
        }
        return differences;
    }

    @Override
    public Map<String, String> repair(List<Repair> repairs) {
        List<@Nullable Object[]> deletes = new ArrayList<>();
        List<@Nullable Object[]> upserts = new ArrayList<>();
        for (Repair repair : repairs) {
            byte[] content = repair.content();
            if (content == null) {
                deletes.add(codec.row(repair.key()));
            } else {
                upserts.add(codec.decode(content));
            }
        }
        Map<String, String> refused = new HashMap<>();
        table.write(deletes, upserts, (row, reason) -> refused.put(codec.keyOf(row), reason));
        return refused;
    }

    @Override
    public boolean commitsWithCheckpoints() {
        return table.commitsWithCheckpoints();
    }

    @Override
    public boolean isOwn(StoredRow row) {
        return table.isOwn(codec.decode(row.content()));
    }

    @Override
    public boolean mayHoldOthersRows() {
        return table.mayHoldOthersRows();
    }

    @Override
    public void close() {
        table.close();
    }

    private static ColumnDifference firstDifference(
            String path, DataType type, @Nullable Object wanted, @Nullable Object held) {
        if (wanted instanceof List<?> ours && held instanceof List<?> theirs) {
            int at = 0;
            while (at < ours.size() && at < theirs.size() && Values.equal(ours.get(at), theirs.get(at))) {
                at++;
            }
            if (type instanceof RowType row) {
                RowType.Field field = row.fields().get(at);
                return firstDifference(path + "." + field.name(), field.type(), ours.get(at), theirs.get(at));
            }
            DataType element = ((ArrayType) type).element();
            String place = path + "[" + at + "]";
            return at < ours.size() && at < theirs.size()
                    ? firstDifference(place, element, ours.get(at), theirs.get(at))
                    : new ColumnDifference(
                            place,
                            at < ours.size() ? show(ours.get(at), element) : "nothing",
                            at < theirs.size() ? show(theirs.get(at), element) : "nothing");
        }
        return new ColumnDifference(path, show(wanted, type), show(held, type));
    }

    private static String show(@Nullable Object value, DataType type) {
        if (value instanceof Geometry) {
            try {
                return JsonValues.textOf(type).apply(value);
            } catch (RefusedValueException malformed) {
                return Values.describe(value);
            }
        }
        return Values.describe(value);
    }
}

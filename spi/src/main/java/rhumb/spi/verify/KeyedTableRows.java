package rhumb.spi.verify;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.ValueCodec;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.json.JsonValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.DataType;
import rhumb.core.type.RefusedValueException;

/** Compares and repairs a {@link KeyedTable}. A row's content is its values in their binary form. */
public final class KeyedTableRows implements TargetRows {
    private final KeyedTable table;
    private final CatalogTable stored;
    private final Codec codec;

    /** Takes the table over, and closes it also where it is refused. */
    public KeyedTableRows(KeyedTable table) {
        this.table = table;
        try {
            stored = table.stored();
            codec = new Codec(stored);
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
        return codec.keys.of(table.asStoredKey(row));
    }

    @Override
    public byte[] contentOf(Row row) {
        return codec.encode(table.asStored(row));
    }

    @Override
    public List<List<String>> readingsOf(TableId input, String key) {
        return List.of(codec.keys.parts(key));
    }

    @Override
    public void scan(Receiver receiver) {
        Codec own = new Codec(stored);
        table.scan(
                row -> receiver.row(new StoredRow(own.keys.of(row), own.encode(row), 0, "")),
                row -> receiver.removed(own.keys.of(row)));
    }

    @Override
    public List<StoredRow> find(Collection<String> keys) {
        Set<String> wanted = new HashSet<>(keys);
        List<@Nullable Object[]> keyRows = new ArrayList<>();
        wanted.forEach(key -> keyRows.add(codec.keys.row(key)));
        List<StoredRow> found = new ArrayList<>();
        table.find(keyRows, row -> {
            String key = codec.keys.of(row);
            if (wanted.contains(key)) {
                found.add(new StoredRow(key, codec.encode(row), 0, ""));
            }
        });
        return found;
    }

    @Override
    public List<ColumnDifference> compare(byte[] expected, byte[] found) {
        @Nullable Object[] wanted = decode(expected);
        @Nullable Object[] held = decode(found);
        List<ColumnDifference> differences = new ArrayList<>();
        for (int i = 0; i < wanted.length; i++) {
            Column column = stored.columns().get(i);
            if (!Values.equal(wanted[i], held[i])) {
                differences.add(new ColumnDifference(
                        column.name(), show(wanted[i], column.type()), show(held[i], column.type())));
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
                deletes.add(codec.keys.row(repair.key()));
            } else {
                upserts.add(decode(content));
            }
        }
        table.write(deletes, upserts);
        return Map.of();
    }

    @Override
    public boolean commitsWithCheckpoints() {
        return table.commitsWithCheckpoints();
    }

    @Override
    public boolean isOwn(StoredRow row) {
        return table.isOwn(decode(row.content()));
    }

    @Override
    public boolean mayHoldOthersRows() {
        return table.mayHoldOthersRows();
    }

    @Override
    public void close() {
        table.close();
    }

    private @Nullable Object[] decode(byte[] content) {
        try {
            return ValueCodec.readRow(stored, new DataInputDeserializer(content));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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

    /** For one thread at a time. */
    private static final class Codec {
        private final CatalogTable stored;
        private final StoredKeys keys;
        private final DataOutputSerializer buffer = new DataOutputSerializer(256);

        Codec(CatalogTable stored) {
            this.stored = stored;
            keys = new StoredKeys(stored);
        }

        byte[] encode(@Nullable Object[] values) {
            buffer.clear();
            try {
                ValueCodec.writeRow(Row.insert(stored, 0, values), buffer);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return buffer.getCopyOfBuffer();
        }
    }
}

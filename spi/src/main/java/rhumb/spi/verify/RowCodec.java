package rhumb.spi.verify;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.ValueCodec;
import rhumb.core.json.JsonValues;
import rhumb.core.json.TextValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;

/** A {@link KeyedTable}'s rows as bytes, and their keys as texts with a comma between two parts. For one thread. */
final class RowCodec {
    private static final char SEPARATOR = ',';
    private static final char ESCAPE = '\\';

    private final CatalogTable table;
    private final int[] positions;
    private final DataOutputSerializer buffer = new DataOutputSerializer(256);
    private final List<Function<Object, String>> texts = new ArrayList<>();

    RowCodec(CatalogTable table) {
        this.table = table;
        positions = table.indexesOf(table.primaryKeyColumns());
        for (int position : positions) {
            Column column = table.columns().get(position);
            if (!TextValues.hasTextForm(column.type())) {
                throw new UnmatchableException("its key column \"" + column.name() + "\" is " + column.type() + ".");
            }
            texts.add(JsonValues.textOf(column.type()));
        }
        if (positions.length == 0) {
            throw new UnmatchableException("it has no primary key by which to match rows.");
        }
    }

    byte[] encode(@Nullable Object[] values) {
        buffer.clear();
        return Uncheck.get(() -> {
            ValueCodec.writeRow(Row.insert(table, 0, values), buffer);
            return buffer.getCopyOfBuffer();
        });
    }

    @Nullable
    Object[] decode(byte[] content) {
        return Uncheck.<@Nullable Object[]>get(() -> ValueCodec.readRow(table, new DataInputDeserializer(content)));
    }

    String keyOf(@Nullable Object[] row) {
        if (positions.length == 1) {
            return part(row, 0);
        }
        return IntStream.range(0, positions.length)
                .mapToObj(i -> part(row, i).replace("\\", "\\\\").replace(",", "\\,"))
                .collect(Collectors.joining(","));
    }

    List<String> parts(String key) {
        if (positions.length == 1) {
            return List.of(key);
        }
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        boolean escaped = false;
        for (int i = 0; i < key.length(); i++) {
            char c = key.charAt(i);
            if (!escaped && c == SEPARATOR) {
                parts.add(part.toString());
                part.setLength(0);
            } else if (escaped || c != ESCAPE) {
                part.append(c);
            }
            escaped = !escaped && c == ESCAPE;
        }
        parts.add(part.toString());
        return parts;
    }

    /** A row with only the key's columns filled. */
    @Nullable
    Object[] row(String key) {
        @Nullable Object[] row = new Object[table.columns().size()];
        List<String> parts = parts(key);
        for (int i = 0; i < positions.length; i++) {
            row[positions[i]] = TextValues.read(
                    parts.get(i), table.columns().get(positions[i]).type());
        }
        return row;
    }

    private String part(@Nullable Object[] row, int part) {
        Object value = row[positions[part]];
        if (value == null) {
            throw new RefusedValueException(
                    "column \"" + table.columns().get(positions[part]).name() + "\" is null, and the key needs it");
        }
        return texts.get(part).apply(value);
    }
}

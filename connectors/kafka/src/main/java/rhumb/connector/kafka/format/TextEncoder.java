package rhumb.connector.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.Function;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.json.JsonValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;

/** Writes what {@link TextDecoder} reads, and refuses a value that would read back as another. */
final class TextEncoder implements Encoder {
    private final CatalogTable table;
    private final String delimiter;
    private final List<Function<Object, String>> writers;
    private final StringBuilder line = new StringBuilder();

    TextEncoder(CatalogTable table, String delimiter) {
        this.table = table;
        this.delimiter = delimiter;
        this.writers = table.columns().stream().map(TextEncoder::writerOf).toList();
    }

    @Override
    public byte[] encode(Row row) {
        if (TextDecoder.isOneString(table)) {
            if (row.get(0) instanceof String whole) {
                return whole.getBytes(UTF_8);
            }
            throw refusal(0, "it is null, which a record of one string cannot say");
        }
        line.setLength(0);
        for (int i = 0; i < row.size(); i++) {
            int start = line.length();
            int end = line.append(field(row, i)).length();
            // Searched with the delimiter that follows, since a longer one may start inside the field.
            if (line.append(delimiter).indexOf(delimiter, start) != end) {
                throw refusal(
                        i,
                        Values.describe(line.substring(start, end))
                                + " holds the field_delimiter, and text has no escapes");
            }
        }
        return line.substring(0, line.length() - delimiter.length()).getBytes(UTF_8);
    }

    private String field(Row row, int index) {
        Object value = row.get(index);
        if (value == null) {
            return TextDecoder.canBeEmpty(table.columns().get(index)) ? TextDecoder.NULL : "";
        } else if (value.equals(TextDecoder.NULL)) {
            throw refusal(index, "it is " + TextDecoder.NULL + ", which in text means null");
        }
        try {
            return writers.get(index).apply(value);
        } catch (RefusedValueException e) {
            throw refusal(index, e.getMessage());
        }
    }

    private RefusedValueException refusal(int index, String reason) {
        return new RefusedValueException(reason)
                .inColumn(table.columns().get(index).name());
    }

    private static Function<Object, String> writerOf(Column column) {
        return column.type().sqlType().isSpatial() ? Object::toString : JsonValues.textOf(column.type());
    }
}

package rhumb.connector.file.csv;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.NumberInput;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.json.JsonColumns;
import rhumb.connector.file.text.ShapeText;
import rhumb.connector.file.text.TimeFormats;
import rhumb.core.event.Values;
import rhumb.core.json.SpatialColumns;
import rhumb.core.json.TextValues;
import rhumb.core.json.ValueReader;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.RefusedValueException;

/** How a field's text becomes a column's value. Space around anything but a string means nothing. */
final class FieldReaders {
    private static final List<String> MISSING = List.of("NA", "N/A", "#N/A", "NULL");

    private FieldReaders() {}

    /** Whether the text is how R, a spreadsheet or a database's export says that there is no value. */
    static boolean isMissing(String text) {
        return text.length() > 1
                && text.length() < 5
                && !Character.isDigit(text.charAt(text.length() - 1))
                && MISSING.stream().anyMatch(text::equalsIgnoreCase);
    }

    /** The function refuses a text with a {@link RefusedValueException}. */
    static Function<String, @Nullable Object> of(Column column, CsvLayout layout, TimeFormats times) {
        if (column.type() == BasicType.STRING) {
            return text -> text;
        }
        Function<String, Object> reader = typed(column, layout, times);
        boolean mayBeEmpty = column.type() == BasicType.BYTES;
        return text -> text.isBlank() && !mayBeEmpty ? null : reader.apply(text.strip());
    }

    static double real(String text, CsvLayout layout) {
        String number = layout.asNumber(text);
        try {
            double value = NumberInput.parseDouble(number, true);
            if (value != 0
                    && Double.isFinite(value)
                    && Character.isDigit(number.charAt(number.length() - 1))
                    && number.indexOf('x') < 0) {
                return value;
            }
        } catch (NumberFormatException e) {
            return (Double) number(text, BasicType.DOUBLE, layout);
        }
        return (Double) number(text, BasicType.DOUBLE, layout);
    }

    private static Function<String, Object> typed(Column column, CsvLayout layout, TimeFormats times) {
        DataType type = column.type();
        return switch (type.sqlType()) {
            case DOUBLE -> text -> real(text, layout);
            case BIGINT -> text -> isShortWhole(text) ? (Object) Long.valueOf(text) : number(text, type, layout);
            case INT ->
                text -> text.length() < 10 && isShortWhole(text)
                        ? (Object) Integer.valueOf(text)
                        : number(text, type, layout);
            case TINYINT, SMALLINT, FLOAT, DECIMAL -> text -> number(text, type, layout);
            case BOOLEAN -> text -> text.equals("1") || (!text.equals("0") && (Boolean) TextValues.read(text, type));
            case GEOMETRY, GEOGRAPHY ->
                text -> text.startsWith("{")
                        ? json(text, JsonColumns.reader(column, times))
                        : SpatialColumns.requireSrid(ShapeText.read(text, SpatialColumns.defaultSrid(column)), column);
            case ARRAY, MAP, ROW -> {
                ValueReader nested = JsonColumns.reader(column, times);
                yield text -> json(text, nested);
            }
            default -> times.reader(type);
        };
    }

    private static boolean isShortWhole(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return text.length() < 19;
    }

    private static Object number(String text, DataType type, CsvLayout layout) {
        try {
            return TextValues.read(layout.asNumber(text), type);
        } catch (RefusedValueException e) {
            if (text.indexOf(layout.decimalComma() ? '.' : ',') < 0) {
                throw e;
            }
            throw new RefusedValueException(
                    Values.describe(text) + " is not a number whose decimal mark is a "
                            + (layout.decimalComma() ? "comma" : "point")
                            + ". Set decimal_separator, and save numbers without marks between thousands",
                    e);
        }
    }

    private static Object json(String text, ValueReader reader) {
        try (JsonParser json = JsonColumns.PARSERS.createParser(text)) {
            json.nextToken();
            Object value = reader.read(json);
            if (json.nextToken() != null) {
                throw new IOException("more follows the value");
            }
            return value;
        } catch (IOException e) {
            throw new RefusedValueException(Values.describe(text) + " is not one JSON value", e);
        }
    }
}

package rhumb.core.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Values;
import rhumb.core.number.ExactNumbers;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.MapType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;

/**
 * Reads what {@link JsonValues} writes. A value of another JSON type is refused, as is a number that its type cannot
 * hold. A BIGINT or a DECIMAL may stand in quotes, since that is how many writers keep its digits.
 */
public final class JsonReaders {
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(500)
                    .build())
            .build();

    private JsonReaders() {}

    /** A parser of UTF-8 that starts at the offset, and counts its own offsets from there. */
    public static JsonParser parser(byte[] bytes, int offset) throws IOException {
        return PARSERS.createParser(bytes, offset, bytes.length - offset);
    }

    public static ValueReader readerOf(Column column) {
        return column.type().sqlType().isSpatial() ? GeoJsonReader.of(column) : readerOf(column.type());
    }

    public static ValueReader readerOf(DataType type) {
        return switch (type.sqlType()) {
            case STRING -> json -> require(JsonToken.VALUE_STRING, json, type).getText();
            case BOOLEAN -> JsonReaders::flag;
            case TINYINT -> whole(type, Byte.MAX_VALUE, value -> (byte) value);
            case SMALLINT -> whole(type, Short.MAX_VALUE, value -> (short) value);
            case INT -> whole(type, Integer.MAX_VALUE, value -> (int) value);
            case BIGINT -> whole(type, Long.MAX_VALUE, value -> value);
            case FLOAT -> JsonReaders::singlePrecision;
            case DOUBLE -> JsonReaders::doublePrecision;
            case DECIMAL -> json -> decimal(json, (DecimalType) type);
            case NULL, BYTES, DATE, TIME, TIMESTAMP, TIMESTAMP_TZ ->
                json -> TextValues.read(
                        require(JsonToken.VALUE_STRING, json, type).getText(), type);
            case ARRAY, MAP, ROW -> nested(type, JsonReaders::readerOf);
            case GEOMETRY, GEOGRAPHY -> GeoJsonReader.of(Column.of("", type));
        };
    }

    /** The reader of an array, a map or a row, whose parts are read by what the function gives. */
    public static ValueReader nested(DataType type, Function<DataType, ValueReader> parts) {
        if (type instanceof ArrayType array) {
            return array(array, parts.apply(array.element()));
        } else if (type instanceof MapType map) {
            return map(map, parts.apply(map.value()));
        }
        return row((RowType) type, field -> parts.apply(field.type()));
    }

    /** The reader of a row, whose fields are read by what the function gives. */
    public static ValueReader row(RowType type, Function<Column, ValueReader> readers) {
        RowJsonReader fields = RowJsonReader.of(
                type.fields().stream()
                        .map(field -> Column.of(field.name(), field.type()))
                        .toList(),
                readers);
        return json -> Arrays.asList(fields.read(require(JsonToken.START_OBJECT, json, type)));
    }

    /** The value that the parser stands at, for a message. */
    public static String describe(JsonParser json) throws IOException {
        JsonToken token = json.currentToken();
        if (token == null) {
            return "nothing";
        } else if (token.isStructStart()) {
            return token == JsonToken.START_OBJECT ? "an object" : "an array";
        }
        return token == JsonToken.VALUE_STRING ? Values.describe(json.getText()) : json.getText();
    }

    private static double doublePrecision(JsonParser json) throws IOException {
        if (json.currentToken() == JsonToken.VALUE_NUMBER_FLOAT) {
            double value = json.getDoubleValue();
            if (value != 0 && Double.isFinite(value)) {
                return value;
            }
        }
        return (Double) rareFloatingPoint(json, BasicType.DOUBLE);
    }

    private static Object singlePrecision(JsonParser json) throws IOException {
        if (json.currentToken() == JsonToken.VALUE_NUMBER_FLOAT) {
            float value = json.getFloatValue();
            if (value != 0 && Float.isFinite(value)) {
                return value;
            }
        }
        return rareFloatingPoint(json, BasicType.FLOAT);
    }

    /** A whole number, a zero, one out of range, or NaN or an infinity in quotes. */
    private static Object rareFloatingPoint(JsonParser json, DataType type) throws IOException {
        if (!json.currentToken().isNumeric() && !TextValues.isNotFinite(json.getText())) {
            throw TextValues.wrongType(describe(json), type);
        }
        return TextValues.read(json.getText(), type);
    }

    private static boolean flag(JsonParser json) throws IOException {
        if (!json.currentToken().isBoolean()) {
            throw TextValues.wrongType(describe(json), BasicType.BOOLEAN);
        }
        return json.currentToken() == JsonToken.VALUE_TRUE;
    }

    private static ValueReader whole(DataType type, long max, LongFunction<Object> box) {
        return json -> {
            JsonToken token = json.currentToken();
            if (token == JsonToken.VALUE_NUMBER_INT && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
                long value = json.getLongValue();
                if (value <= max && value >= -max - 1) {
                    return box.apply(value);
                }
            } else if (!token.isNumeric() && !(token == JsonToken.VALUE_STRING && type == BasicType.BIGINT)) {
                throw TextValues.wrongType(describe(json), type);
            }
            return TextValues.read(json.getText(), type);
        };
    }

    private static Object decimal(JsonParser json, DecimalType type) throws IOException {
        if (!json.currentToken().isNumeric()) {
            return TextValues.read(require(JsonToken.VALUE_STRING, json, type).getText(), type);
        }
        try {
            return ExactNumbers.toDecimal(json.getDecimalValue(), type);
        } catch (NumberFormatException notFinite) {
            throw TextValues.wrongType(describe(json), type);
        }
    }

    private static ValueReader array(ArrayType type, ValueReader element) {
        return json -> {
            require(JsonToken.START_ARRAY, json, type);
            List<@Nullable Object> elements = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                elements.add(readOrNull(element, json));
            }
            return elements;
        };
    }

    private static ValueReader map(MapType type, ValueReader values) {
        return json -> {
            require(JsonToken.START_OBJECT, json, type);
            Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                Object key = TextValues.read(name, type.key());
                if (entries.containsKey(key)) {
                    throw new RefusedValueException("the key " + Values.describe(name) + " comes twice");
                }
                json.nextToken();
                entries.put(key, readOrNull(values, json));
            }
            return entries;
        };
    }

    private static @Nullable Object readOrNull(ValueReader reader, JsonParser json) throws IOException {
        return json.currentToken() == JsonToken.VALUE_NULL ? null : reader.read(json);
    }

    private static JsonParser require(JsonToken token, JsonParser json, DataType type) throws IOException {
        if (json.currentToken() != token) {
            throw TextValues.wrongType(describe(json), type);
        }
        return json;
    }
}

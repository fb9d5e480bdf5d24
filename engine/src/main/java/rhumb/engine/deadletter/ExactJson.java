package rhumb.engine.deadletter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.json.JsonBuffer;
import rhumb.core.json.JsonCopy;
import rhumb.core.json.JsonReaders;
import rhumb.core.json.JsonValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;

/** Some of a row's values as a JSON object that reads back exactly. A shape is its bytes, since it may be a broken one. */
public final class ExactJson {
    private ExactJson() {}

    public static String write(Row row, List<String> columns) {
        JsonBuffer object = new JsonBuffer();
        JsonBuffer value = new JsonBuffer();
        try {
            object.json().writeStartObject();
            for (int index : row.table().indexesOf(columns)) {
                Column column = row.table().columns().get(index);
                writeValue(column, row.get(index), value);
                object.json().writeFieldName(column.name());
                object.json().writeRawValue(value.toString());
            }
            object.json().writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return object.toString();
    }

    /** The key's values by name. A {@link RefusedValueException} says why there are none. */
    public static Map<String, Object> readKey(String key, CatalogTable table) {
        List<String> names = table.primaryKeyColumns();
        Map<String, Object> values = new HashMap<>();
        try (JsonParser json = JsonReaders.parser(key.getBytes(UTF_8), 0)) {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                if (json.nextToken() == JsonToken.VALUE_NULL || !names.contains(name)) {
                    throw otherKey(table);
                }
                values.put(name, readValue(table.column(name).orElseThrow(), json));
            }
        } catch (IOException e) {
            throw new RefusedValueException("its key is not JSON", e);
        }
        if (values.size() != names.size()) {
            throw otherKey(table);
        }
        return values;
    }

    /** Those of a row's plain values that the table's columns still take. */
    public static Map<String, Object> readScalars(String row, CatalogTable table) {
        Map<String, Object> values = new HashMap<>();
        try (JsonParser json = JsonReaders.parser(row.getBytes(UTF_8), 0)) {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                JsonToken token = json.nextToken();
                Optional<Column> column = table.column(name);
                try {
                    if (column.isPresent() && token.isScalarValue() && token != JsonToken.VALUE_NULL) {
                        values.put(name, readValue(column.get(), json));
                    }
                } catch (RefusedValueException ignored) {
                    // Its type has changed, or it is the value that could not be written.
                }
                json.skipChildren();
            }
        } catch (IOException e) {
            throw new RefusedValueException("its row is not JSON", e);
        }
        return values;
    }

    /** The object or array that the parser has just entered, on one line and with each number's own digits. */
    static String copy(JsonParser parser) throws IOException {
        JsonBuffer copy = new JsonBuffer();
        JsonCopy.value(parser, copy.json());
        return copy.toString();
    }

    private static void writeValue(Column column, @Nullable Object value, JsonBuffer buffer) throws IOException {
        buffer.clear();
        JsonGenerator json = buffer.json();
        if (value == null) {
            json.writeNull();
        } else {
            try {
                JsonValues.writerOf(column.type(), shape -> ExactJson::writeShape)
                        .write(value, json);
            } catch (RefusedValueException e) {
                // JSON cannot hold it, which may be the very reason for the letter.
                buffer.clear();
                buffer.json().writeString(Values.describe(value));
            }
        }
    }

    private static void writeShape(Object value, JsonGenerator json) throws IOException {
        Geometry shape = (Geometry) value;
        json.writeString("SRID=" + shape.srid() + ";" + HexFormat.of().formatHex(shape.wkb()));
    }

    private static Object readValue(Column column, JsonParser json) throws IOException {
        if (!column.type().sqlType().isSpatial()) {
            return JsonReaders.readerOf(column).read(json);
        }
        Matcher shape = Pattern.compile("SRID=(\\d{1,10});(\\p{XDigit}*)").matcher(json.getText());
        if (!shape.matches() || shape.group(2).length() % 2 != 0) {
            throw new RefusedValueException("column \"" + column.name() + "\" of its key is not a shape");
        }
        return new Geometry(
                SpatialReferences.inRange(Long.parseLong(shape.group(1))),
                HexFormat.of().parseHex(shape.group(2)));
    }

    private static RefusedValueException otherKey(CatalogTable table) {
        return new RefusedValueException(
                "it does not give a value for each of " + table.primaryKeyColumns() + ", which is the table's key now");
    }
}

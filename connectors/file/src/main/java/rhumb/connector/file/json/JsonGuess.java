package rhumb.connector.file.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.text.NumberGuess;
import rhumb.core.geometry.Wkb;
import rhumb.core.json.SpatialColumns;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RowType;

/** Finds the type of all the values at one place in some records. Values of several kinds make a STRING. */
final class JsonGuess {
    private enum Kind {
        BOOLEAN,
        NUMBER,
        STRING,
        ARRAY,
        OBJECT
    }

    /** An object with more names is keyed by data. */
    static final int MOST_FIELDS = 2000;

    private static final int MOST_TEXTS = 8;
    private static final Set<String> SHAPE_MEMBERS = Set.of("type", "coordinates", "geometries", "bbox", "crs");

    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    private final NumberGuess numbers = new NumberGuess();
    private final Set<String> texts = new HashSet<>();
    private final Map<String, JsonGuess> fields = new LinkedHashMap<>();
    private @Nullable JsonGuess elements;
    private long count;

    void add(JsonParser json) throws IOException {
        JsonToken token = json.currentToken();
        count += token == JsonToken.VALUE_NULL ? 0 : 1;
        if (token == JsonToken.START_OBJECT) {
            kinds.add(Kind.OBJECT);
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                if (hasTooManyFields()) {
                    json.skipChildren();
                } else {
                    fields.computeIfAbsent(name, unused -> new JsonGuess()).add(json);
                }
            }
        } else if (token == JsonToken.START_ARRAY) {
            kinds.add(Kind.ARRAY);
            JsonGuess each = elements == null ? new JsonGuess() : elements;
            elements = each;
            while (json.nextToken() != JsonToken.END_ARRAY) {
                each.add(json);
            }
        } else if (token.isNumeric()) {
            kinds.add(Kind.NUMBER);
            numbers.add(json.getText());
        } else if (token.isBoolean()) {
            kinds.add(Kind.BOOLEAN);
        } else if (token == JsonToken.VALUE_STRING) {
            kinds.add(Kind.STRING);
            if (texts.size() < MOST_TEXTS) {
                texts.add(json.getTextLength() < 100 ? json.getText() : "");
            }
        }
    }

    boolean isEmpty() {
        return count == 0;
    }

    boolean hasTooManyFields() {
        return fields.size() > MOST_FIELDS;
    }

    /** The fields of these objects, as a table's columns. */
    List<Column> columns() {
        return fields.entrySet().stream()
                .map(field -> field.getValue().column(field.getKey()))
                .toList();
    }

    Column column(String name) {
        if (!isShape()) {
            return Column.of(name, type());
        }
        Column column = Column.of(name, new GeometryType(GeometryKind.GEOMETRY));
        Set<String> systems = new HashSet<>(field("crs").field("properties").field("name").texts);
        if (field("crs").count < count) {
            systems.add("");
        }
        List<Column> labelled = systems.stream()
                .map(crs -> SpatialColumns.withCrs(column, crs))
                .distinct()
                .toList();
        return labelled.size() == 1 && labelled.get(0).srid().isPresent() ? labelled.get(0) : column;
    }

    private boolean isShape() {
        return kinds.equals(Set.of(Kind.OBJECT))
                && SHAPE_MEMBERS.containsAll(fields.keySet())
                && field("type").count == count
                && field("coordinates").count + field("geometries").count == count
                && Wkb.TYPE_NAMES.containsAll(field("type").texts);
    }

    private JsonGuess field(String name) {
        return fields.getOrDefault(name, new JsonGuess());
    }

    private DataType type() {
        if (kinds.equals(Set.of(Kind.NUMBER, Kind.STRING))
                && numbers.type() == BasicType.DOUBLE
                && Set.of("NaN", "Infinity", "-Infinity").containsAll(texts)) {
            return BasicType.DOUBLE;
        }
        return switch (kinds.size() == 1 ? kinds.iterator().next() : Kind.STRING) {
            case BOOLEAN -> BasicType.BOOLEAN;
            case NUMBER -> numbers.type();
            case STRING -> BasicType.STRING;
            case ARRAY -> new ArrayType(requireNonNull(elements).type());
            case OBJECT ->
                fields.isEmpty() || hasTooManyFields()
                        ? BasicType.STRING
                        : new RowType(fields.entrySet().stream()
                                .map(field -> new RowType.Field(
                                        field.getKey(), field.getValue().type()))
                                .toList());
        };
    }
}

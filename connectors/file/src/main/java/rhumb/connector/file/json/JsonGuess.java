package rhumb.connector.file.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.text.NumberGuess;
import rhumb.connector.file.text.OddCells;
import rhumb.core.geometry.Wkb;
import rhumb.core.json.SpatialColumns;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RowType;
import rhumb.spi.error.UserLog;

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
    private final Map<Kind, OddCells> byKind = new EnumMap<>(Kind.class);
    private final OddCells inexact = new OddCells();
    private final OddCells notShapes = new OddCells();
    private final NumberGuess numbers = new NumberGuess();
    private final Set<String> texts = new HashSet<>();
    private final Map<String, JsonGuess> fields = new LinkedHashMap<>();
    private @Nullable JsonGuess elements;
    private long count;

    /** The place is where the parser stands. */
    void add(JsonParser json, Supplier<String> place) throws IOException {
        JsonToken token = json.currentToken();
        count += token == JsonToken.VALUE_NULL ? 0 : 1;
        if (token == JsonToken.START_OBJECT) {
            note(Kind.OBJECT, "{...}", place);
            boolean typed = false;
            boolean onlyShape = true;
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                typed |= name.equals("type") && Wkb.TYPE_NAMES.contains(json.getText());
                onlyShape &= SHAPE_MEMBERS.contains(name);
                if (hasTooManyFields()) {
                    json.skipChildren();
                } else {
                    fields.computeIfAbsent(name, unused -> new JsonGuess()).add(json, place);
                }
            }
            if (!typed || !onlyShape) {
                notShapes.add("{...}", place);
            }
        } else if (token == JsonToken.START_ARRAY) {
            note(Kind.ARRAY, "[...]", place);
            JsonGuess each = elements == null ? new JsonGuess() : elements;
            elements = each;
            while (json.nextToken() != JsonToken.END_ARRAY) {
                each.add(json, place);
            }
        } else if (token.isNumeric()) {
            note(Kind.NUMBER, json.getText(), place);
            numbers.add(json.getText());
            if (!numbers.isExact() && inexact.count() == 0) {
                inexact.add(json.getText(), place);
            }
        } else if (token.isBoolean()) {
            note(Kind.BOOLEAN, token == JsonToken.VALUE_TRUE, place);
        } else if (token == JsonToken.VALUE_STRING) {
            note(Kind.STRING, kinds.contains(Kind.STRING) ? "" : json.getText(), place);
            if (texts.size() < MOST_TEXTS) {
                texts.add(json.getTextLength() < 100 ? json.getText() : "");
            }
        }
    }

    private void note(Kind kind, Object shown, Supplier<String> place) {
        kinds.add(kind);
        byKind.computeIfAbsent(kind, unused -> new OddCells()).add(shown, place);
    }

    /** Warns of each value, at any depth, that makes a STRING of what is mostly something else. */
    void warnOfOddValues(String path) {
        if (isShape()) {
            return;
        } else if (kinds.size() == 1 && notShapes.count() > 0 && 2 * notShapes.count() <= count) {
            UserLog.warn("column \"" + path + "\" is not read as GEOMETRY, since " + notShapes.describe()
                    + ", which is no plain GeoJSON geometry. Mend the file, or declare the column in a job's schema.");
            return;
        } else if (type() != BasicType.STRING) {
            fields.forEach((name, field) -> field.warnOfOddValues(path + "." + name));
            if (elements != null) {
                elements.warnOfOddValues(path);
            }
            return;
        }
        List<OddCells> rarestFirst = byKind.values().stream()
                .sorted(Comparator.comparingLong(OddCells::count))
                .toList();
        OddCells strings = byKind.getOrDefault(Kind.STRING, new OddCells());
        String found = "column \"" + path + "\" is read as STRING, since ";
        if (kinds.size() > 1 && 2 * strings.count() <= count) {
            UserLog.warn(found + (strings.count() > 0 ? strings : rarestFirst.get(0)).describe()
                    + " among values of another kind. Convert it in SQL, or mend the file.");
        } else if (kinds.size() == 1 && inexact.count() > 0) {
            UserLog.warn(found + inexact.describe() + ", and no type holds all its numbers exactly.");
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
        fields.forEach((name, field) -> field.warnOfOddValues(name));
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

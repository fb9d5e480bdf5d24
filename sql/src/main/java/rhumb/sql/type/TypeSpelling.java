package rhumb.sql.type;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.MapType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.spi.error.Spelling;

/** Reads a type as a cast or a CREATE TABLE spells it. */
public final class TypeSpelling {
    private static final Pattern FORM =
            Pattern.compile("([A-Z][A-Z0-9_ ]*?) ?(?:\\( ?(\\w{1,10}) ?(?:, ?(\\d{1,3}) ?)?\\))?");
    private static final Map<String, ValueType> NAMES = names();

    private TypeSpelling() {}

    /** Refuses a spelling with a {@link RefusedValueException} whose message is for the user. */
    public static ValueType read(String spelling) {
        String text = spelling.strip().replaceAll("\\s+", " ").toUpperCase(Locale.ROOT);
        if (text.startsWith("ARRAY<") && text.endsWith(">")) {
            return arrayOf(read(text.substring("ARRAY<".length(), text.length() - 1)));
        }
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            throw unknown(text);
        }
        String name = form.group(1);
        String first = form.group(2);
        String second = form.group(3);
        if (name.equals("GEOMETRY") || name.equals("GEOGRAPHY")) {
            return spatial(
                    name.equals("GEOMETRY") ? ValueType.GEOMETRY : ValueType.GEOGRAPHY, second == null ? first : null);
        }
        if (first != null && !first.matches("\\d{1,9}")) {
            throw unknown(text);
        }
        if (name.equals("DECIMAL") || name.equals("NUMERIC")) {
            try {
                return ValueType.decimal(
                        first == null ? 10 : Integer.parseInt(first), second == null ? 0 : Integer.parseInt(second));
            } catch (IllegalArgumentException outOfRange) {
                throw new RefusedValueException(outOfRange.getMessage(), outOfRange);
            }
        }
        ValueType type = NAMES.get(name);
        if (type == null || second != null) {
            throw unknown(text);
        }
        return type;
    }

    /** The type of an array of such elements, which may not be spatial: an element has no place for its SRID. */
    public static ValueType arrayOf(ValueType element) {
        return ValueType.of(new ArrayType(nestable(element)));
    }

    public static ValueType mapOf(ValueType key, ValueType value) {
        return ValueType.of(new MapType(nestable(key), nestable(value)));
    }

    /** The type as a part of another. */
    public static DataType nestable(ValueType type) {
        if (type.isSpatial()) {
            throw new RefusedValueException(
                    "a spatial type cannot stand inside another type. Make it a column of its own.");
        }
        return type.dataType();
    }

    private static ValueType spatial(ValueType any, @Nullable String srid) {
        if ("ANY".equals(srid)) {
            return any;
        }
        if (srid == null || !srid.matches("\\d+")) {
            throw new RefusedValueException(
                    any.sqlType() + " needs an SRID: write " + any.withSrid(4326L) + " or " + any + ".");
        }
        long number = Long.parseLong(srid);
        if (!SpatialReferences.isKnown(number)) {
            throw new RefusedValueException("SRID " + number + " is not in the EPSG, ESRI and OGC lists.");
        }
        if (any.is(SqlType.GEOGRAPHY) && !SpatialReferences.isGeographic(number)) {
            throw new RefusedValueException(
                    "GEOGRAPHY needs a system of longitude and latitude, such as 4326, and SRID " + number
                            + " is not one.");
        }
        return any.withSrid(number);
    }

    private static RefusedValueException unknown(String text) {
        return new RefusedValueException("there is no type " + text + "." + Spelling.didYouMean(text, NAMES.keySet())
                + "\n  The types are BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DECIMAL(p, s), FLOAT, DOUBLE, STRING, JSON, BINARY,"
                + "\n  DATE, TIME, TIMESTAMP, TIMESTAMP_TZ, ARRAY<T>, GEOMETRY(srid) and GEOGRAPHY(srid).");
    }

    private static Map<String, ValueType> names() {
        Map<String, ValueType> names = new TreeMap<>();
        BiConsumer<ValueType, String> add =
                (type, spellings) -> Arrays.stream(spellings.split(", ", -1)).forEach(name -> names.put(name, type));
        add.accept(ValueType.BOOLEAN, "BOOLEAN, BOOL");
        add.accept(ValueType.of(BasicType.TINYINT), "TINYINT, BYTE");
        add.accept(ValueType.of(BasicType.SMALLINT), "SMALLINT");
        add.accept(ValueType.INT, "INT, INTEGER");
        add.accept(ValueType.BIGINT, "BIGINT, LONG, SIGNED, SIGNED INTEGER");
        add.accept(ValueType.of(BasicType.FLOAT), "FLOAT, REAL");
        add.accept(ValueType.DOUBLE, "DOUBLE, DOUBLE PRECISION");
        add.accept(ValueType.STRING, "STRING, VARCHAR, CHAR, TEXT");
        add.accept(ValueType.JSON, "JSON");
        add.accept(ValueType.BYTES, "BINARY, BYTES, VARBINARY, BLOB");
        add.accept(ValueType.DATE, "DATE");
        add.accept(ValueType.TIME, "TIME");
        add.accept(ValueType.TIMESTAMP, "TIMESTAMP, DATETIME, TIMESTAMP WITHOUT TIME ZONE");
        add.accept(ValueType.TIMESTAMP_TZ, "TIMESTAMP_TZ, TIMESTAMPTZ, TIMESTAMP WITH TIME ZONE");
        return names;
    }
}

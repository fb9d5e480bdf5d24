package rhumb.core.table;

import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;

/**
 * One column of a table.
 *
 * @param length the most characters or bytes that a value holds, where the source says
 * @param scale the digits of a second's fraction, or a decimal's scale, where the source says
 * @param defaultValue the default as the source spells it; Rhumb never fills it in for a null
 * @param options facts beyond the type; each value is a String, a Long or a Boolean
 */
public record Column(
        String name,
        DataType type,
        boolean nullable,
        @Nullable Long length,
        @Nullable Integer scale,
        @Nullable String defaultValue,
        @Nullable String comment,
        Map<String, Object> options)
        implements Serializable {
    /** The option that holds a spatial column's declared SRID, as a Long. */
    public static final String SRID = "srid";
    /** The option that holds a spatial column's CRS as its file spelled it, where that has no SRID. */
    public static final String CRS = "crs";

    /** The option that is {@code true} on a STRING column whose values are JSON texts. */
    public static final String JSON = "json";
    /** The option that names the collation by which the source compares a STRING column. */
    public static final String COLLATION = "collation";

    /** The option that is {@code true} on a part of a document, in whose arrays each object is a row of its own. */
    public static final String NESTED = "nested";

    public Column {
        options = Collections.unmodifiableMap(new TreeMap<>(options));
        options.forEach((key, value) -> {
            if (!(value instanceof String || value instanceof Long || value instanceof Boolean)) {
                throw new IllegalArgumentException(
                        "option " + key + " must be a String, a Long or a Boolean: " + value);
            }
        });
    }

    /** A nullable column with nothing else known. */
    public static Column of(String name, DataType type) {
        return new Column(name, type, true, null, null, null, null, Map.of());
    }

    public Column notNull() {
        return new Column(name, type, false, length, scale, defaultValue, comment, options);
    }

    @Internal
    public Column orNull() {
        return new Column(name, type, true, length, scale, defaultValue, comment, options);
    }

    public Column withName(String newName) {
        return new Column(newName, type, nullable, length, scale, defaultValue, comment, options);
    }

    /** This column's facts for a type that is nested in its own. */
    @Internal
    public Column withType(DataType part) {
        return new Column(name, part, nullable, null, scale, defaultValue, comment, options);
    }

    /** The column as a field of a ROW, with its facts. */
    @Internal
    public RowType.Field asField() {
        return new RowType.Field(name, type, length, scale, options);
    }

    /** A field of the ROW that this column holds, named by its path. One with no facts of its own has this column's. */
    @Internal
    public Column field(RowType.Field field) {
        String path = name + "." + field.name();
        return field.hasFacts() || isNested()
                ? new Column(path, field.type(), true, field.length(), field.scale(), null, null, field.options())
                : new Column(path, field.type(), true, null, scale, null, null, options);
    }

    /** The fields of the ROW that this column holds, itself or in arrays. */
    @Internal
    public List<Column> fields() {
        if (type instanceof ArrayType array) {
            return withType(array.element()).fields();
        }
        return type instanceof RowType row
                ? row.fields().stream().map(this::field).toList()
                : List.of();
    }

    /** This column, and its {@link #fields} at every depth. */
    @Internal
    public Stream<Column> andFields() {
        return Stream.concat(Stream.of(this), fields().stream().flatMap(Column::andFields));
    }

    /** The shapes that it holds at any depth, or itself if it is one. */
    @Internal
    public Stream<Column> shapes() {
        if (type instanceof ArrayType array) {
            return withType(array.element()).shapes();
        } else if (type instanceof MapType map) {
            return Stream.of(map.key(), map.value())
                    .flatMap(part -> withType(part).shapes());
        }
        return type.sqlType().isSpatial() ? Stream.of(this) : fields().stream().flatMap(Column::shapes);
    }

    /** See {@link #NESTED}. */
    @Internal
    public boolean isNested() {
        return Boolean.TRUE.equals(options.get(NESTED));
    }

    public Column withOption(String key, Object value) {
        Map<String, Object> more = new HashMap<>(options);
        more.put(key, value);
        return new Column(name, type, nullable, length, scale, defaultValue, comment, more);
    }

    public OptionalLong srid() {
        return options.get(SRID) instanceof Long srid ? OptionalLong.of(srid) : OptionalLong.empty();
    }

    public boolean isJson() {
        return type == BasicType.STRING && Boolean.TRUE.equals(options.get(JSON));
    }

    /** The type as SQL spells it, with the SRID of a spatial one: {@code GEOMETRY(4326)}, {@code GEOMETRY(ANY)}. */
    public String sqlSpelling() {
        if (!type.sqlType().isSpatial()) {
            return type.toString();
        }
        return type.sqlType() + "(" + options.getOrDefault(SRID, "ANY") + ")";
    }
}

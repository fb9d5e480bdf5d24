package rhumb.spi.schema;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.json.JsonValues;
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
 * How a column takes the values of another: each unchanged in meaning, or refused with a {@link RefusedValueException}.
 * {@link #between} is the one rule of all targets, which docs/schema-validation.md states. A sink adds only its own
 * limits and its own form of a value, with {@link #then}. A conversion is for one thread at a time.
 */
public final class Conversion {
    private static final UnaryOperator<Object> IDENTITY = UnaryOperator.identity();
    private static final Conversion UNCHANGED = new Conversion(Fit.SAME, IDENTITY, true);

    /** For a pair of types that the check of the schema refuses. It takes only null. */
    public static final Conversion NONE = of(Fit.NONE, value -> {
        throw new RefusedValueException(Values.describe(value) + " is not of the target's type");
    });

    private final Fit fit;
    private final UnaryOperator<Object> function;
    private final boolean takesNull;

    private Conversion(Fit fit, UnaryOperator<Object> function, boolean takesNull) {
        this.fit = fit;
        this.function = function;
        this.takesNull = takesNull;
    }

    /** The function gets no null. */
    public static Conversion of(Fit fit, UnaryOperator<Object> function) {
        return new Conversion(fit, function, true);
    }

    /** Whether the columns themselves may be null is for {@link SchemaMatch} and {@link #notNull} to judge. */
    public static Conversion between(Column from, Column to) {
        DataType source = from.type();
        DataType target = to.type();
        BiFunction<DataType, DataType, Conversion> parts =
                (part, other) -> between(from.withType(part), to.withType(other));
        if (source instanceof ArrayType array && target instanceof ArrayType other) {
            return ofArray(parts.apply(array.element(), other.element()));
        } else if (source instanceof MapType map && target instanceof MapType other) {
            return ofMap(parts.apply(map.key(), other.key()), parts.apply(map.value(), other.value()));
        } else if (source instanceof RowType && target instanceof RowType other) {
            return ofRow(
                    from,
                    names(other),
                    (part, i) -> between(part, to.field(other.fields().get(i))));
        } else if (source.sqlType().isSpatial()) {
            return source.sqlType() == target.sqlType() ? ofShapes(from, to) : NONE;
        }
        return ofScalars(source, target);
    }

    public static Conversion ofArray(Conversion elements) {
        return elements.changesNothing()
                ? elements
                : of(elements.fitAsPart(), value -> {
                    List<@Nullable Object> converted = new ArrayList<>(((List<?>) value).size());
                    try {
                        ((List<?>) value).forEach(element -> converted.add(elements.apply(element)));
                    } catch (RefusedValueException e) {
                        throw e.inElement(converted.size());
                    }
                    return converted;
                });
    }

    public static Conversion ofMap(Conversion keys, Conversion values) {
        Fit fit = keys.fit.worst(values.fitAsPart());
        return keys.changesNothing() && values.changesNothing()
                ? of(fit, IDENTITY)
                : of(fit, value -> {
                    Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
                    ((Map<?, ?>) value).forEach((key, item) -> converted.put(keys.apply(key), values.apply(item)));
                    return converted;
                });
    }

    /**
     * Fields are matched by name, and none is dropped. Only a part of a document, whose fields may go, is padded with null.
     *
     * @param from a ROW
     * @param fields gives the conversion from one of its fields to the target's field at a position
     */
    public static Conversion ofRow(Column from, List<String> to, BiFunction<Column, Integer, Conversion> fields) {
        List<String> names = names((RowType) from.type());
        if (!to.containsAll(names) || !(from.isNested() || names.containsAll(to))) {
            return NONE;
        }
        List<Column> own = from.fields();
        int[] sources = to.stream().mapToInt(names::indexOf).toArray();
        List<Conversion> parts = IntStream.range(0, sources.length)
                .mapToObj(i -> sources[i] >= 0
                        ? fields.apply(own.get(sources[i]), i)
                        : padding(fields.apply(Column.of("", BasicType.NULL), i)))
                .toList();
        Fit order = names.equals(to) ? Fit.SAME : Fit.WIDER;
        return of(parts.stream().map(Conversion::fitAsPart).reduce(order, Fit::worst), value -> {
            @Nullable Object[] converted = new Object[sources.length];
            for (int i = 0; i < converted.length; i++) {
                try {
                    converted[i] = sources[i] < 0 ? null : parts.get(i).apply(((List<?>) value).get(sources[i]));
                } catch (RefusedValueException e) {
                    throw e.inField(to.get(i));
                }
            }
            return Arrays.<@Nullable Object>asList(converted);
        });
    }

    private static Conversion padding(Conversion ofNull) {
        return ofNull.takesNull ? UNCHANGED : NONE;
    }

    public Fit fit() {
        return fit;
    }

    /** Whether each value comes back as it is, with no check. */
    public boolean changesNothing() {
        return function.equals(IDENTITY) && takesNull;
    }

    public @Nullable Object apply(@Nullable Object value) {
        if (value == null && !takesNull) {
            throw new RefusedValueException("the value is null, where the target is NOT NULL");
        }
        return value == null ? null : function.apply(value);
    }

    /** As {@link #apply(Object)}, with the column's name in a refusal. */
    public @Nullable Object apply(@Nullable Object value, String column) {
        try {
            return apply(value);
        } catch (RefusedValueException e) {
            throw e.inColumn(column);
        }
    }

    /** This and then a target's own step, which holds the values as well as {@code limit} says. */
    public Conversion then(Fit limit, UnaryOperator<Object> step) {
        UnaryOperator<Object> both = function.equals(IDENTITY) ? step : value -> step.apply(function.apply(value));
        return new Conversion(fit.worst(limit), both, takesNull);
    }

    /** For a place that takes no null. */
    public Conversion notNull() {
        return new Conversion(fit, function, false);
    }

    /** For the type that the sink would make for the column, although it is another: a string for a TIME. */
    public Conversion asUsual() {
        return fit == Fit.NONE ? this : new Conversion(Fit.SAME, function, takesNull);
    }

    /** A part of a nested value may always be null. */
    private Fit fitAsPart() {
        return takesNull ? fit : fit.worst(Fit.NARROWER);
    }

    private static Conversion ofScalars(DataType from, DataType to) {
        if (from.equals(to) && !(to instanceof DecimalType)) {
            return UNCHANGED;
        } else if (from == BasicType.NULL) {
            return of(Fit.WIDER, IDENTITY);
        } else if (to == BasicType.STRING) {
            return toText(from);
        } else if (from == BasicType.DATE && to == BasicType.TIMESTAMP) {
            return of(Fit.WIDER, value -> ((LocalDate) value).atStartOfDay());
        } else if (from == BasicType.BOOLEAN && ExactNumbers.isNumber(to)) {
            return of(
                    numbers(new DecimalType(1, 0), to).worst(Fit.WIDER),
                    value -> ExactNumbers.convert((Boolean) value ? 1 : 0, to));
        }
        return ExactNumbers.isNumber(from) && ExactNumbers.isNumber(to)
                ? of(numbers(from, to), value -> ExactNumbers.convert((Number) value, to))
                : NONE;
    }

    private static Fit numbers(DataType from, DataType to) {
        return from.equals(to) ? Fit.SAME : ExactNumbers.alwaysFits(from, to) ? Fit.WIDER : Fit.NARROWER;
    }

    private static Conversion toText(DataType from) {
        return switch (from.sqlType()) {
            case BYTES, ARRAY, MAP, ROW -> NONE;
            case DECIMAL -> of(Fit.WIDER, value -> ((BigDecimal) value).toPlainString());
            case FLOAT, DOUBLE -> of(Fit.WIDER, Object::toString);
            default -> of(Fit.WIDER, JsonValues.textOf(from)::apply);
        };
    }

    /** No coordinate is changed, so both have one system, or the target takes any SRID. */
    private static Conversion ofShapes(Column from, Column to) {
        Object crs = to.options().get(Column.CRS);
        boolean takesAny = to.srid().isEmpty() && crs == null;
        if (!Objects.equals(from.options().get(Column.CRS), crs)
                || !(takesAny || from.srid().equals(to.srid()))) {
            return NONE;
        } else if (takesAny) {
            return from.srid().isEmpty() ? UNCHANGED : of(Fit.WIDER, IDENTITY);
        }
        long srid = to.srid().orElse(0);
        return of(Fit.SAME, value -> {
            long found = ((Geometry) value).srid();
            if (found != srid) {
                throw new RefusedValueException(
                        "a shape with SRID " + found + " does not fit a column of SRID " + srid);
            }
            return value;
        });
    }

    private static List<String> names(RowType type) {
        return type.fields().stream().map(RowType.Field::name).toList();
    }
}

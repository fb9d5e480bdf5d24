package rhumb.connector.iceberg.value;

import static rhumb.core.number.ExactNumbers.doesNotFit;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.MalformedWkbException;
import rhumb.core.geometry.Wkb;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.MapType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;
import rhumb.spi.schema.Conversion;
import rhumb.spi.schema.Fit;

/** What Iceberg adds to a {@link Conversion}: its forms of values, and their limits. */
public final class IcebergConversions {
    private IcebergConversions() {}

    public static Conversion between(Column column, NestedField field) {
        Type to = field.type();
        List<NestedField> parts = to.isNestedType() ? to.asNestedType().fields() : List.of();
        Conversion conversion;
        if (column.type() instanceof ArrayType array && to.isListType()) {
            conversion = Conversion.ofArray(between(column.withType(array.element()), parts.get(0)));
        } else if (column.type() instanceof MapType map && to.isMapType()) {
            conversion = Conversion.ofMap(
                    between(column.withType(map.key()), parts.get(0)),
                    between(column.withType(map.value()), parts.get(1)));
        } else if (column.type() instanceof RowType && to.isStructType()) {
            List<String> names = parts.stream().map(NestedField::name).toList();
            conversion = Conversion.ofRow(column, names, (part, i) -> between(part, parts.get(i)))
                    .then(Fit.SAME, values -> new Cells(((List<?>) values).toArray()));
        } else if (to.isPrimitiveType()) {
            conversion = scalar(column, field);
        } else {
            conversion = column.type() == BasicType.NULL ? Conversion.of(Fit.WIDER, value -> value) : Conversion.NONE;
        }
        return field.isRequired() ? conversion.notNull() : conversion;
    }

    private static Conversion scalar(Column column, NestedField field) {
        Type to = field.type();
        Conversion common = Conversion.between(column, RhumbTypes.columnOf(field, field.name()));
        if (common.fit() == Fit.NONE) {
            return common;
        }
        Conversion conversion = column.type() == BasicType.NULL
                ? common
                : switch (to.typeId()) {
                    case BINARY -> common.then(Fit.SAME, bytes -> ByteBuffer.wrap((byte[]) bytes));
                    case FIXED ->
                        limited(
                                common,
                                Fit.NARROWER,
                                to,
                                bytes -> only(
                                        ((byte[]) bytes).length == ((Types.FixedType) to).length(),
                                        ByteBuffer.wrap((byte[]) bytes)));
                    case UUID ->
                        column.type() != BasicType.STRING
                                ? Conversion.NONE
                                : limited(common, Fit.NARROWER, to, text -> {
                                    UUID uuid = UUID.fromString((String) text);
                                    return only(uuid.toString().equals(text), uuid);
                                });
                    case DATE ->
                        limited(common, Fit.SAME, to, date -> Math.toIntExact(((LocalDate) date).toEpochDay()));
                    case TIME ->
                        limited(common, Fit.NARROWER, to, value -> {
                            Duration time = (Duration) value;
                            return only(
                                    !time.isNegative() && time.toDays() == 0 && time.toNanosPart() % 1000 == 0,
                                    time.toNanos() / 1000);
                        });
                    // Unless it is the column's own type, one unit lacks digits and the other lacks years.
                    case TIMESTAMP ->
                        limited(common, column.type() == BasicType.DATE ? Fit.WIDER : Fit.NARROWER, to, ticks(1000));
                    case TIMESTAMP_NANO -> limited(common, Fit.NARROWER, to, ticks(1));
                    case GEOMETRY, GEOGRAPHY ->
                        common.then(Fit.SAME, shape -> ByteBuffer.wrap(checkedWkb((Geometry) shape)));
                    default -> common;
                };
        return IcebergTypes.typeFor(column).equals(to) ? conversion.asUsual() : conversion;
    }

    /** The step throws where it would round or overflow. */
    private static Conversion limited(Conversion common, Fit limit, Type to, UnaryOperator<Object> step) {
        return common.then(limit, value -> {
            try {
                return step.apply(value);
            } catch (ArithmeticException | IllegalArgumentException e) {
                throw doesNotFit(value, "Iceberg's " + to);
            }
        });
    }

    private static Object only(boolean exact, Object converted) {
        if (!exact) {
            throw new ArithmeticException();
        }
        return converted;
    }

    private static UnaryOperator<Object> ticks(int nanosInUnit) {
        return value -> {
            Instant time = value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
            long whole = Math.multiplyExact(time.getEpochSecond(), 1_000_000_000L / nanosInUnit);
            return only(time.getNano() % nanosInUnit == 0, Math.addExact(whole, time.getNano() / nanosInUnit));
        };
    }

    /** The shape is read for its file's box, when its row can no longer be refused. */
    static byte[] checkedWkb(Geometry shape) {
        try {
            Wkb.check(shape);
        } catch (MalformedWkbException e) {
            throw new RefusedValueException("the shape is malformed: " + e.getMessage(), e);
        }
        return shape.wkb();
    }
}

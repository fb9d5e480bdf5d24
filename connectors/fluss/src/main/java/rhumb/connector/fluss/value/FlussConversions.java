package rhumb.connector.fluss.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static rhumb.core.number.ExactNumbers.doesNotFit;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.fluss.row.BinaryString;
import org.apache.fluss.row.Decimal;
import org.apache.fluss.row.GenericArray;
import org.apache.fluss.row.GenericMap;
import org.apache.fluss.row.GenericRow;
import org.apache.fluss.row.TimestampLtz;
import org.apache.fluss.row.TimestampNtz;
import org.apache.fluss.types.DataType;
import org.apache.fluss.types.DataTypeChecks;
import org.apache.fluss.types.DataTypeRoot;
import rhumb.core.geometry.Geometry;
import rhumb.core.json.JsonValues;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.MapType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;
import rhumb.spi.schema.Conversion;
import rhumb.spi.schema.Fit;

/** What Fluss adds to a {@link Conversion}: its forms of values, and the limits that it would pass in silence. */
public final class FlussConversions {
    private static final Duration DAY = Duration.ofDays(1);

    private FlussConversions() {}

    public static Conversion between(Column column, DataType to) {
        List<DataType> parts = to.getChildren();
        Conversion conversion;
        if (column.type() instanceof ArrayType array && to.is(DataTypeRoot.ARRAY)) {
            conversion = Conversion.ofArray(between(column.withType(array.element()), parts.get(0)))
                    .then(Fit.SAME, elements -> new GenericArray(((List<?>) elements).toArray()));
        } else if (column.type() instanceof MapType map && to.is(DataTypeRoot.MAP)) {
            conversion = Conversion.ofMap(
                            between(column.withType(map.key()), parts.get(0).copy(false)),
                            between(column.withType(map.value()), parts.get(1)))
                    .then(Fit.SAME, entries -> new GenericMap((Map<?, ?>) entries));
        } else if (column.type() instanceof RowType && to instanceof org.apache.fluss.types.RowType fields) {
            conversion = Conversion.ofRow(column, fields.getFieldNames(), (part, i) -> between(part, parts.get(i)))
                    .then(Fit.SAME, values -> GenericRow.of(((List<?>) values).toArray()));
        } else if (column.type().sqlType().isSpatial()) {
            conversion = to.is(DataTypeRoot.BYTES) && column.srid().isPresent()
                    ? Conversion.between(column, column).then(Fit.SAME, shape -> ((Geometry) shape).wkb())
                    : Conversion.NONE;
        } else if (column.type() == BasicType.NULL && !to.isNullable()) {
            conversion = Conversion.NONE;
        } else {
            conversion = scalar(column, to.copy(true));
        }
        return to.isNullable() ? conversion : conversion.notNull();
    }

    private static Conversion scalar(Column column, DataType to) {
        Conversion common = Conversion.between(column, Column.of("", TypeMapping.typeOf(to)));
        Conversion conversion = column.type() == BasicType.NULL
                ? common
                : switch (to.getTypeRoot()) {
                    case STRING -> common.then(Fit.SAME, text -> utf8((String) text));
                    case CHAR -> characters(common, column, to);
                    case BINARY -> fixedBytes(common, to);
                    case DECIMAL -> {
                        int precision = DataTypeChecks.getPrecision(to);
                        int scale = DataTypeChecks.getScale(to);
                        yield common.then(
                                Fit.SAME, number -> Decimal.fromBigDecimal((BigDecimal) number, precision, scale));
                    }
                    case DATE ->
                        common.then(Fit.SAME, date -> {
                            long day = ((LocalDate) date).toEpochDay();
                            if (day != (int) day) {
                                throw doesNotFit(date, to);
                            }
                            return (int) day;
                        });
                    case TIME_WITHOUT_TIME_ZONE -> timeOfDay(common, to);
                    case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp(common, column, to);
                    default -> common;
                };
        return TypeMapping.typeFor(column).equals(to) ? conversion.asUsual() : conversion;
    }

    private static Conversion characters(Conversion common, Column column, DataType to) {
        int most = DataTypeChecks.getLength(to);
        Long declared = column.type() == BasicType.STRING ? column.length() : null;
        return common.then(declared != null && declared <= most ? Fit.WIDER : Fit.NARROWER, value -> {
            String text = (String) value;
            if (text.length() > most && text.codePointCount(0, text.length()) > most) {
                throw doesNotFit(value, to);
            }
            return utf8(text);
        });
    }

    /** A shorter value would come back padded. */
    private static Conversion fixedBytes(Conversion common, DataType to) {
        int length = DataTypeChecks.getLength(to);
        return common.then(Fit.NARROWER, bytes -> {
            if (((byte[]) bytes).length != length) {
                throw doesNotFit(bytes, to);
            }
            return bytes;
        });
    }

    /** Whatever its precision, Fluss's client takes a TIME in milliseconds. */
    private static Conversion timeOfDay(Conversion common, DataType to) {
        int step = nanosOfLastDigit(Math.min(3, DataTypeChecks.getPrecision(to)));
        return common.then(Fit.NARROWER, value -> {
            Duration time = (Duration) value;
            if (time.isNegative() || time.compareTo(DAY) >= 0 || time.toNanosPart() % step != 0) {
                throw doesNotFit(JsonValues.textOf(BasicType.TIME).apply(value), to);
            }
            return (int) time.toMillis();
        });
    }

    /** Fluss's own encoder goes character by character, which was a tenth of a writer's time. */
    private static BinaryString utf8(String text) {
        return BinaryString.fromBytes(text.getBytes(UTF_8));
    }

    /** Fluss's log keeps a timestamp as a 64-bit count of micro- or nanoseconds. */
    private static Conversion timestamp(Conversion common, Column column, DataType to) {
        int digits = DataTypeChecks.getPrecision(to);
        int step = nanosOfLastDigit(digits);
        boolean anyYear = digits <= TypeMapping.MOST_DIGITS_FOR_ANY_YEAR;
        long mostSeconds = Long.MAX_VALUE / (anyYear ? 1_000_000 : 1_000_000_000) - 1;
        boolean allDigits = column.type() == BasicType.DATE || digits >= TypeMapping.fractionDigits(column);
        return common.then(anyYear && allDigits ? Fit.WIDER : Fit.NARROWER, value -> {
            Instant time = value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
            int belowMillis = time.getNano() % 1_000_000;
            if (time.getNano() % step != 0 || Math.abs(time.getEpochSecond()) > mostSeconds) {
                throw doesNotFit(value, to);
            }
            // Fluss 0.9 takes such a value, and then fails whoever reads its log, a recovering server too.
            if (time.getEpochSecond() < 0 && belowMillis != 0) {
                throw new RefusedValueException("Fluss cannot read back a time before 1970 that is finer than a"
                        + " millisecond, as " + value + " is. A STRING column takes it");
            }
            return value instanceof Instant
                    ? TimestampLtz.fromEpochMillis(time.toEpochMilli(), belowMillis)
                    : TimestampNtz.fromMillis(time.toEpochMilli(), belowMillis);
        });
    }

    private static int nanosOfLastDigit(int digits) {
        return BigInteger.TEN.pow(9 - digits).intValue();
    }
}

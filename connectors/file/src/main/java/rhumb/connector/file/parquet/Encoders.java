package rhumb.connector.file.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import rhumb.core.geometry.Geometry;
import rhumb.core.number.ExactNumbers;
import rhumb.core.table.Column;
import rhumb.core.type.DecimalType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.UserLog;

/** How a value becomes what its Parquet column stores: exactly, or not at all. */
final class Encoders {
    private static final Duration DAY = Duration.ofDays(1);

    private Encoders() {}

    /** The function gives a boolean, a number or bytes. */
    static UnaryOperator<Object> of(Field.Leaf leaf) {
        Column column = leaf.meaning().column();
        return switch (column.type().sqlType()) {
            case STRING -> value -> ((String) value).getBytes(UTF_8);
            case DECIMAL -> decimal((DecimalType) column.type(), leaf.element().type_length);
            case DATE -> value -> Math.toIntExact(((LocalDate) value).toEpochDay());
            case TIME -> time(column);
            case TIMESTAMP -> value -> ticks(((LocalDateTime) value).toInstant(ZoneOffset.UTC), value, column);
            case TIMESTAMP_TZ -> value -> ticks((Instant) value, value, column);
            case GEOMETRY, GEOGRAPHY -> value -> ((Geometry) value).wkb();
            default -> UnaryOperator.identity();
        };
    }

    private static UnaryOperator<Object> decimal(DecimalType type, int length) {
        return value -> {
            BigInteger unscaled =
                    ExactNumbers.toDecimal((BigDecimal) value, type).unscaledValue();
            if (length == 0) {
                return unscaled;
            }
            byte[] shortest = unscaled.toByteArray();
            byte[] padded = new byte[length];
            Arrays.fill(padded, (byte) (unscaled.signum() < 0 ? -1 : 0));
            System.arraycopy(shortest, 0, padded, length - shortest.length, shortest.length);
            return padded;
        };
    }

    private static UnaryOperator<Object> time(Column column) {
        AtomicBoolean warned = new AtomicBoolean();
        return value -> {
            Duration time = (Duration) value;
            if ((time.isNegative() || time.compareTo(DAY) >= 0) && !warned.getAndSet(true)) {
                UserLog.warn("column \"" + column.name()
                        + "\" holds a TIME outside 00:00 to 24:00. Rhumb reads it back as it is,"
                        + " and other readers of Parquet may not. For them, cast it to STRING.");
            }
            return ticks(Instant.EPOCH.plus(time), value, column);
        };
    }

    private static long ticks(Instant instant, Object value, Column column) {
        long seconds = instant.getEpochSecond();
        int nanos = instant.getNano();
        if (Objects.equals(column.scale(), 9)) {
            return Math.addExact(Math.multiplyExact(seconds, 1_000_000_000L), nanos);
        } else if (nanos % 1000 != 0) {
            throw new RefusedValueException(value
                    + " is finer than a microsecond. Declare the column with columnScale = 9, or cast it to STRING");
        }
        return Math.addExact(Math.multiplyExact(seconds, 1_000_000L), nanos / 1000);
    }
}

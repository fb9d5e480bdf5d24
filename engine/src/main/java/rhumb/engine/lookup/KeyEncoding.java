package rhumb.engine.lookup;

import static java.util.Objects.requireNonNull;

import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import rhumb.core.event.Row;
import rhumb.core.event.ValueCodec;
import rhumb.core.table.Column;
import rhumb.core.type.SqlType;

/**
 * The one form in which both inputs' keys are hashed, compared and stored: for each part a tag, then bytes whose length
 * follows from the tag or stands before them. Any change needs a new {@link Join#FORMAT}.
 *
 * <p>Numbers are big-endian. A whole number of any type that fits has 8 bytes, as have a date's days from 1970 and a
 * time's nanoseconds. Any other decimal has its scale in 4 bytes and then its two's complement, without trailing zeros.
 * That, text and bytes are counted as {@link ValueCodec} does it. A timestamp has seconds from 1970 in 8 bytes and
 * nanoseconds in 4, and a boolean one byte. Flink's key is a string with one character for each byte.
 */
final class KeyEncoding {
    private static final int WHOLE = 1;
    private static final int DECIMAL = 2;
    private static final int STRING = 3;
    private static final int BYTES = 4;
    private static final int BOOLEAN = 5;
    private static final int DATE = 6;
    private static final int TIME = 7;
    private static final int TIMESTAMP = 8;
    private static final int TIMESTAMP_TZ = 9;

    private KeyEncoding() {}

    /** Columns of one kind can be equal in a key. None where equal values may be stored differently, as with floats, shapes and JSON. */
    static Optional<String> kindOf(Column column) {
        SqlType type = column.type().sqlType();
        return switch (type) {
            case TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> Optional.of("NUMBER");
            case STRING -> column.isJson() ? Optional.empty() : Optional.of(type.name());
            case BYTES, BOOLEAN, DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> Optional.of(type.name());
            case FLOAT, DOUBLE, NULL, ARRAY, MAP, ROW, GEOMETRY, GEOGRAPHY -> Optional.empty();
        };
    }

    /** Writes nothing where a part is null. No row is stored under the empty key, so it matches none. */
    static void write(Row row, int[] parts, DataOutput out) throws IOException {
        for (int part : parts) {
            if (row.get(part) == null) {
                return;
            }
        }
        for (int part : parts) {
            writePart(requireNonNull(row.get(part)), out);
        }
    }

    static void writePart(Object value, DataOutput out) throws IOException {
        if (value instanceof BigDecimal decimal) {
            writeDecimal(decimal, out);
        } else if (value instanceof Number whole) {
            writeLong(WHOLE, whole.longValue(), out);
        } else if (value instanceof String text) {
            out.writeByte(STRING);
            ValueCodec.writeText(text, out);
        } else if (value instanceof byte[] bytes) {
            out.writeByte(BYTES);
            ValueCodec.writeBytes(bytes, out);
        } else if (value instanceof Boolean flag) {
            out.writeByte(BOOLEAN);
            out.writeBoolean(flag);
        } else if (value instanceof LocalDate date) {
            writeLong(DATE, date.toEpochDay(), out);
        } else if (value instanceof Duration time) {
            writeLong(TIME, time.toNanos(), out);
        } else if (value instanceof LocalDateTime wallClock) {
            writeInstant(TIMESTAMP, wallClock.toInstant(ZoneOffset.UTC), out);
        } else {
            writeInstant(TIMESTAMP_TZ, (Instant) value, out);
        }
    }

    private static void writeDecimal(BigDecimal value, DataOutput out) throws IOException {
        BigDecimal shortest = value.stripTrailingZeros();
        if (shortest.scale() <= 0 && shortest.toBigInteger().bitLength() < Long.SIZE) {
            writeLong(WHOLE, shortest.longValue(), out);
        } else {
            out.writeByte(DECIMAL);
            out.writeInt(shortest.scale());
            ValueCodec.writeBytes(shortest.unscaledValue().toByteArray(), out);
        }
    }

    private static void writeInstant(int tag, Instant instant, DataOutput out) throws IOException {
        writeLong(tag, instant.getEpochSecond(), out);
        out.writeInt(instant.getNano());
    }

    private static void writeLong(int tag, long value, DataOutput out) throws IOException {
        out.writeByte(tag);
        out.writeLong(value);
    }
}

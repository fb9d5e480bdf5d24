package rhumb.connector.postgres.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rhumb.connector.postgres.schema.PostgresColumn;
import rhumb.connector.postgres.schema.PostgresType.Kind;

/**
 * Decodes the rows of COPY's binary format to the values that {@link Converter} makes of their text. It spares the server
 * printing numbers, times and shapes, and the job parsing them.
 */
public final class BinaryRowDecoder {
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** Their values depend on how the server prints them, or have no binary form here. */
    private static final Set<Kind> ONLY_AS_TEXT =
            EnumSet.of(Kind.MONEY, Kind.HSTORE, Kind.VECTOR, Kind.ARRAY, Kind.OTHER);

    private static final long DAY_OF_2000 = 10_957;
    private static final long SECOND_OF_2000 = DAY_OF_2000 * 86_400;
    private static final int MICROS = 1_000_000;

    private static final int NUMERIC_BASE = 10_000;
    private static final int NUMERIC_NEGATIVE = 0x4000;
    private static final int NUMERIC_NAN = 0xC000;
    private static final int NUMERIC_INFINITY = 0xD000;
    private static final int NUMERIC_DIGITS_OF_A_LONG = 4;

    private final Kind[] kinds;
    private final boolean[] decimal;

    public BinaryRowDecoder(List<PostgresColumn> columns) {
        kinds = columns.stream().map(column -> column.type().kind()).toArray(Kind[]::new);
        decimal = new boolean[kinds.length];
        for (int i = 0; i < kinds.length; i++) {
            decimal[i] = columns.get(i).type().decimal().isPresent();
        }
    }

    public static boolean reads(List<PostgresColumn> columns) {
        return columns.stream()
                .noneMatch(column -> ONLY_AS_TEXT.contains(column.type().kind()));
    }

    public @Nullable Object[] read(byte[] tuple) {
        @Nullable Object[] row = new Object[kinds.length];
        int at = Short.BYTES;
        for (int i = 0; i < row.length; i++) {
            int length = (int) INT.get(tuple, at);
            at += Integer.BYTES;
            if (length >= 0) {
                row[i] = value(i, tuple, at, length);
                at += length;
            }
        }
        return row;
    }

    private Object value(int column, byte[] bytes, int at, int length) {
        return switch (kinds[column]) {
            case BOOLEAN -> bytes[at] != 0;
            case SMALLINT -> (short) SHORT.get(bytes, at);
            case INTEGER -> (int) INT.get(bytes, at);
            case BIGINT -> (long) LONG.get(bytes, at);
            case OID -> Integer.toUnsignedLong((int) INT.get(bytes, at));
            case REAL -> Float.intBitsToFloat((int) INT.get(bytes, at));
            case DOUBLE -> Double.longBitsToDouble((long) LONG.get(bytes, at));
            case NUMERIC -> numeric(bytes, at, decimal[column]);
            case DATE -> date((int) INT.get(bytes, at));
            case TIME -> Duration.ofNanos((long) LONG.get(bytes, at) * 1000);
            case TIMESTAMP, TIMESTAMPTZ -> timestamp((long) LONG.get(bytes, at), kinds[column]);
            case BYTEA -> Arrays.copyOfRange(bytes, at, at + length);
            case UUID -> new UUID((long) LONG.get(bytes, at), (long) LONG.get(bytes, at + Long.BYTES)).toString();
            case TEXT, CITEXT, ENUM, JSON -> new String(bytes, at, length, UTF_8);
            // After the format's version.
            case JSONB -> new String(bytes, at + 1, length - 1, UTF_8);
            case GEOMETRY, GEOGRAPHY -> GeometryConverter.ofEwkb(bytes, at, length);
            case MONEY, HSTORE, VECTOR, ARRAY, OTHER ->
                throw new IllegalArgumentException(kinds[column] + " is read as text");
        };
    }

    private static Object date(int day) {
        if (day == Integer.MAX_VALUE || day == Integer.MIN_VALUE) {
            return (day < 0 ? NonFinite.NEGATIVE_INFINITY : NonFinite.INFINITY).placeholder;
        }
        return LocalDate.ofEpochDay(DAY_OF_2000 + day);
    }

    private static Object timestamp(long micros, Kind kind) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            return (micros < 0 ? NonFinite.NEGATIVE_INFINITY : NonFinite.INFINITY).placeholder;
        }
        long second = SECOND_OF_2000 + Math.floorDiv(micros, MICROS);
        int nanos = Math.floorMod(micros, MICROS) * 1000;
        return kind == Kind.TIMESTAMP
                ? LocalDateTime.ofEpochSecond(second, nanos, ZoneOffset.UTC)
                : Instant.ofEpochSecond(second, nanos);
    }

    /** A count of digits of base 10,000, the first one's power, a sign, the decimal places to show, and the digits. */
    private static Object numeric(byte[] bytes, int at, boolean decimal) {
        int digits = unsignedShort(bytes, at);
        int weight = (short) SHORT.get(bytes, at + 2);
        int sign = unsignedShort(bytes, at + 4);
        if (sign >= NUMERIC_NAN) {
            return decimal
                    ? NonFinite.NAN.placeholder
                    : sign == NUMERIC_NAN ? "NaN" : sign == NUMERIC_INFINITY ? "Infinity" : "-Infinity";
        }
        int scale = 4 * (digits - 1 - weight);
        long small = 0;
        for (int i = 0; i < Math.min(digits, NUMERIC_DIGITS_OF_A_LONG); i++) {
            small = small * NUMERIC_BASE + unsignedShort(bytes, at + 8 + 2 * i);
        }
        BigDecimal size = BigDecimal.valueOf(small, scale);
        if (digits > NUMERIC_DIGITS_OF_A_LONG) {
            BigInteger large = BigInteger.valueOf(small);
            for (int i = NUMERIC_DIGITS_OF_A_LONG; i < digits; i++) {
                large = large.multiply(BigInteger.valueOf(NUMERIC_BASE))
                        .add(BigInteger.valueOf(unsignedShort(bytes, at + 8 + 2 * i)));
            }
            size = new BigDecimal(large, scale);
        }
        BigDecimal number = (sign == NUMERIC_NEGATIVE ? size.negate() : size).setScale(unsignedShort(bytes, at + 6));
        return decimal ? number : number.toPlainString();
    }

    private static int unsignedShort(byte[] bytes, int at) {
        return (short) SHORT.get(bytes, at) & 0xFFFF;
    }
}

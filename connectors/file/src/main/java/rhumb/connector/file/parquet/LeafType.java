package rhumb.connector.file.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;

/** The Rhumb column that a Parquet column stands for, and how its stored values become that column's. */
record LeafType(Column column, Function<ValuesReader, Object> decoder) {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;

    /** A column of WKB. */
    static LeafType spatial(Column column) {
        long srid = column.srid().orElse(0);
        return binary(column, (bytes, offset, length) -> new Geometry(srid, bytes, offset, length));
    }

    /** Any other. An annotation that Rhumb has no type for leaves the stored type. */
    static LeafType of(SchemaElement element) {
        String name = element.name;
        LogicalType logical = element.isSetLogicalType() ? element.logicalType : new LogicalType();
        if (logical.isSetDECIMAL()) {
            return decimal(element, logical.getDECIMAL().precision, logical.getDECIMAL().scale);
        } else if (element.converted_type == ConvertedType.DECIMAL) {
            return decimal(element, element.precision, element.scale);
        } else if (logical.isSetUNKNOWN()) {
            return of(name, BasicType.NULL, in -> {
                throw new IllegalArgumentException("a column of nulls holds a value");
            });
        }
        return switch (element.type) {
            case BOOLEAN -> of(name, BasicType.BOOLEAN, ValuesReader::readBoolean);
            case FLOAT -> of(name, BasicType.FLOAT, ValuesReader::readFloat);
            case DOUBLE -> of(name, BasicType.DOUBLE, ValuesReader::readDouble);
            case INT32 -> int32(element, logical);
            case INT64 -> int64(element, logical);
            // Spark writes these, to the microsecond, and would not read them again as nanoseconds.
            case INT96 -> binary(Column.of(name, BasicType.TIMESTAMP_TZ), LeafType::int96);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes(element, logical);
        };
    }

    static boolean isUnsigned(SchemaElement element) {
        IntType whole = whole(element);
        return whole != null && !whole.isSigned;
    }

    private static @Nullable IntType whole(SchemaElement element) {
        if (element.isSetLogicalType() && element.logicalType.isSetINTEGER()) {
            return element.logicalType.getINTEGER();
        }
        String name = String.valueOf(element.converted_type);
        return name.contains("INT_")
                ? new IntType(Byte.parseByte(name.substring(name.indexOf('_') + 1)), name.startsWith("INT"))
                : null;
    }

    private static LeafType int32(SchemaElement element, LogicalType logical) {
        String name = element.name;
        if (logical.isSetDATE() || element.converted_type == ConvertedType.DATE) {
            return of(name, BasicType.DATE, in -> LocalDate.ofEpochDay(in.readInteger()));
        } else if (logical.isSetTIME() || element.converted_type == ConvertedType.TIME_MILLIS) {
            return new LeafType(timed(name, BasicType.TIME, 3), in -> Duration.ofMillis(in.readInteger()));
        }
        IntType whole = whole(element);
        return switch (whole == null ? 32 : whole.bitWidth * (whole.isSigned ? 1 : 2)) {
            case 8 -> of(name, BasicType.TINYINT, in -> (byte) in.readInteger());
            case 16 -> of(name, BasicType.SMALLINT, in -> (short) in.readInteger());
            case 64 -> of(name, BasicType.BIGINT, in -> Integer.toUnsignedLong(in.readInteger()));
            default -> of(name, BasicType.INT, ValuesReader::readInteger);
        };
    }

    private static LeafType int64(SchemaElement element, LogicalType logical) {
        String name = element.name;
        ConvertedType converted = element.converted_type;
        if (logical.isSetTIMESTAMP()) {
            TimestampType stamp = logical.getTIMESTAMP();
            return timestamp(
                    name, digits(stamp.unit), stamp.isAdjustedToUTC ? BasicType.TIMESTAMP_TZ : BasicType.TIMESTAMP);
        } else if (converted == ConvertedType.TIMESTAMP_MILLIS || converted == ConvertedType.TIMESTAMP_MICROS) {
            return timestamp(name, converted == ConvertedType.TIMESTAMP_MILLIS ? 3 : 6, BasicType.TIMESTAMP_TZ);
        } else if (logical.isSetTIME() || converted == ConvertedType.TIME_MICROS) {
            int digits = logical.isSetTIME() ? digits(logical.getTIME().unit) : 6;
            ChronoUnit unit = digits == 9 ? ChronoUnit.NANOS : ChronoUnit.MICROS;
            return new LeafType(timed(name, BasicType.TIME, digits), in -> Duration.of(in.readLong(), unit));
        } else if (isUnsigned(element)) {
            return of(name, new DecimalType(20, 0), in -> new BigDecimal(Long.toUnsignedString(in.readLong())));
        }
        return of(name, BasicType.BIGINT, ValuesReader::readLong);
    }

    private static int digits(TimeUnit unit) {
        return unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : 9;
    }

    private static LeafType timestamp(String name, int digits, BasicType type) {
        long perSecond = (long) Math.pow(10, digits);
        int nanosEach = (int) (1_000_000_000 / perSecond);
        LongFunction<Object> value = type == BasicType.TIMESTAMP
                ? count -> LocalDateTime.ofEpochSecond(
                        Math.floorDiv(count, perSecond),
                        (int) Math.floorMod(count, perSecond) * nanosEach,
                        ZoneOffset.UTC)
                : count -> Instant.ofEpochSecond(count / perSecond, count % perSecond * nanosEach);
        return new LeafType(timed(name, type, digits), in -> value.apply(in.readLong()));
    }

    private static LeafType bytes(SchemaElement element, LogicalType logical) {
        Column text = Column.of(element.name, BasicType.STRING);
        ConvertedType converted = element.converted_type;
        if (logical.isSetJSON() || converted == ConvertedType.JSON) {
            return binary(text.withOption(Column.JSON, true), LeafType::text);
        } else if (logical.isSetSTRING()
                || logical.isSetENUM()
                || converted == ConvertedType.UTF8
                || converted == ConvertedType.ENUM) {
            return binary(text, LeafType::text);
        } else if (logical.isSetUUID()) {
            return binary(text, (bytes, offset, length) -> {
                ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
                return new UUID(in.getLong(), in.getLong()).toString();
            });
        } else if (logical.isSetFLOAT16()) {
            return binary(
                    Column.of(element.name, BasicType.FLOAT),
                    (bytes, offset, length) -> half(bytes[offset + 1] << 8 | (bytes[offset] & 0xFF)));
        }
        return binary(
                Column.of(element.name, BasicType.BYTES),
                (bytes, offset, length) -> Arrays.copyOfRange(bytes, offset, offset + length));
    }

    private static LeafType decimal(SchemaElement element, int precision, int scale) {
        Column column = Column.of(element.name, new DecimalType(precision, scale));
        if (element.type == Type.INT32) {
            return new LeafType(column, in -> BigDecimal.valueOf(in.readInteger(), scale));
        } else if (element.type == Type.INT64) {
            return new LeafType(column, in -> BigDecimal.valueOf(in.readLong(), scale));
        }
        return binary(column, (bytes, offset, length) -> new BigDecimal(new BigInteger(bytes, offset, length), scale));
    }

    private static String text(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, UTF_8);
        try {
            return text.indexOf(0xFFFD) < 0
                    ? text
                    : UTF_8.newDecoder()
                            .decode(ByteBuffer.wrap(bytes, offset, length))
                            .toString();
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("a string is not UTF-8", e);
        }
    }

    private static Instant int96(byte[] bytes, int offset, int length) {
        ByteBuffer in = ByteBuffer.wrap(bytes, offset, length).order(ByteOrder.LITTLE_ENDIAN);
        long nanosOfDay = in.getLong();
        return Instant.ofEpochSecond((in.getInt() - JULIAN_DAY_OF_1970) * 86_400, nanosOfDay);
    }

    private static float half(int bits) {
        int exponent = bits >> 10 & 0x1F;
        int fraction = bits & 0x3FF;
        float size = exponent == 0x1F
                ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
                : Math.scalb((float) (exponent == 0 ? fraction : fraction | 0x400), Math.max(exponent, 1) - 25);
        return bits < 0 ? -size : size;
    }

    private static Column timed(String name, DataType type, int digits) {
        return new Column(name, type, true, null, digits, null, null, Map.of());
    }

    private static LeafType of(String name, DataType type, Function<ValuesReader, Object> decoder) {
        return new LeafType(Column.of(name, type), decoder);
    }

    private static LeafType binary(Column column, PlainValues.FromBytes maker) {
        return new LeafType(column, in -> PlainValues.nextBytes(in, maker));
    }
}

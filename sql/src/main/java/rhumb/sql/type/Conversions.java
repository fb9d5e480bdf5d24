package rhumb.sql.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.geometry.Wkb;
import rhumb.core.json.JsonValues;
import rhumb.core.json.TextValues;
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.MapType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.spi.schema.Conversion;
import rhumb.spi.schema.Fit;

/** What each cast does to a value. A value that would lose something gets an {@link RefusedValueException}. */
public final class Conversions {
    private static final UnaryOperator<Object> UNCHANGED = UnaryOperator.identity();

    private Conversions() {}

    /** For values that are not null, and for types between which there is a cast. For one thread at a time. */
    public static UnaryOperator<Object> between(ValueType from, ValueType to) {
        if (from.equals(to) || from.isLaidOutLike(to) || from.is(SqlType.NULL)) {
            return UNCHANGED;
        } else if (to.isSpatial()) {
            return toShape(from, to);
        } else if (from.isSpatial()) {
            return value -> ((Geometry) value).wkb();
        } else if (to.is(SqlType.STRING)) {
            return to.json() ? toJson(from) : toText(from);
        } else if (from.is(SqlType.STRING)) {
            return value -> fromText((String) value, to);
        } else if (to.is(SqlType.BOOLEAN)) {
            return value -> flag(((Number) value).longValue());
        } else if (from.is(SqlType.BOOLEAN)) {
            return value -> Numbers.exactly((Boolean) value ? 1 : 0, to);
        } else if (to.isNumber()) {
            return Numbers.conversion(from, to);
        } else if (from.is(SqlType.BIGINT)) {
            return value -> Moments.as(Moments.ofEpochMilli((Long) value), to);
        } else if (to.isTemporal()) {
            return value -> Moments.as(Moments.wallClock(value), to);
        }
        return nested(from.dataType(), to.dataType());
    }

    /** Whether the conversion gives back every value as it is. */
    public static boolean changesNothing(UnaryOperator<Object> conversion) {
        return conversion.equals(UNCHANGED);
    }

    private static UnaryOperator<Object> toShape(ValueType from, ValueType to) {
        Long declared = to.srid();
        if (from.is(SqlType.BYTES)) {
            long srid = declared != null ? declared : to.is(SqlType.GEOGRAPHY) ? SpatialReferences.WGS84 : 0;
            return value -> {
                Wkb.check((byte[]) value);
                return new Geometry(srid, (byte[]) value);
            };
        } else if (declared == null || declared.equals(from.srid())) {
            return UNCHANGED;
        }
        long srid = declared;
        return value -> {
            long found = ((Geometry) value).srid();
            if (found != srid) {
                throw new RefusedValueException("a value with SRID " + found + " is not a " + to
                        + ".\n  ST_Transform converts its coordinates, and ST_SetSRID only changes its label.");
            }
            return value;
        };
    }

    private static UnaryOperator<Object> toText(ValueType from) {
        return switch (from.sqlType()) {
            case STRING -> UNCHANGED;
            case BYTES -> value -> utf8((byte[]) value);
            case DECIMAL -> value -> ((BigDecimal) value).toPlainString();
            default -> JsonValues.textOf(from.dataType())::apply;
        };
    }

    /** A text is JSON already, and is only checked. */
    private static UnaryOperator<Object> toJson(ValueType from) {
        boolean text = from.is(SqlType.STRING);
        Function<Object, String> json =
                JsonValues.jsonOf(text ? JsonValues.embedded() : JsonValues.writerOf(from.dataType()));
        return value -> {
            String written = json.apply(value);
            return text ? value : written;
        };
    }

    private static String utf8(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new RefusedValueException(
                    Values.describe(bytes) + " is not UTF-8. RAWTOHEX and TO_BASE64 make text of any bytes.", e);
        }
    }

    private static Object fromText(String value, ValueType to) {
        if (to.is(SqlType.BYTES)) {
            return value.getBytes(UTF_8);
        }
        String text = value.strip();
        if (to.is(SqlType.BOOLEAN) && (text.equals("0") || text.equals("1"))) {
            return text.equals("1");
        }
        return to.hasDate() ? Moments.parse(text, to) : TextValues.read(text, to.dataType());
    }

    private static boolean flag(long number) {
        if (number != 0 && number != 1) {
            throw new RefusedValueException(number + " is not a BOOLEAN, which is 0 or 1.");
        }
        return number == 1;
    }

    private static UnaryOperator<Object> nested(DataType from, DataType to) {
        Conversion whole = from instanceof MapType map
                ? Conversion.ofMap(part(map.key(), map.key()), part(map.value(), ((MapType) to).value()))
                : Conversion.ofArray(part(((ArrayType) from).element(), ((ArrayType) to).element()));
        return value -> requireNonNull(whole.apply(value));
    }

    private static Conversion part(DataType from, DataType to) {
        return Conversion.of(Fit.NARROWER, between(ValueType.of(from), ValueType.of(to)));
    }
}

package rhumb.sql.function;

import static rhumb.sql.type.ValueType.BIGINT;
import static rhumb.sql.type.ValueType.BYTES;
import static rhumb.sql.type.ValueType.STRING;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.MurmurHash3;
import rhumb.core.event.Values;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.Coercion;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.CastRule;
import rhumb.sql.type.ValueType;

/** Encodings and hashes. They take bytes, or a text as its UTF-8. */
final class ByteFunctions {
    private static final int DIGITS_PER_CHAR = 4;

    private ByteFunctions() {}

    static void addTo(FunctionTable table) {
        table.add("OCTET_LENGTH(bytes)", ofBytes(BIGINT, bytes -> (long) bytes.length));
        table.add("BIT_LENGTH(bytes)", ofBytes(BIGINT, bytes -> 8L * bytes.length));
        table.add("HEX(bytes)", ofBytes(STRING, HexFormat.of().withUpperCase()::formatHex));
        table.add("UNHEX(text)", decoding(BYTES, "pairs of hexadecimal digits", HexFormat.of()::parseHex));
        table.add("RAWTOHEX(bytes)", call -> call.strict(STRING, call.textOrBytes(0), ByteFunctions::toHex));
        table.add("HEXTORAW(text)", decoding(STRING, "groups of four hexadecimal digits", ByteFunctions::fromUnits));
        table.add("TO_BASE64(bytes)", ofBytes(STRING, Base64.getEncoder()::encodeToString));
        table.add(
                "FROM_BASE64(text)",
                decoding(BYTES, "Base64", text -> Base64.getDecoder().decode(text.replaceAll("\\s", ""))));
        table.add("MD5(bytes)", ofBytes(STRING, DigestUtils::md5Hex));
        table.add("SHA256(bytes)", ofBytes(STRING, DigestUtils::sha256Hex));
        table.add("MURMUR64(bytes)", ofBytes(BIGINT, bytes -> MurmurHash3.hash128x64(bytes)[0]));
    }

    private static Function<Call, Typed> ofBytes(ValueType result, Call.Unary<byte[]> body) {
        return call -> call.strict(result, asBytes(call), body);
    }

    private static Function<Call, Typed> decoding(ValueType result, String form, Call.Unary<String> decode) {
        return Call.ofText(result, text -> {
            try {
                return decode.apply(text);
            } catch (IllegalArgumentException e) {
                throw new RefusedValueException(Values.describe(text) + " is not " + form + ".", e);
            }
        });
    }

    /** Bytes as they are, or the UTF-8 of a text. */
    private static Typed asBytes(Call call) {
        Typed value = call.argument(0, type -> type.is(SqlType.STRING) || type.is(SqlType.BYTES), "a text or bytes");
        return Coercion.to(BYTES, value, CastRule.EXPLICIT, call.spanOf(0));
    }

    /** A text gives its UTF-16 units. */
    private static String toHex(Object value) {
        if (value instanceof String text) {
            return text.chars()
                    .mapToObj(unit -> HexFormat.of().toHexDigits((char) unit))
                    .collect(Collectors.joining());
        }
        return HexFormat.of().formatHex((byte[]) value);
    }

    private static String fromUnits(String digits) {
        if (digits.length() % DIGITS_PER_CHAR != 0) {
            throw new IllegalArgumentException();
        }
        return ByteBuffer.wrap(HexFormat.of().parseHex(digits)).asCharBuffer().toString();
    }
}

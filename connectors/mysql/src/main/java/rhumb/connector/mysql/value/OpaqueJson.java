package rhumb.connector.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.MysqlType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;

/** The SQL values that binary JSON holds under their own type, as SELECT prints them. */
final class OpaqueJson {
    private static final int MAX_DIGITS = 81;
    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});

    private OpaqueJson() {}

    static void write(int sqlType, byte[] bytes, int offset, int length, JsonText text) {
        switch (sqlType) {
            case MysqlType.FIELD_TYPE_VAR_STRING -> text.putQuoted(bytes, offset, length);
            case MysqlType.FIELD_TYPE_NEWDECIMAL ->
                text.put(decimal(bytes, offset, length).toPlainString());
            case MysqlType.FIELD_TYPE_DATE,
                    MysqlType.FIELD_TYPE_TIME,
                    MysqlType.FIELD_TYPE_DATETIME,
                    MysqlType.FIELD_TYPE_TIMESTAMP -> {
                if (length != Long.BYTES) {
                    throw BinaryJson.damaged("a date or time of " + length + " bytes");
                }
                text.put('"' + temporal(sqlType, Bytes.littleEndian(bytes, offset, Long.BYTES)) + '"');
            }
            default -> {
                byte[] spelled = ("base64:type" + sqlType + ":"
                                + BASE64.encodeToString(Arrays.copyOfRange(bytes, offset, offset + length)))
                        .getBytes(UTF_8);
                text.putQuoted(spelled, 0, spelled.length);
            }
        }
    }

    private static BigDecimal decimal(byte[] bytes, int offset, int length) {
        int precision = length < 2 ? 0 : bytes[offset];
        int scale = length < 2 ? 0 : bytes[offset + 1];
        if (precision < 1
                || precision > MAX_DIGITS
                || scale < 0
                || scale > precision
                || DecimalConverter.storedSize(precision, scale) != length - 2) {
            throw BinaryJson.damaged("a decimal whose size does not fit its digits");
        }
        return new DecimalConverter(precision, scale).fromBinlog(bytes, offset + 2, length - 2);
    }

    /** The fields of a stored DATETIME or TIME, above 24 bits of microseconds. */
    private static String temporal(int sqlType, long signed) {
        long packed = Math.abs(signed);
        long clock = packed >>> 24;
        String rest =
                ":" + padded((clock >> 6) & 63, 2) + ":" + padded(clock & 63, 2) + "." + padded(packed & 0xFF_FFFF, 6);
        if (sqlType == MysqlType.FIELD_TYPE_TIME) {
            return (signed < 0 ? "-" : "") + padded((clock >> 12) & 1023, 2) + rest;
        }
        long months = clock >> 22;
        String date = padded(months / 13, 4) + "-" + padded(months % 13, 2) + "-" + padded((clock >> 17) & 31, 2);
        return sqlType == MysqlType.FIELD_TYPE_DATE ? date : date + " " + padded((clock >> 12) & 31, 2) + rest;
    }

    private static String padded(long value, int width) {
        String digits = Long.toString(value);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}

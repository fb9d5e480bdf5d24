package rhumb.connector.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.HexFormat;

/** A reusable buffer that spells JSON's scalars as MySQL does. */
final class JsonText {
    /** MySQL cannot send a longer value either. */
    static final int MAX_BYTES = 1 << 30;

    private static final int KEPT_BYTES = 1 << 16;
    /** Up to this many places on either side of the point, a double has no exponent. */
    private static final int PLAIN_PLACES = 15;

    private byte[] buffer = new byte[256];
    private int size;

    void clear() {
        size = 0;
    }

    String take() {
        String text = new String(buffer, 0, size, UTF_8);
        if (buffer.length > KEPT_BYTES) {
            buffer = new byte[KEPT_BYTES];
        }
        return text;
    }

    void put(char ascii) {
        reserve(1);
        buffer[size++] = (byte) ascii;
    }

    void put(String ascii) {
        reserve(ascii.length());
        for (int i = 0; i < ascii.length(); i++) {
            buffer[size++] = (byte) ascii.charAt(i);
        }
    }

    void putLong(long value) {
        reserve(20);
        size = NumberOutput.outputLong(value, buffer, size);
    }

    void putQuoted(byte[] bytes, int offset, int length) {
        put('"');
        int plainFrom = offset;
        int end = offset + length;
        for (int i = offset; i < end; i++) {
            byte next = bytes[i];
            if ((next >= 0 && next < ' ') || next == '"' || next == '\\') {
                putRaw(bytes, plainFrom, i);
                put(escape(next));
                plainFrom = i + 1;
            }
        }
        putRaw(bytes, plainFrom, end);
        put('"');
    }

    private static String escape(byte character) {
        return switch (character) {
            case '"' -> "\\\"";
            case '\\' -> "\\\\";
            case '\b' -> "\\b";
            case '\f' -> "\\f";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u00" + HexFormat.of().toHexDigits(character);
        };
    }

    void putDouble(double value) {
        String shortest = NumberOutput.toString(value, true);
        if (shortest.indexOf('E') < 0) {
            put(shortest);
            return;
        }
        BigDecimal decimal = new BigDecimal(shortest).stripTrailingZeros();
        if (decimal.precision() == 2) {
            // Java's form has at least two digits, also for the tiniest numbers, where one is enough.
            BigDecimal rounded = decimal.round(new MathContext(1));
            decimal = rounded.doubleValue() == value ? rounded : decimal;
        }
        int point = decimal.precision() - decimal.scale();
        if (point > -PLAIN_PLACES && (point <= PLAIN_PLACES || decimal.scale() > 0)) {
            put(decimal.toPlainString());
            put(decimal.scale() > 0 ? "" : ".0");
        } else {
            put(decimal.scaleByPowerOfTen(1 - point).toPlainString());
            put('e');
            putLong(point - 1L);
        }
    }

    private void putRaw(byte[] bytes, int from, int to) {
        reserve(to - from);
        System.arraycopy(bytes, from, buffer, size, to - from);
        size += to - from;
    }

    private void reserve(int more) {
        if (more > buffer.length - size) {
            long needed = (long) size + more;
            if (needed > MAX_BYTES) {
                throw new BadValueException("holds JSON whose text is longer than 1 GiB.");
            }
            buffer = Arrays.copyOf(buffer, (int) Math.min(MAX_BYTES, Math.max(needed + 64, 2L * buffer.length)));
        }
    }
}

package rhumb.connector.mysql.value;

import com.mysql.cj.MysqlType;

/**
 * Turns MySQL's binary JSON into the text that SELECT gives. Every offset and length is checked against the value
 * that holds it, and no byte is read twice, so time and memory are proportional to the input whatever it claims.
 */
final class BinaryJson implements TextConverter {
    /** MySQL's own limit. */
    static final int MAX_DEPTH = 100;

    private static final int SMALL_OBJECT = 0;
    private static final int LARGE_OBJECT = 1;
    private static final int SMALL_ARRAY = 2;
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;
    private static final byte[] NOTHING = {};

    private final JsonText text = new JsonText();
    private byte[] bytes = NOTHING;
    /** Bytes not yet accounted for. Offsets that share a target would otherwise multiply the output. */
    private long unspent;

    @Override
    public String fromBinlog(byte[] source, int offset, int length) {
        if (length == 0) {
            // What a NOT NULL column holds in rows that were there before it.
            return "null";
        }
        bytes = source;
        unspent = length;
        text.clear();
        try {
            value(source[offset], offset + 1, offset + length, 0);
            return text.take();
        } finally {
            bytes = NOTHING;
        }
    }

    static BadValueException damaged(String detail) {
        return new BadValueException("holds damaged JSON: " + detail + ".");
    }

    private void value(int type, int at, int end, int depth) {
        switch (type) {
            case SMALL_OBJECT, LARGE_OBJECT, SMALL_ARRAY, LARGE_ARRAY -> container(type, at, end, depth + 1);
            case LITERAL -> literal(unsigned(at, 1, end));
            case INT16 -> text.putLong(signed(at, 2, end));
            case UINT16 -> text.putLong(unsigned(at, 2, end));
            case INT32 -> text.putLong(signed(at, 4, end));
            case UINT32 -> text.putLong(unsigned(at, 4, end));
            case INT64 -> text.putLong(unsigned(at, 8, end));
            case UINT64 -> text.put(Long.toUnsignedString(unsigned(at, 8, end)));
            case DOUBLE -> number(Double.longBitsToDouble(unsigned(at, 8, end)));
            case STRING -> sized(MysqlType.FIELD_TYPE_VAR_STRING, at, end);
            case OPAQUE -> sized((int) unsigned(at, 1, end), at + 1, end);
            default -> throw damaged("a value of the unknown type " + (type & 0xFF));
        }
    }

    /** A count, a size, the keys' entries and the values' entries, whose offsets count from {@code start}. */
    private void container(int type, int start, int outerEnd, int depth) {
        if (depth > MAX_DEPTH) {
            throw damaged("it nests more than " + MAX_DEPTH + " deep");
        }
        boolean object = type <= LARGE_OBJECT;
        int width = type == LARGE_OBJECT || type == LARGE_ARRAY ? 4 : 2;
        long count = unsigned(start, width, outerEnd);
        int end = within(start, unsigned(start + width, width, outerEnd), outerEnd);
        int keyEntry = start + 2 * width;
        int valueEntry = within(keyEntry, object ? count * (width + 2) : 0, end);
        spend(within(valueEntry, count * (width + 1), end) - start);
        text.put(object ? '{' : '[');
        for (int i = 0; i < count; i++, keyEntry += width + 2, valueEntry += width + 1) {
            if (i > 0) {
                text.put(", ");
            }
            if (object) {
                int key = within(start, Bytes.littleEndian(bytes, keyEntry, width), end);
                int length = within(key, Bytes.littleEndian(bytes, keyEntry + width, 2), end) - key;
                spend(length);
                text.putQuoted(bytes, key, length);
                text.put(": ");
            }
            int valueType = bytes[valueEntry];
            boolean inline = valueType >= LITERAL && valueType <= (width == 4 ? UINT32 : UINT16);
            int at = inline ? valueEntry + 1 : within(start, Bytes.littleEndian(bytes, valueEntry + 1, width), end);
            value(valueType, at, end, depth);
        }
        text.put(object ? '}' : ']');
    }

    private void literal(long code) {
        if (code > 2) {
            throw damaged("the unknown literal " + code);
        }
        text.put(code == 0 ? "null" : code == 1 ? "true" : "false");
    }

    private void number(double value) {
        if (!Double.isFinite(value)) {
            throw damaged("the number " + value);
        }
        text.putDouble(value);
    }

    /** A length, seven bits to a byte, and then that many bytes. */
    private void sized(int sqlType, int start, int end) {
        long length = 0;
        int at = start;
        long next;
        do {
            if (at - start == 5) {
                throw damaged("a length of more than five bytes");
            }
            next = unsigned(at, 1, end);
            length |= (next & 0x7F) << (7 * (at - start));
            at++;
        } while (next >= 0x80);
        spend(within(at, length, end) - at);
        OpaqueJson.write(sqlType, bytes, at, (int) length, text);
    }

    private long signed(int at, int size, int end) {
        within(at, size, end);
        return Bytes.signedLittleEndian(bytes, at, size);
    }

    private long unsigned(int at, int size, int end) {
        within(at, size, end);
        return Bytes.littleEndian(bytes, at, size);
    }

    private static int within(int start, long distance, int end) {
        if (distance > (long) end - start) {
            throw damaged("an offset or a length points outside its value");
        }
        return start + (int) distance;
    }

    private void spend(int size) {
        unspent -= size;
        if (unspent < 0) {
            throw damaged("its parts overlap");
        }
    }
}

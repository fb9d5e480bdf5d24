package rhumb.connector.mysql.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Numbers as MySQL's protocols lay them out. */
public final class Bytes {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    /** An unsigned number of up to 8 bytes. */
    public static long littleEndian(byte[] bytes, int offset, int length) {
        if (length == 8) {
            return (long) LONG.get(bytes, offset);
        }
        if (length == 4) {
            return Integer.toUnsignedLong((int) INT.get(bytes, offset));
        }
        long value = 0;
        for (int i = length - 1; i >= 0; i--) {
            value = (value << 8) | (bytes[offset + i] & 0xFF);
        }
        return value;
    }

    static long signedLittleEndian(byte[] bytes, int offset, int length) {
        int unused = 64 - 8 * length;
        return (littleEndian(bytes, offset, length) << unused) >> unused;
    }

    static long bigEndian(byte[] bytes, int offset, int length) {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value = (value << 8) | (bytes[offset + i] & 0xFF);
        }
        return value;
    }

    /** How many bytes the length-encoded number that starts with this byte takes. */
    static int packedSize(byte first) {
        return switch (first & 0xFF) {
            case 252 -> 3;
            case 253 -> 4;
            case 254 -> 9;
            default -> 1;
        };
    }

    static long packed(byte[] bytes, int offset) {
        int size = packedSize(bytes[offset]);
        return size == 1 ? bytes[offset] & 0xFF : littleEndian(bytes, offset + 1, size - 1);
    }

    /** The number that ASCII digits spell. One of 64 unsigned bits wraps around, and so keeps its bits. */
    static long digits(byte[] bytes, int from, int to) {
        long value = 0;
        for (int i = from; i < to; i++) {
            value = value * 10 + (bytes[i] - '0');
        }
        return value;
    }

    static int twoDigits(byte[] bytes, int offset) {
        return (bytes[offset] - '0') * 10 + (bytes[offset + 1] - '0');
    }

    static boolean bit(byte[] bytes, int bitmap, int index) {
        return (bytes[bitmap + (index >> 3)] & (1 << (index & 7))) != 0;
    }
}

package rhumb.connector.file.parquet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.parquet.column.values.ValuesReader;

/** The PLAIN encoding, read in place. Dictionaries and statistics have it too. */
final class PlainValues extends ValuesReader {
    static final int LENGTH_BEFORE_EACH = -1;

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Makes a value from bytes that it must not keep. */
    interface FromBytes {
        Object of(byte[] buffer, int offset, int length);
    }

    private final byte[] bytes;
    private final int fixedLength;
    private int position;
    private int bit;

    PlainValues(byte[] bytes, int position, int fixedLength) {
        this.bytes = bytes;
        this.position = position;
        this.fixedLength = fixedLength;
    }

    /** The next value of any reader of bytes. A plain one's are not copied. */
    static Object nextBytes(ValuesReader values, FromBytes maker) {
        if (!(values instanceof PlainValues plain)) {
            byte[] copy = values.readBytes().getBytesUnsafe();
            return maker.of(copy, 0, copy.length);
        }
        int length = plain.fixedLength == LENGTH_BEFORE_EACH ? plain.readInteger() : plain.fixedLength;
        int start = Objects.checkFromIndexSize(plain.position, length, plain.bytes.length);
        plain.position += length;
        return maker.of(plain.bytes, start, length);
    }

    @Override
    public boolean readBoolean() {
        boolean value = (bytes[position + (bit >>> 3)] >> (bit & 7) & 1) != 0;
        bit++;
        return value;
    }

    @Override
    public int readInteger() {
        position += Integer.BYTES;
        return (int) INTS.get(bytes, position - Integer.BYTES);
    }

    @Override
    public long readLong() {
        position += Long.BYTES;
        return (long) LONGS.get(bytes, position - Long.BYTES);
    }

    @Override
    public float readFloat() {
        return Float.intBitsToFloat(readInteger());
    }

    @Override
    public double readDouble() {
        return Double.longBitsToDouble(readLong());
    }

    @Override
    public void skip() {
        throw new UnsupportedOperationException("every value is read");
    }
}

package rhumb.core.geometry;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.RefusedValueException;

/** Writes little-endian ISO WKB of any dimension, piece by piece. The caller keeps the pieces in WKB's order. */
public final class WkbBuilder {
    private ByteBuffer bytes = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);

    /** The type code of a kind with x and y alone. */
    public static int codeOf(GeometryKind kind) {
        return Wkb.KINDS.indexOf(kind) + 1;
    }

    /** Begins a shape. Returns the place of its type code, for {@link #set}. */
    public int header(int typeCode) {
        room(1).put((byte) 1);
        return count(typeCode);
    }

    /** Returns the count's place, for {@link #set}. */
    public int count(int count) {
        return room(Integer.BYTES).putInt(count).position() - Integer.BYTES;
    }

    /** Replaces a count or a type code that was not known when it was written. */
    public void set(int place, int value) {
        bytes.putInt(place, value);
    }

    public void ordinate(double value) {
        room(Double.BYTES).putDouble(value);
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes.array(), bytes.position());
    }

    private ByteBuffer room(int length) {
        if (bytes.position() + length > Wkb.MAX_BYTES) {
            throw new RefusedValueException("the shape would pass the limit of " + Wkb.MAX_BYTES + " bytes");
        } else if (bytes.remaining() < length) {
            bytes = ByteBuffer.allocate(2 * bytes.capacity())
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(bytes.flip());
        }
        return bytes;
    }
}

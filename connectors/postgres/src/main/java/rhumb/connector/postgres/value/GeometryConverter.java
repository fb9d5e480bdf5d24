package rhumb.connector.postgres.value;

import rhumb.cdc.value.Unreadable;
import rhumb.core.geometry.Ewkb;
import rhumb.core.type.RefusedValueException;

/** PostGIS's {@code geometry} and {@code geography}, which are printed as EWKB in hexadecimal. */
final class GeometryConverter implements Converter {
    /** Most shapes are small, and a large one's buffer is not worth keeping. */
    private final byte[] small = new byte[4096];

    @Override
    public Object read(byte[] text, int offset, int length) {
        int size = length / 2;
        return ofEwkb(Digits.hex(text, offset, size <= small.length ? small : new byte[size], size), 0, size);
    }

    static Object ofEwkb(byte[] bytes, int offset, int length) {
        try {
            return Ewkb.read(bytes, offset, length);
        } catch (RefusedValueException e) {
            return new Unreadable("cannot travel: " + e.getMessage() + ".");
        }
    }
}

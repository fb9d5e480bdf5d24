package rhumb.cdc.links;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Geometry;
import rhumb.spi.disk.Chains;

/** The hash of a key's values. Journals hold its results, so it is part of their format and never changes. */
final class KeyHash {
    private static final long ODD = 0x9E3779B97F4A7C15L;

    private KeyHash() {}

    static long seed(int table, int key) {
        return mix((long) table << Integer.SIZE | key);
    }

    static long plus(long hash, @Nullable Object value) {
        long own = of(value);
        // Rows mostly come in the order of their ids, which are therefore made neighbours.
        long group = mix(hash + (own >> Chains.NEIGHBOUR_BITS));
        return group ^ (own & ((1 << Chains.NEIGHBOUR_BITS) - 1));
    }

    private static long of(@Nullable Object value) {
        if (value instanceof Number number && !(value instanceof BigDecimal)) {
            return value instanceof Double || value instanceof Float
                    ? Double.doubleToLongBits(number.doubleValue() + 0.0)
                    : number.longValue();
        } else if (value instanceof Geometry geometry) {
            return of(geometry.wkb());
        }
        long hash = ODD;
        if (value instanceof byte[] bytes) {
            for (byte next : bytes) {
                hash = Long.rotateLeft(hash + next, 29) * ODD;
            }
        } else {
            String text = String.valueOf(value);
            for (int at = 0; at < text.length(); at++) {
                hash = Long.rotateLeft(hash + text.charAt(at), 29) * ODD;
            }
        }
        return hash;
    }

    private static long mix(long value) {
        long mixed = (value ^ (value >>> 32)) * ODD;
        mixed = (mixed ^ (mixed >>> 29)) * ODD;
        return mixed ^ (mixed >>> 32);
    }
}

package rhumb.core.geometry;

import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;

/** Positions along a Hilbert curve through a square. Places that are near on the curve are near on the plane. */
@Internal
public record HilbertCurve(double west, double south, double side) {
    private static final int BITS = 31;
    private static final int LAST_CELL = Integer.MAX_VALUE;

    /** Through the smallest square that holds the box. */
    public static HilbertCurve through(@Nullable Box box) {
        return box == null
                ? new HilbertCurve(0, 0, 1)
                : new HilbertCurve(box.xmin(), box.ymin(), Math.max(box.xmax() - box.xmin(), box.ymax() - box.ymin()));
    }

    /** NaN, which stands for no place, comes last. */
    public long position(double placeX, double placeY) {
        if (Double.isNaN(placeX)) {
            return Long.MAX_VALUE;
        }
        int x = (int) ((placeX - west) / side * LAST_CELL);
        int y = (int) ((placeY - south) / side * LAST_CELL);
        long position = 0;
        for (int bit = BITS - 1; bit >= 0; bit--) {
            int right = x >>> bit & 1;
            int up = y >>> bit & 1;
            position = position << 2 | ((3 * right) ^ up);
            // In the lower quadrants the curve is turned: the axes swap, and on the right they are mirrored too.
            int lower = up - 1;
            int change = ((x ^ y) ^ -right) & lower;
            x ^= change;
            y ^= change;
        }
        return position;
    }
}

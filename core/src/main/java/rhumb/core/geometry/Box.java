package rhumb.core.geometry;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;
import rhumb.core.type.RefusedValueException;

/** A closed box. One whose {@code xmin} is greater than its {@code xmax} crosses the antimeridian. */
public record Box(double xmin, double ymin, double xmax, double ymax) implements Serializable {
    /**
     * A box from a user's numbers. Null where one is NaN, or the bounds are infinities that enclose nothing, as some
     * writers store for an empty shape.
     *
     * @throws RefusedValueException where {@code ymin} is above {@code ymax}
     */
    @Internal
    public static @Nullable Box given(double xmin, double ymin, double xmax, double ymax) {
        if (ymin > ymax && Double.isFinite(ymin)) {
            throw new RefusedValueException("a box needs ymin <= ymax, and has " + ymin + " and " + ymax + ".");
        }
        return ymin <= ymax && !Double.isNaN(xmin) && !Double.isNaN(xmax) ? new Box(xmin, ymin, xmax, ymax) : null;
    }

    public boolean crossesAntimeridian() {
        return xmin > xmax;
    }

    /** Whether the boxes share a point. */
    public boolean intersects(Box other) {
        if (ymin > other.ymax || other.ymin > ymax) {
            return false;
        }
        if (crossesAntimeridian() && other.crossesAntimeridian()) {
            return true;
        }
        return (crossesAntimeridian() || other.crossesAntimeridian())
                ? xmin <= other.xmax || other.xmin <= xmax
                : xmin <= other.xmax && other.xmin <= xmax;
    }

    /** As {@link #intersects}, for the boxes of geographies, where longitudes 180 and -180 are one meridian. */
    public boolean intersectsOnGlobe(Box other) {
        return withBothSidesOfAntimeridian().intersects(other) && intersects(other.withBothSidesOfAntimeridian());
    }

    /** The same place on the globe. A box that ends on the antimeridian then holds it under both its longitudes. */
    public Box withBothSidesOfAntimeridian() {
        if (xmin == -180 && xmax < 180) {
            return new Box(180, ymin, xmax, ymax);
        }
        return xmax == 180 && xmin > -180 ? new Box(xmin, ymin, -180, ymax) : this;
    }
}

package rhumb.cdc.profile;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Extent;
import rhumb.core.geometry.SpatialReferences;
import rhumb.spi.profile.DatabaseProfile;

/** Counts the shapes of one column and SRID that do not lie on the globe, with x as the longitude or as the latitude. */
final class CoordinateTally {
    private static final int MOST_KEYS = 10;

    private final Extent extent = Extent.planar();
    private final Rows asGiven = new Rows();
    private final Rows swapped = new Rows();
    private long count;

    void add(Box box, List<String> key) {
        count++;
        extent.add(box);
        if (!SpatialReferences.isOnGlobe(box)) {
            asGiven.add(key);
        }
        if (!SpatialReferences.isOnGlobe(new Box(box.ymin(), box.xmin(), box.ymax(), box.xmax()))) {
            swapped.add(key);
        }
    }

    DatabaseProfile.Coordinates result() {
        return new DatabaseProfile.Coordinates(count, requireNonNull(extent.box()), asGiven.result(), swapped.result());
    }

    private static final class Rows {
        private final List<List<String>> keys = new ArrayList<>();
        private long count;

        void add(List<String> key) {
            if (count++ < MOST_KEYS) {
                keys.add(key);
            }
        }

        DatabaseProfile.Strays result() {
            return new DatabaseProfile.Strays(count, List.copyOf(keys));
        }
    }
}

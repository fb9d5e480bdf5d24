package rhumb.connector.file.csv;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.text.OddCells;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** Finds whether the pairs of coordinates in some files make a column of points, and in which system. */
final class PointSurvey {
    /** Whether the job names the two columns. */
    private final boolean asked;

    private final OddCells unreadable = new OddCells();
    private final OddCells offGlobe = new OddCells();
    private long points;

    PointSurvey(boolean asked) {
        this.asked = asked;
    }

    void add(PointColumns columns, List<@Nullable String> cells, CsvLayout layout, Supplier<String> place) {
        try {
            Shape.Point point = columns.read(cells, layout);
            points += point == null ? 0 : 1;
            if (point != null && !PointColumns.isOnGlobe(point)) {
                offGlobe.add(columns.texts(cells), place);
            }
        } catch (RefusedValueException e) {
            unreadable.add(columns.texts(cells), place);
        }
    }

    /** The SRID of the column, or none where there is to be none. It warns of each kind of row that gets no point. */
    OptionalLong conclude() {
        if (points == 0 && unreadable.count() > 0) {
            String reason = "no row has two numbers as its coordinates: " + unreadable.describe() + ".";
            if (asked) {
                throw new JobException(reason + "\n  Check longitude_column, latitude_column and decimal_separator.");
            }
            UserLog.warn("no geometry column is added, since " + reason);
            return OptionalLong.empty();
        }
        boolean degrees = offGlobe.count() == 0 || offGlobe.areSlipsAmong(points);
        String stray = offGlobe.describe() + ", which is no longitude and latitude.";
        if (!degrees && !asked) {
            UserLog.warn(
                    "no geometry column is added, since " + stray
                            + " If they are swapped or in another system, name them in a job's longitude_column and latitude_column.");
            return OptionalLong.empty();
        } else if (degrees && offGlobe.count() > 0) {
            UserLog.warn(stray + " Such a row's point is null.");
        } else if (!degrees && offGlobe.count() < points) {
            UserLog.warn("the points get SRID 0, since " + stray);
        }
        if (unreadable.count() > 0) {
            UserLog.warn(unreadable.describe() + ", which is not two numbers. Such a row's point is null.");
        }
        return OptionalLong.of(degrees ? SpatialReferences.WGS84 : 0);
    }
}

package rhumb.sql.spatial;

import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Positions;
import rhumb.core.geometry.Positions.Role;
import rhumb.core.geometry.Wkb;
import rhumb.core.type.RefusedValueException;

/** Reads WKB into JTS, whose own reader closes a ring or fills a line without telling. */
final class JtsReader {
    private JtsReader() {}

    /** Refuses a shape that is not {@linkplain #isSound sound}. */
    static org.locationtech.jts.geom.Geometry readSound(Geometry shape) {
        if (!isSound(shape)) {
            throw new RefusedValueException("the shape has an open ring, too few vertices or a coordinate that is no"
                    + " finite number. Mend it with ST_MakeValid");
        }
        return read(shape);
    }

    static boolean isValid(Geometry shape) {
        return isSound(shape) && read(shape).isValid();
    }

    /** For a shape of x and y. It drops each vertex that is no finite number, and the holes of a shell that has none left. */
    static org.locationtech.jts.geom.Geometry readMended(Geometry shape) {
        boolean[] noShell = {false};
        return read(ShapeCopy.with(shape, (positions, wkb) -> {
            boolean point = positions.role() == Role.POINT;
            int count = 0;
            for (int i = 0; i < positions.size() && !(positions.role() == Role.HOLE && noShell[0]); i++) {
                boolean finite = isFinite(positions, i);
                if (finite || point) {
                    wkb.ordinate(finite ? positions.x(i) : Double.NaN);
                    wkb.ordinate(finite ? positions.y(i) : Double.NaN);
                    count++;
                }
            }
            noShell[0] = positions.role() == Role.SHELL ? count == 0 : noShell[0];
            return count;
        }));
    }

    /** Whether JTS takes the shape as it is. */
    private static boolean isSound(Geometry shape) {
        boolean[] sound = {true};
        boolean[] noShell = {false};
        Wkb.walk(shape, positions -> {
            noShell[0] = positions.role() == Role.SHELL ? positions.isEmpty() : noShell[0];
            sound[0] &= positions.isEmpty() || (isSound(positions) && !(positions.role() == Role.HOLE && noShell[0]));
        });
        return sound[0];
    }

    private static boolean isSound(Positions positions) {
        int last = positions.size() - 1;
        for (int i = 0; i <= last; i++) {
            if (!isFinite(positions, i)) {
                return false;
            }
        }
        return switch (positions.role()) {
            case POINT -> true;
            case LINE -> last >= 1;
            case SHELL, HOLE -> last >= 3 && positions.x(0) == positions.x(last) && positions.y(0) == positions.y(last);
        };
    }

    private static boolean isFinite(Positions positions, int index) {
        return Double.isFinite(positions.x(index)) && Double.isFinite(positions.y(index));
    }

    private static org.locationtech.jts.geom.Geometry read(Geometry shape) {
        try {
            return new WKBReader().read(shape.wkb());
        } catch (ParseException e) {
            throw new RefusedValueException("the WKB cannot be read: " + e.getMessage(), e);
        }
    }
}

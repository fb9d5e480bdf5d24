package rhumb.sql.spatial;

import java.util.function.Consumer;
import org.locationtech.proj4j.BasicCoordinateTransform;
import org.locationtech.proj4j.Proj4jException;
import org.locationtech.proj4j.ProjCoordinate;
import org.locationtech.proj4j.proj.Projection;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.geometry.Wkb;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.UserLog;

/** Moves x and y from one system to another, and leaves Z and M as they are. For one thread at a time. */
final class Reprojection {
    private static final long WEB_MERCATOR = 3857;
    private static final double RADIUS = 6_378_137;

    /** A position must come back from its projection to within a centimetre. */
    private static final double ROUND_TRIP_METRES = 0.01;

    private final long from;
    private final long to;
    private final Consumer<ProjCoordinate> move;
    private final ProjCoordinate position = new ProjCoordinate();
    private boolean changesHeights;

    /** Refuses a pair that needs a datum grid, and warns of one that changes the datum without. */
    Reprojection(long from, long to) {
        this.from = from;
        this.to = to;
        if (from == to) {
            move = same -> {};
        } else if (from == WEB_MERCATOR && to == SpatialReferences.WGS84) {
            move = Reprojection::fromWebMercator;
        } else if (from == SpatialReferences.WGS84 && to == WEB_MERCATOR) {
            move = Reprojection::toWebMercator;
        } else {
            SystemDefinition source = SystemDefinition.of(from);
            SystemDefinition target = SystemDefinition.of(to);
            changesHeights = (source.parameters() + target.parameters()).contains("+vunits");
            move = unprojecting(source).andThen(shifting(source, target)).andThen(projecting(target));
        }
    }

    Geometry apply(Geometry shape) {
        byte[] moved = shape.wkb();
        int typeCode = Wkb.walk(shape, positions -> {
            for (int i = 0; i < positions.size() && !positions.isEmpty(); i++) {
                move(positions.x(i), positions.y(i));
                positions.setIn(moved, i, 0, position.x);
                positions.setIn(moved, i, 1, position.y);
            }
        });
        if (changesHeights && Wkb.hasZ(typeCode)) {
            throw new RefusedValueException("the shape has Z values, and heights are not converted from SRID " + from
                    + " to " + to + ". Drop them with ST_Force2D");
        }
        return new Geometry(to, moved);
    }

    private void move(double x, double y) {
        position.setValue(x, y);
        try {
            move.accept(position);
        } catch (Proj4jException | IllegalStateException e) {
            position.x = Double.NaN;
        }
        if (from != to && !Double.isFinite(position.x + position.y)) {
            throw new RefusedValueException("the position (" + x + " " + y + ") has no place in both SRID " + from
                    + " and SRID " + to + ". Check its SRID, and that x is the longitude or easting");
        }
    }

    private static void fromWebMercator(ProjCoordinate position) {
        double lon = Math.toDegrees(position.x / RADIUS);
        // The map's edge is usually written rounded, and must stay on its own side.
        position.x = Math.abs(lon) > 180 + 1e-7 ? Math.IEEEremainder(lon, 360) : Math.max(-180, Math.min(180, lon));
        position.y = Math.toDegrees(Math.atan(Math.sinh(position.y / RADIUS)));
    }

    private static void toWebMercator(ProjCoordinate position) {
        double slope = Math.tan(Math.toRadians(Math.abs(position.y)));
        boolean placed = Math.abs(position.x) <= 180 && Math.abs(position.y) < 90;
        position.x = placed ? Math.toRadians(position.x) * RADIUS : Double.NaN;
        position.y = Math.copySign(RADIUS * Math.log(slope + Math.sqrt(slope * slope + 1)), position.y);
    }

    private static Consumer<ProjCoordinate> shifting(SystemDefinition source, SystemDefinition target) {
        if (source.datum().equals(target.datum())) {
            return same -> {};
        }
        String change = "from SRID " + source.srid() + " to " + target.srid() + " the datum changes from "
                + source.datum() + " to " + target.datum();
        if (!source.reachesWgs84() || !target.reachesWgs84()) {
            throw new RefusedValueException(change + ", which needs a grid or a formula that Rhumb does not have."
                    + " Convert the shapes at their source");
        }
        UserLog.warn("ST_Transform: " + change + ". No datum grid is used, so positions may be off by some metres.");
        BasicCoordinateTransform shift = new BasicCoordinateTransform(source.onItsDatum(), target.onItsDatum());
        return position -> shift.transform(new ProjCoordinate(position.x, position.y), position);
    }

    private static Consumer<ProjCoordinate> unprojecting(SystemDefinition source) {
        if (source.isGeographic()) {
            return position ->
                    position.x = Math.abs(position.x) <= 180 && Math.abs(position.y) <= 90 ? position.x : Double.NaN;
        } else if (source.srid() == WEB_MERCATOR) {
            return Reprojection::fromWebMercator;
        }
        Projection projection = source.system().getProjection();
        return position -> {
            projection.getAxisOrder().toENU(position);
            ProjCoordinate given = new ProjCoordinate(position.x, position.y);
            projection.inverseProject(given, position);
            ProjCoordinate back = projection.project(position, new ProjCoordinate());
            requireNear(Math.hypot(back.x - given.x, back.y - given.y) / projection.getFromMetres(), position);
        };
    }

    static Consumer<ProjCoordinate> projecting(SystemDefinition target) {
        if (target.isGeographic()) {
            return same -> {};
        } else if (target.srid() == WEB_MERCATOR) {
            return Reprojection::toWebMercator;
        }
        Projection projection = target.system().getProjection();
        return position -> {
            ProjCoordinate given = new ProjCoordinate(position.x, position.y);
            projection.project(given, position);
            ProjCoordinate back = projection.inverseProject(position, new ProjCoordinate());
            double east = Math.IEEEremainder(back.x - given.x, 360) * Math.cos(Math.toRadians(given.y));
            requireNear(Math.toRadians(Math.hypot(east, back.y - given.y)) * RADIUS, position);
            projection.getAxisOrder().fromENU(position);
        };
    }

    /** Outside its region a projection's formulas give wrong numbers rather than fail. */
    private static void requireNear(double metres, ProjCoordinate position) {
        if (Double.isNaN(metres) || metres > ROUND_TRIP_METRES) {
            position.x = Double.NaN;
        }
    }
}

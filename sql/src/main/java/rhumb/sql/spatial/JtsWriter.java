package rhumb.sql.spatial;

import java.util.Locale;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.geom.Polygon;
import rhumb.core.geometry.Wkb;
import rhumb.core.geometry.WkbBuilder;
import rhumb.core.type.GeometryKind;

/** Writes JTS's shapes as ISO WKB, where JTS itself marks Z and M in PostGIS's way. */
record JtsWriter(WkbBuilder wkb, int model) {
    /** Writes in the dimensions of the given type code. */
    static byte[] write(Geometry shape, int typeCode) {
        JtsWriter writer = new JtsWriter(new WkbBuilder(), typeCode);
        writer.shape(shape);
        return writer.wkb.toBytes();
    }

    /** Writes the shape as the one part of a collection with the given type code. */
    static byte[] writeWrapped(Geometry part, int typeCode) {
        JtsWriter writer = new JtsWriter(new WkbBuilder(), typeCode);
        writer.wkb.header(typeCode);
        writer.wkb.count(part.isEmpty() ? 0 : 1);
        if (!part.isEmpty()) {
            writer.shape(part);
        }
        return writer.wkb.toBytes();
    }

    private void shape(Geometry shape) {
        GeometryKind kind = shape instanceof LineString
                ? GeometryKind.LINESTRING
                : GeometryKind.valueOf(shape.getGeometryType().toUpperCase(Locale.ROOT));
        wkb.header(model - WkbBuilder.codeOf(Wkb.kindOf(model)) + WkbBuilder.codeOf(kind));
        if (shape instanceof Point point) {
            vertex(point.isEmpty() ? new Coordinate(Double.NaN, Double.NaN) : point.getCoordinate());
        } else if (shape instanceof LineString line) {
            path(line);
        } else if (shape instanceof Polygon polygon) {
            int rings = polygon.isEmpty() ? 0 : 1 + polygon.getNumInteriorRing();
            wkb.count(rings);
            for (int i = 0; i < rings; i++) {
                path(i == 0 ? polygon.getExteriorRing() : polygon.getInteriorRingN(i - 1));
            }
        } else {
            wkb.count(shape.getNumGeometries());
            for (int i = 0; i < shape.getNumGeometries(); i++) {
                shape(shape.getGeometryN(i));
            }
        }
    }

    private void path(LineString line) {
        wkb.count(line.getNumPoints());
        for (Coordinate vertex : line.getCoordinates()) {
            vertex(vertex);
        }
    }

    private void vertex(Coordinate vertex) {
        wkb.ordinate(vertex.getX());
        wkb.ordinate(vertex.getY());
        if (Wkb.hasZ(model)) {
            wkb.ordinate(vertex.getZ());
        }
        if (Wkb.hasM(model)) {
            wkb.ordinate(vertex.getM());
        }
    }
}

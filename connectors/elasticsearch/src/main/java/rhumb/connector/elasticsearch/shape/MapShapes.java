package rhumb.connector.elasticsearch.shape;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.Shape.Point;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.geometry.Vertices;
import rhumb.core.geometry.Wkb;
import rhumb.core.geometry.WkbReader;
import rhumb.core.type.Edges;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.RefusedValueException;

/** Gives a shape the form in which the index holds the same place as its source. No vertex moves, but one that rounding has left past the map's edge. */
public final class MapShapes {
    public static final long SRID = 4326;

    private final Edges edges;
    private final GreatCircles greatCircles = new GreatCircles();

    private MapShapes(Edges edges) {
        this.edges = edges;
    }

    /** Refuses, with a {@link RefusedValueException}, what an index would misplace or drop in silence. */
    public static Shape of(Geometry geometry, Edges edges) {
        if (geometry.srid() != SRID) {
            throw new RefusedValueException("the value has SRID " + geometry.srid() + ", and the index takes only SRID "
                    + SRID + ". In a Sql transform, convert it with ST_Transform or label it with ST_SetSRID");
        }
        Shape shape = hasHeights(geometry) ? WkbReader.readXy(geometry) : WkbReader.read(geometry);
        return shape instanceof Point point ? checked(point) : new MapShapes(edges).redraw(shape);
    }

    /** Whether it has Z and no M. {@link Heights} gives them back to the drawn shape. */
    public static boolean hasHeights(Geometry geometry) {
        int type = Wkb.check(geometry);
        return Wkb.hasZ(type) && !Wkb.hasM(type);
    }

    /** Whether a redrawn shape has a polygon that the targets read by its direction: one wider than 180 degrees. */
    public static boolean dependsOnDirection(Shape shape) {
        if (shape instanceof Shape.Polygon polygon) {
            Vertices shell = polygon.rings().get(0);
            DoubleSummaryStatistics x =
                    IntStream.range(0, shell.size()).mapToDouble(shell::x).summaryStatistics();
            return x.getMax() - x.getMin() > 180 && x.getMax() - x.getMin() < 360;
        }
        return shape instanceof Shape.Composite composite
                && composite.parts().stream().anyMatch(MapShapes::dependsOnDirection);
    }

    private Shape redraw(Shape shape) {
        if (shape instanceof Point point) {
            return checked(point);
        } else if (shape instanceof Shape.Composite composite) {
            requireSome(composite.parts().size(), shape.kind());
            boolean mixed = shape.kind() == GeometryKind.GEOMETRYCOLLECTION;
            List<Shape> parts = new ArrayList<>();
            composite.parts().forEach(part -> parts.addAll(mixed ? List.of(redraw(part)) : piecesOf(part)));
            return new Shape.Composite(shape.kind(), parts);
        }
        List<? extends Shape> pieces = piecesOf(shape);
        GeometryKind several =
                shape instanceof Shape.Polygon ? GeometryKind.MULTIPOLYGON : GeometryKind.MULTILINESTRING;
        return pieces.size() == 1 ? pieces.get(0) : new Shape.Composite(several, pieces);
    }

    private List<? extends Shape> piecesOf(Shape part) {
        if (part instanceof Shape.Polygon polygon) {
            return pieces(polygon);
        }
        return part instanceof Shape.LineString line ? pieces(line) : List.of(checked((Point) part));
    }

    private List<Shape.LineString> pieces(Shape.LineString line) {
        List<List<Point>> pieces = new ArrayList<>();
        Point end = null;
        for (Edge edge : Edge.along(path(line.vertices(), line.kind()), edges)) {
            if (end == null || !Edge.coincide(end, edge.from())) {
                pieces.add(new ArrayList<>(List.of(edge.from())));
            }
            end = edge.to();
            pieces.get(pieces.size() - 1).add(end);
        }
        return pieces.isEmpty()
                ? List.of(line)
                : pieces.stream()
                        .map(piece -> new Shape.LineString(Vertices.of(piece)))
                        .toList();
    }

    private List<Shape.Polygon> pieces(Shape.Polygon polygon) {
        requireSome(polygon.rings().size(), polygon.kind());
        List<List<Point>> rings =
                polygon.rings().stream().map(ring -> path(ring, polygon.kind())).toList();
        if (readsAlikeOnTheMap(rings) || !rings.stream().allMatch(MapShapes::isRing)) {
            return List.of(new Shape.Polygon(rings.stream().map(Vertices::of).toList()));
        }
        return PolygonCutter.cut(rings, edges);
    }

    /** Within 180 degrees and off the border, the targets take a ring in either direction. */
    private static boolean readsAlikeOnTheMap(List<List<Point>> rings) {
        double west = 180;
        double east = -180;
        for (List<Point> ring : rings) {
            for (Point point : ring) {
                if (Edge.isOnBorder(point)) {
                    return false;
                }
                west = Math.min(west, point.x());
                east = Math.max(east, point.x());
            }
        }
        return east - west <= 180;
    }

    private static boolean isRing(List<Point> path) {
        return path.size() >= 4 && Edge.coincide(path.get(0), path.get(path.size() - 1));
    }

    /** The vertices, checked, with none repeated in a row. */
    private List<Point> path(Vertices vertices, GeometryKind owner) {
        requireSome(vertices.size(), owner);
        List<Point> path = new ArrayList<>(vertices.size());
        for (int i = 0; i < vertices.size(); i++) {
            Point point = checked(vertices.point(i));
            if (i == 0 || !Edge.coincide(path.get(path.size() - 1), point)) {
                path.add(point);
            }
        }
        return edges == Edges.SPHERICAL ? greatCircles.follow(path) : path;
    }

    static Point checked(Point point) {
        if (Math.abs(point.x()) <= 180 && Math.abs(point.y()) <= 90) {
            return point;
        } else if (SpatialReferences.isOnGlobe(point.x(), point.y())) {
            return new Point(Math.max(-180, Math.min(180, point.x())), Math.max(-90, Math.min(90, point.y())));
        }
        requireSome(Double.isNaN(point.x()) && Double.isNaN(point.y()) ? 0 : 1, GeometryKind.POINT);
        throw new RefusedValueException("longitude " + point.x() + ", latitude " + point.y()
                + " is out of range. Longitude runs from -180 to 180, and latitude from -90 to 90."
                + " If the coordinates are projected, label them with ST_SetSRID and convert them with ST_Transform");
    }

    private static void requireSome(int count, GeometryKind kind) {
        if (count == 0) {
            throw new RefusedValueException(
                    "the value is or holds an empty " + kind + ", which an index cannot hold. Store NULL instead,"
                            + " or make it NULL in a Sql transform with ST_IsEmpty");
        }
    }
}

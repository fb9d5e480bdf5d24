package rhumb.cli.map;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.geometry.Vertices;
import rhumb.core.type.Edges;

/** A shape as the page draws it: lists of points, lines and rings, each with x and y in turn. */
public final class Drawing {
    /** A larger shape keeps only some of its vertices. */
    private static final int MOST_VERTICES = 1000;

    private static final double FINEST_STEPS_IN_A_DEGREE = 1e6;

    private final List<Vertices> points = new ArrayList<>();
    private final List<Vertices> lines = new ArrayList<>();
    private final List<Vertices> rings = new ArrayList<>();
    private final Edges edges;
    private final double stepsInADegree;

    public Drawing(Shape shape, Edges edges) {
        this(shape, edges, FINEST_STEPS_IN_A_DEGREE);
    }

    Drawing(Shape shape, Edges edges, double stepsInADegree) {
        this.edges = edges;
        this.stepsInADegree = stepsInADegree;
        add(shape);
    }

    public static boolean isInDegrees(Geometry geometry) {
        return geometry.srid() == 0 || SpatialReferences.isGeographic(geometry.srid());
    }

    public int vertices() {
        return parts().mapToInt(Vertices::size).sum();
    }

    public boolean isDrawable() {
        return vertices() > 0
                && parts().allMatch(part -> IntStream.range(0, part.size())
                        .allMatch(i -> Double.isFinite(part.x(i)) && Double.isFinite(part.y(i))));
    }

    public ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        int stride = (vertices() + MOST_VERTICES - 1) / MOST_VERTICES;
        put(json, "points", points, stride);
        put(json, "lines", lines, stride);
        put(json, "rings", rings, stride);
        return json;
    }

    private void add(Shape shape) {
        if (shape instanceof Shape.Point point) {
            points.add(Vertices.of(point.x(), point.y()));
        } else if (shape instanceof Shape.LineString line) {
            lines.add(line.vertices());
        } else if (shape instanceof Shape.Polygon polygon) {
            rings.addAll(polygon.rings());
        } else if (shape instanceof Shape.Composite composite) {
            composite.parts().forEach(this::add);
        }
    }

    private Stream<Vertices> parts() {
        return Stream.of(points, lines, rings).flatMap(List::stream).filter(part -> part.size() > 0);
    }

    private void put(ObjectNode json, String name, List<Vertices> parts, int stride) {
        parts.stream().filter(part -> part.size() > 0).limit(MOST_VERTICES).forEach(part -> {
            ArrayNode coordinates = json.withArrayProperty(name).addArray();
            // A small ring keeps enough corners to have an area.
            int step = Math.max(1, Math.min(stride, part.size() / 4));
            IntStream.range(0, part.size())
                    .filter(i -> i % step == 0 || i == part.size() - 1)
                    .forEach(i -> {
                        int before = Math.max(0, i - 1) / step * step;
                        // The page takes each edge the short way round.
                        if (edges == Edges.PLANAR && Math.abs(part.x(i) - part.x(before)) > 180) {
                            coordinates
                                    .add(rounded(part.x(before) / 2 + part.x(i) / 2))
                                    .add(rounded(part.y(before) / 2 + part.y(i) / 2));
                        }
                        coordinates.add(rounded(part.x(i))).add(rounded(part.y(i)));
                    });
        });
    }

    private double rounded(double degrees) {
        return Math.abs(degrees) > 360 ? degrees : Math.rint(degrees * stepsInADegree) / stepsInADegree;
    }
}

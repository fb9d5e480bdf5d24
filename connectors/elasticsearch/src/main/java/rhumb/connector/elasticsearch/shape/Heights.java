package rhumb.connector.elasticsearch.shape;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Positions;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.Shape.Point;
import rhumb.core.geometry.Vertices;
import rhumb.core.geometry.Wkb;
import rhumb.core.type.RefusedValueException;

/** Gives a shape that {@link MapShapes} has drawn the heights of its source. No search looks at them, but the document keeps them. */
public final class Heights {
    /** A path may pass one place several times, at other heights. */
    private final Map<Point, Deque<Double>> byPlace = new HashMap<>();

    private final List<Point> drawn = new ArrayList<>();

    /** For the last vertex of each ring, the position of its first. */
    private final Map<Integer, Integer> closings = new HashMap<>();

    private Heights() {}

    /** One for each vertex of the drawn shape, in order. An added vertex gets a height between those of its neighbours. */
    public static double[] of(Geometry source, Shape drawn) {
        Heights heights = new Heights();
        Wkb.walk(source, heights::note);
        heights.flatten(drawn);
        return heights.assign();
    }

    private void note(Positions path) {
        boolean ring = path.role() == Positions.Role.SHELL || path.role() == Positions.Role.HOLE;
        Point previous = null;
        for (int i = 0; i < path.size() - (ring ? 1 : 0); i++) {
            if (path.dimensions() != 3 || !Double.isFinite(path.get(i, 2))) {
                throw new RefusedValueException(
                        "a vertex has no finite height. Drop the heights with ST_Force2D in a Sql transform");
            }
            Point point = MapShapes.checked(new Point(path.x(i), path.y(i)));
            if (previous == null || !Edge.coincide(previous, point)) {
                byPlace.computeIfAbsent(placeOf(point), unused -> new ArrayDeque<>(1))
                        .add(path.get(i, 2));
            }
            previous = point;
        }
    }

    private void flatten(Shape shape) {
        if (shape instanceof Point point) {
            drawn.add(point);
        } else if (shape instanceof Shape.LineString line) {
            flatten(line.vertices());
        } else if (shape instanceof Shape.Polygon polygon) {
            for (Vertices ring : polygon.rings()) {
                closings.put(drawn.size() + ring.size() - 1, drawn.size());
                flatten(ring);
            }
        } else if (shape instanceof Shape.Composite composite) {
            composite.parts().forEach(this::flatten);
        }
    }

    private void flatten(Vertices path) {
        IntStream.range(0, path.size()).mapToObj(path::point).forEach(drawn::add);
    }

    private double[] assign() {
        double[] heights = new double[drawn.size()];
        double[] travelled = new double[drawn.size()];
        int known = -1;
        for (int i = 0; i < heights.length; i++) {
            travelled[i] = i == 0 ? 0 : travelled[i - 1] + distance(drawn.get(i - 1), drawn.get(i));
            Deque<Double> own = byPlace.get(placeOf(drawn.get(i)));
            if (own == null) {
                continue;
            }
            heights[i] = own.size() > 1 && !closings.containsKey(i) ? own.remove() : own.element();
            if (known < 0) {
                Arrays.fill(heights, 0, i, heights[i]);
            }
            for (int added = known + 1; known >= 0 && added < i; added++) {
                double length = travelled[i] - travelled[known];
                double share = length > 0 ? (travelled[added] - travelled[known]) / length : 0;
                heights[added] = heights[known] + share * (heights[i] - heights[known]);
            }
            known = i;
        }
        double last = known >= 0
                ? heights[known]
                : byPlace.values().stream()
                        .mapToDouble(each -> requireNonNull(each.peek()))
                        .min()
                        .orElse(0);
        Arrays.fill(heights, known + 1, heights.length, last);
        closings.forEach((end, start) -> heights[end] = heights[start]);
        return heights;
    }

    /** In degrees, the short way round. */
    private static double distance(Point from, Point to) {
        return Math.hypot(Math.IEEEremainder(to.x() - from.x(), 360), to.y() - from.y());
    }

    /** The antimeridian has two longitudes, and a pole has all. Adding zero drops the sign of a zero. */
    private static Point placeOf(Point point) {
        return new Point(Math.abs(point.y()) == 90 ? 0 : point.x() == -180 ? 180 : point.x() + 0.0, point.y() + 0.0);
    }
}

package rhumb.connector.elasticsearch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.Shape.Point;
import rhumb.core.geometry.Vertices;
import rhumb.core.type.GeometryKind;

/** A seeded random shape anywhere on the globe, most often at the antimeridian or a pole, with places to probe it. */
final class GlobeDrawing {
    /** An edge, and how far in degrees its straight and geodesic forms may lie apart. */
    private record Segment(Unit from, Unit to, double bow) {}

    private final Random random;
    private final Point centre;
    private final double turn;
    private final List<Segment> segments = new ArrayList<>();
    private final Shape shape;
    private double reach;
    private boolean snapped;

    GlobeDrawing(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        int family = random.nextInt(10);
        double anyLongitude = random.nextDouble(-180, 180);
        Point atAntimeridian = new Point(wrap(random.nextDouble(175, 185)), random.nextDouble(-55, 55));
        centre = switch (family < 3 ? 0 : random.nextInt(3)) {
            case 0 -> atAntimeridian;
            case 1 -> new Point(anyLongitude, random.nextDouble(75, 90) * (random.nextBoolean() ? 1 : -1));
            default -> new Point(anyLongitude, random.nextDouble(-80, 80));
        };
        turn = random.nextDouble(360);
        snapped = family < 2;
        reach = family < 3 || random.nextBoolean() ? random.nextDouble(6, 20) : random.nextDouble(20, 80);
        shape = switch (family) {
            case 4 -> band();
            case 5 ->
                new Shape.Composite(
                        GeometryKind.MULTIPOLYGON,
                        List.of(star(-0.55 * reach, 0.4 * reach), star(0.55 * reach, 0.4 * reach)));
            case 6 -> line();
            case 7 ->
                random.nextBoolean()
                        ? new Shape.Composite(GeometryKind.MULTILINESTRING, List.of(line(), line()))
                        : new Shape.Composite(
                                GeometryKind.GEOMETRYCOLLECTION,
                                List.of(
                                        new Shape.Polygon(List.of(starRing(0, 0.3 * reach, 0.5 * reach))),
                                        new Shape.Composite(GeometryKind.MULTILINESTRING, List.of(line()))));
            case 8 -> sector();
            default -> star(0, reach);
        };
    }

    Shape shape() {
        return shape;
    }

    /** Points can probe only areas. */
    boolean hasLines() {
        return !(shape instanceof Shape.Polygon || shape.kind() == GeometryKind.MULTIPOLYGON);
    }

    /** On an edge, near one, near the centre, or anywhere. */
    Point probe() {
        Segment segment = segments.get(random.nextInt(segments.size()));
        Point onEdge = segment.from().plus(segment.to()).point();
        return switch (random.nextInt(5)) {
            case 0 -> hasLines() ? onEdge : centre;
            case 1 -> new Point(random.nextDouble(-180, 180), random.nextDouble(-89, 89));
            case 2 ->
                new Point(
                        wrap(onEdge.x() + random.nextGaussian() * 3),
                        Math.max(-89, Math.min(89, onEdge.y() + random.nextGaussian() * 3)));
            default ->
                place(random.nextGaussian() * reach / 2, random.nextGaussian() * reach / 4)
                        .point();
        };
    }

    /** Whether every edge is farther off than that many degrees, however it bows. */
    boolean isClearOfEdges(Point point, double degrees) {
        Unit unit = Unit.of(point);
        return segments.stream().allMatch(edge -> unit.degreesTo(edge.from(), edge.to()) > degrees + edge.bow());
    }

    boolean isOnAnEdge(Point point, double degrees) {
        Unit unit = Unit.of(point);
        return segments.stream().anyMatch(edge -> unit.degreesTo(edge.from(), edge.to()) + edge.bow() < degrees);
    }

    static double wrap(double longitude) {
        return Math.IEEEremainder(longitude, 360);
    }

    private Shape.Polygon star(double offset, double radius) {
        List<Vertices> rings = new ArrayList<>(List.of(starRing(offset, 0.6 * radius, radius)));
        if (random.nextBoolean()) {
            rings.add(starRing(offset, 0.1 * radius, 0.4 * radius));
        }
        return new Shape.Polygon(rings);
    }

    private Vertices starRing(double offset, double inner, double outer) {
        int count = random.nextInt(7, 18);
        List<Unit> corners = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            double angle = (i + random.nextDouble(0.5)) * 2 * Math.PI / count;
            double radius = random.nextDouble(inner, outer);
            corners.add(place(offset + radius * Math.cos(angle), radius * Math.sin(angle)));
        }
        return ring(corners);
    }

    /** A strip up to 340 degrees long, which may hold both poles. */
    private Shape.Polygon band() {
        reach = random.nextDouble(60, 170);
        List<Unit> corners = new ArrayList<>();
        for (int side : new int[] {1, -1}) {
            for (int i = -8; i <= 8; i++) {
                corners.add(place(side * i * reach / 8, side * random.nextDouble(8, 25)));
            }
        }
        return new Shape.Polygon(List.of(ring(corners)));
    }

    /** A slice with a vertex at a pole, under any longitude. */
    private Shape.Polygon sector() {
        double pole = Math.copySign(90, centre.y());
        double width = random.nextDouble(20, 300);
        List<Point> points = new ArrayList<>(List.of(new Point(random.nextInt(-179, 180), pole)));
        for (int i = 0; i <= 60; i++) {
            points.add(new Point(wrap(centre.x() + (i - 30) * width / 60), pole - Math.copySign(reach, pole)));
        }
        points.add(points.get(0));
        return new Shape.Polygon(List.of(finish(points)));
    }

    private Shape.LineString line() {
        List<Unit> corners = Stream.generate(
                        () -> place(random.nextDouble(-reach, reach), random.nextDouble(-reach, reach)))
                .limit(random.nextInt(2, 6))
                .toList();
        return new Shape.LineString(finish(path(corners)));
    }

    private Vertices ring(List<Unit> corners) {
        List<Point> points =
                path(Stream.concat(corners.stream(), Stream.of(corners.get(0))).toList());
        points.set(points.size() - 1, points.get(0));
        return finish(points);
    }

    private List<Point> path(List<Unit> corners) {
        List<Point> points = new ArrayList<>(List.of(corners.get(0).point()));
        for (int i = 1; i < corners.size(); i++) {
            divide(corners.get(i - 1), corners.get(i), points, snapped ? 0 : 12);
        }
        if (snapped) {
            // Whole degrees, with many vertices and edges right on the antimeridian.
            points.replaceAll(point -> new Point(
                    Math.abs(point.x()) > 178 ? Math.copySign(180, centre.x()) : Math.rint(point.x()),
                    Math.rint(point.y())));
        }
        return points;
    }

    private void divide(Unit from, Unit to, List<Point> points, int depth) {
        if (depth > 0 && (from.degreesTo(to) > 15 || bow(from.point(), to.point()) > 0.08)) {
            Unit middle = from.plus(to);
            divide(from, middle, points, depth - 1);
            divide(middle, to, points, depth - 1);
        } else {
            points.add(to.point());
        }
    }

    private Vertices finish(List<Point> points) {
        for (int i = 1; i < points.size(); i++) {
            segments.add(new Segment(
                    Unit.of(points.get(i - 1)), Unit.of(points.get(i)), bow(points.get(i - 1), points.get(i))));
        }
        if (random.nextBoolean()) {
            Collections.reverse(points);
        }
        if (random.nextInt(4) == 0) {
            int repeated = random.nextInt(points.size());
            points.add(repeated, points.get(repeated));
        }
        return Vertices.of(points);
    }

    private static double bow(Point from, Point to) {
        if (Math.abs(from.y()) == 90 || Math.abs(to.y()) == 90) {
            return 0;
        }
        Point middle = new Point(from.x() + wrap(to.x() - from.x()) / 2, (from.y() + to.y()) / 2);
        return 0.01 + 1.5 * Unit.of(middle).degreesTo(Unit.of(from).plus(Unit.of(to)));
    }

    /** From longitude and latitude on a globe that is turned to have the centre at its origin. */
    private Unit place(double x, double y) {
        return Unit.of(new Point(x, y)).rolled(turn).movedTo(centre);
    }
}

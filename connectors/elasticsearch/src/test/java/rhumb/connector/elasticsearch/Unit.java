package rhumb.connector.elasticsearch;

import rhumb.core.geometry.Shape;

/** A direction from the centre of a sphere. */
record Unit(double x, double y, double z) {
    Unit {
        double length = Math.sqrt(x * x + y * y + z * z);
        x /= length;
        y /= length;
        z /= length;
    }

    static Unit of(Shape.Point point) {
        return new Unit(cos(point.y()) * cos(point.x()), cos(point.y()) * sin(point.x()), sin(point.y()));
    }

    Shape.Point point() {
        return new Shape.Point(Math.toDegrees(Math.atan2(y, x)), Math.toDegrees(Math.atan2(z, Math.hypot(x, y))));
    }

    /** Halfway to the other. */
    Unit plus(Unit other) {
        return new Unit(x + other.x, y + other.y, z + other.z);
    }

    /** Turned about the axis through longitude 0, latitude 0. */
    Unit rolled(double degrees) {
        return new Unit(x, y * cos(degrees) - z * sin(degrees), y * sin(degrees) + z * cos(degrees));
    }

    /** Carried along as longitude 0, latitude 0 moves to the given place. */
    Unit movedTo(Shape.Point place) {
        double outward = x * cos(place.y()) - z * sin(place.y());
        return new Unit(
                outward * cos(place.x()) - y * sin(place.x()),
                outward * sin(place.x()) + y * cos(place.x()),
                x * sin(place.y()) + z * cos(place.y()));
    }

    double degreesTo(Unit other) {
        return Math.toDegrees(Math.acos(Math.min(1, dot(other))));
    }

    /** The distance to the shorter arc between the two. */
    double degreesTo(Unit from, Unit to) {
        Unit normal = from.cross(to);
        boolean beside = dot(normal.cross(from)) > 0 && dot(to.cross(normal)) > 0;
        return beside ? Math.abs(90 - degreesTo(normal)) : Math.min(degreesTo(from), degreesTo(to));
    }

    private double dot(Unit other) {
        return x * other.x + y * other.y + z * other.z;
    }

    private Unit cross(Unit other) {
        return new Unit(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
    }

    private static double sin(double degrees) {
        return Math.sin(Math.toRadians(degrees));
    }

    private static double cos(double degrees) {
        return Math.cos(Math.toRadians(degrees));
    }
}

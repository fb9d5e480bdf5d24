package rhumb.core.geometry;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable run of positions: a line, or a ring. */
public final class Vertices {
    private final double[] coordinates;

    /** Owns the array, which alternates x and y. */
    Vertices(double[] coordinates) {
        if (coordinates.length % 2 != 0) {
            throw new IllegalArgumentException(coordinates.length + " numbers do not make pairs of x and y");
        }
        this.coordinates = coordinates;
    }

    /** From x and y in turn. */
    public static Vertices of(double... coordinates) {
        return new Vertices(coordinates.clone());
    }

    public static Vertices of(List<Shape.Point> points) {
        double[] coordinates = new double[2 * points.size()];
        int next = 0;
        for (Shape.Point point : points) {
            coordinates[next++] = point.x();
            coordinates[next++] = point.y();
        }
        return new Vertices(coordinates);
    }

    public int size() {
        return coordinates.length / 2;
    }

    public double x(int index) {
        return coordinates[2 * index];
    }

    public double y(int index) {
        return coordinates[2 * index + 1];
    }

    public Shape.Point point(int index) {
        return new Shape.Point(x(index), y(index));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Vertices that && Arrays.equals(coordinates, that.coordinates);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(coordinates);
    }

    @Override
    public String toString() {
        return Arrays.toString(coordinates);
    }
}

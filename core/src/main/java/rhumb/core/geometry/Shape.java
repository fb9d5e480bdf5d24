package rhumb.core.geometry;

import java.util.List;
import rhumb.core.type.GeometryKind;

/** The coordinates of a {@link Geometry}, as they were stored: nothing here says that a shape is valid. */
public sealed interface Shape {
    GeometryKind kind();

    /** In a geographic system x is the longitude and y the latitude. */
    record Point(double x, double y) implements Shape {
        @Override
        public GeometryKind kind() {
            return GeometryKind.POINT;
        }
    }

    record LineString(Vertices vertices) implements Shape {
        @Override
        public GeometryKind kind() {
            return GeometryKind.LINESTRING;
        }
    }

    /** The shell, then the holes. */
    record Polygon(List<Vertices> rings) implements Shape {
        public Polygon {
            rings = List.copyOf(rings);
        }

        @Override
        public GeometryKind kind() {
            return GeometryKind.POLYGON;
        }
    }

    /** A MULTI shape, whose parts are all of its kind, or a GEOMETRYCOLLECTION. */
    record Composite(GeometryKind kind, List<? extends Shape> parts) implements Shape {
        public Composite {
            parts = List.copyOf(parts);
        }
    }
}

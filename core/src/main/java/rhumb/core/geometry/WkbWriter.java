package rhumb.core.geometry;

/** Writes standard two-dimensional WKB. */
public final class WkbWriter {
    private WkbWriter() {}

    /** Little-endian, as MySQL stores it. */
    public static byte[] write(Shape shape) {
        WkbBuilder wkb = new WkbBuilder();
        put(shape, wkb);
        return wkb.toBytes();
    }

    private static void put(Shape shape, WkbBuilder wkb) {
        wkb.header(WkbBuilder.codeOf(shape.kind()));
        if (shape instanceof Shape.Point point) {
            wkb.ordinate(point.x());
            wkb.ordinate(point.y());
        } else if (shape instanceof Shape.LineString line) {
            put(line.vertices(), wkb);
        } else if (shape instanceof Shape.Polygon polygon) {
            wkb.count(polygon.rings().size());
            polygon.rings().forEach(ring -> put(ring, wkb));
        } else if (shape instanceof Shape.Composite composite) {
            wkb.count(composite.parts().size());
            composite.parts().forEach(part -> put(part, wkb));
        }
    }

    private static void put(Vertices vertices, WkbBuilder wkb) {
        wkb.count(vertices.size());
        for (int i = 0; i < vertices.size(); i++) {
            wkb.ordinate(vertices.x(i));
            wkb.ordinate(vertices.y(i));
        }
    }
}

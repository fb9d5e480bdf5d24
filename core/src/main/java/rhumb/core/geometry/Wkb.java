package rhumb.core.geometry;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import rhumb.core.type.GeometryKind;

/**
 * Walks ISO WKB of any dimension (XY, Z, M, ZM) in either byte order, and copies nothing. Every method throws a {@link
 * MalformedWkbException} for anything but one whole shape.
 */
public final class Wkb {
    /** Is told of a shape's parts in the order of the bytes. */
    @FunctionalInterface
    public interface Visitor {
        /** A shape begins. Its count is of its points (1 for a POINT), rings or parts. */
        default void enter(int typeCode, int count) throws IOException {}

        /** A point, line or ring. The object is reused once this returns. */
        void visit(Positions positions) throws IOException;

        default void leave(int typeCode) throws IOException {}
    }

    /** The most bytes in one value. */
    public static final int MAX_BYTES = 64 << 20;

    /** The most collections inside one another. */
    public static final int MAX_NESTING = 32;

    /** The kinds as GeoJSON and GeoParquet name them, in the order of their type codes from 1. */
    public static final List<String> TYPE_NAMES = List.of(
            "Point", "LineString", "Polygon", "MultiPoint", "MultiLineString", "MultiPolygon", "GeometryCollection");

    /** The kinds, in the order of their type codes from 1. */
    static final List<GeometryKind> KINDS = List.of(
            GeometryKind.POINT,
            GeometryKind.LINESTRING,
            GeometryKind.POLYGON,
            GeometryKind.MULTIPOINT,
            GeometryKind.MULTILINESTRING,
            GeometryKind.MULTIPOLYGON,
            GeometryKind.GEOMETRYCOLLECTION);

    static final int HEADER_BYTES = 5;
    static final int VERTEX_BYTES = 16;

    private static final int DIMENSION_STEP = 1000;
    private static final int EXTENDED_FLAGS = 0xE000_0000;

    private final Positions positions;
    private final byte[] bytes;
    private final Visitor visitor;
    private int offset;

    private Wkb(byte[] bytes, Visitor visitor) {
        this.positions = new Positions(bytes);
        this.bytes = bytes;
        this.visitor = visitor;
    }

    /** Returns the type code: 1 to 7, plus 1000 with Z, 2000 with M or 3000 with both. */
    public static int check(byte[] wkb) {
        return Positions.isPlainPoint(wkb) ? 1 : walk(wkb, positions -> {});
    }

    public static int check(Geometry geometry) {
        return check(geometry.sharedWkb());
    }

    /** Returns the type code, as {@link #check} does. */
    public static int walk(Geometry geometry, Visitor visitor) {
        return walk(geometry.sharedWkb(), visitor);
    }

    public static int walk(byte[] wkb, Visitor visitor) {
        if (wkb.length > MAX_BYTES) {
            throw new MalformedWkbException("it has " + wkb.length + " bytes, and the limit is " + MAX_BYTES);
        }
        Wkb walk = new Wkb(wkb, visitor);
        int typeCode = walk.header();
        try {
            walk.body(typeCode, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (walk.offset < wkb.length) {
            throw new MalformedWkbException((wkb.length - walk.offset) + " bytes follow the " + kindOf(typeCode));
        }
        return typeCode;
    }

    public static GeometryKind kindOf(int typeCode) {
        return KINDS.get(typeCode % DIMENSION_STEP - 1);
    }

    public static boolean hasZ(int typeCode) {
        return typeCode / DIMENSION_STEP % 2 == 1;
    }

    public static boolean hasM(int typeCode) {
        return typeCode / DIMENSION_STEP >= 2;
    }

    private int header() {
        require(HEADER_BYTES);
        byte order = bytes[offset];
        if (order != 0 && order != 1) {
            throw new MalformedWkbException(
                    "its byte order at offset " + offset + " is " + (order & 0xFF) + ", not 0 or 1");
        }
        positions.order(order);
        int code = positions.intAt(offset + 1);
        int kind = code % DIMENSION_STEP;
        if (code >= 4 * DIMENSION_STEP || kind < 1 || kind > KINDS.size()) {
            throw new MalformedWkbException("its type at offset " + offset + " is " + Integer.toUnsignedString(code)
                    + ((code & EXTENDED_FLAGS) != 0 && (code & ~EXTENDED_FLAGS) <= KINDS.size()
                            ? ", which is PostGIS's extended WKB. Export it with ST_AsBinary"
                            : ", and only types 1 to 7 are read, plus 1000, 2000 or 3000 for Z and M"));
        }
        offset += HEADER_BYTES;
        return code;
    }

    private void body(int typeCode, int nesting) throws IOException {
        GeometryKind kind = kindOf(typeCode);
        int count = kind == GeometryKind.POINT ? 1 : count();
        visitor.enter(typeCode, count);
        switch (kind) {
            case POINT -> run(Positions.Role.POINT, typeCode, 1);
            case LINESTRING -> run(Positions.Role.LINE, typeCode, count);
            case POLYGON -> {
                for (int ring = 0; ring < count; ring++) {
                    run(ring == 0 ? Positions.Role.SHELL : Positions.Role.HOLE, typeCode, count());
                }
            }
            case MULTIPOINT -> parts(GeometryKind.POINT, count, nesting);
            case MULTILINESTRING -> parts(GeometryKind.LINESTRING, count, nesting);
            case MULTIPOLYGON -> parts(GeometryKind.POLYGON, count, nesting);
            case GEOMETRYCOLLECTION, GEOMETRY -> parts(GeometryKind.GEOMETRY, count, nesting + 1);
        }
        visitor.leave(typeCode);
    }

    private void parts(GeometryKind expected, int count, int nesting) throws IOException {
        if (nesting > MAX_NESTING) {
            throw new MalformedWkbException("its collections nest more than " + MAX_NESTING + " deep");
        }
        for (int part = 0; part < count; part++) {
            int typeCode = header();
            if (expected != GeometryKind.GEOMETRY && kindOf(typeCode) != expected) {
                throw new MalformedWkbException("a MULTI" + expected + " holds a " + kindOf(typeCode));
            }
            body(typeCode, nesting);
        }
    }

    private void run(Positions.Role role, int typeCode, int size) throws IOException {
        long length = positions.place(role, typeCode, offset, size);
        require(length);
        offset += (int) length;
        visitor.visit(positions);
    }

    /** Whatever is counted takes at least four bytes, so a count that passes fits an int. */
    private int count() {
        require(Integer.BYTES);
        long count = Integer.toUnsignedLong(positions.intAt(offset));
        offset += Integer.BYTES;
        require(count * Integer.BYTES);
        return (int) count;
    }

    private void require(long length) {
        if (length > bytes.length - offset) {
            throw new MalformedWkbException(
                    "it ends after " + bytes.length + " bytes, where at least " + (offset + length) + " are needed");
        }
    }
}

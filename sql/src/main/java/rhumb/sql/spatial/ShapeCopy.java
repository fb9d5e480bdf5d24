package rhumb.sql.spatial;

import java.util.function.IntUnaryOperator;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Positions;
import rhumb.core.geometry.Wkb;
import rhumb.core.geometry.WkbBuilder;
import rhumb.core.type.GeometryKind;

/** Copies WKB shape by shape, with new positions for each point, line and ring. */
record ShapeCopy(WkbBuilder wkb, IntUnaryOperator typeCodes, PositionWriter positionWriter) implements Wkb.Visitor {
    interface PositionWriter {
        /** Adds ordinates, and returns how many positions they make. */
        int write(Positions positions, WkbBuilder wkb);
    }

    private static final int DIMENSION_STEP = 1000;

    /** The copy has the shape's own dimensions. */
    static Geometry with(Geometry shape, PositionWriter positionWriter) {
        return new ShapeCopy(new WkbBuilder(), IntUnaryOperator.identity(), positionWriter).copy(shape);
    }

    static Geometry withoutZAndM(Geometry shape) {
        ShapeCopy copy = new ShapeCopy(new WkbBuilder(), code -> code % DIMENSION_STEP, (positions, wkb) -> {
            for (int i = 0; i < positions.size(); i++) {
                wkb.ordinate(positions.x(i));
                wkb.ordinate(positions.y(i));
            }
            return positions.size();
        });
        return isFlat(shape) ? shape : copy.copy(shape);
    }

    static boolean isFlat(Geometry shape) {
        boolean[] flat = {true};
        return Wkb.walk(shape, positions -> flat[0] &= positions.dimensions() == 2) < DIMENSION_STEP && flat[0];
    }

    private Geometry copy(Geometry shape) {
        Wkb.walk(shape, this);
        return new Geometry(shape.srid(), wkb.toBytes());
    }

    @Override
    public void enter(int typeCode, int count) {
        wkb.header(typeCodes.applyAsInt(typeCode));
        GeometryKind kind = Wkb.kindOf(typeCode);
        if (kind != GeometryKind.POINT && kind != GeometryKind.LINESTRING) {
            wkb.count(count);
        }
    }

    @Override
    public void visit(Positions positions) {
        if (positions.role() == Positions.Role.POINT) {
            positionWriter.write(positions, wkb);
        } else {
            wkb.set(wkb.count(0), positionWriter.write(positions, wkb));
        }
    }
}

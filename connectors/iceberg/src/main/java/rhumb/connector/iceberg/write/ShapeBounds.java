package rhumb.connector.iceberg.write;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.geospatial.GeospatialBound;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Extent;
import rhumb.core.geometry.Positions;
import rhumb.core.geometry.Wkb;

/** The boxes of one file's spatial columns, for its manifest entry. Iceberg's library finds none for a geography. */
final class ShapeBounds {
    private static final class Tracked {
        final int position;
        final int fieldId;
        final boolean planar;
        final Extent extent;
        boolean sure = true;

        Tracked(int position, NestedField field) {
            this.position = position;
            this.fieldId = field.fieldId();
            this.planar = field.type().typeId() == Type.TypeID.GEOMETRY;
            this.extent = planar ? Extent.planar() : Extent.geodesic();
        }
    }

    private final List<Tracked> columns = new ArrayList<>();

    ShapeBounds(Schema schema) {
        for (int i = 0; i < schema.columns().size(); i++) {
            NestedField field = schema.columns().get(i);
            if (field.type() instanceof Types.GeometryType || field.type() instanceof Types.GeographyType) {
                columns.add(new Tracked(i, field));
            }
        }
    }

    void add(StructLike row) {
        for (Tracked column : columns) {
            ByteBuffer value = row.get(column.position, ByteBuffer.class);
            if (value != null && column.sure) {
                byte[] wkb = org.apache.iceberg.util.ByteBuffers.toByteArray(value);
                column.extent.add(wkb);
                column.sure = !column.planar || !Misleading.test(wkb);
            }
        }
    }

    Metrics laidOver(Metrics metrics) {
        Map<Integer, ByteBuffer> lower = new HashMap<>(metrics.lowerBounds());
        Map<Integer, ByteBuffer> upper = new HashMap<>(metrics.upperBounds());
        for (Tracked column : columns) {
            Box box = column.extent.box();
            if (box == null || !column.sure) {
                lower.remove(column.fieldId);
                upper.remove(column.fieldId);
            } else {
                lower.put(
                        column.fieldId,
                        GeospatialBound.createXY(box.xmin(), box.ymin()).toByteBuffer());
                upper.put(
                        column.fieldId,
                        GeospatialBound.createXY(box.xmax(), box.ymax()).toByteBuffer());
            }
        }
        return new Metrics(
                metrics.recordCount(),
                metrics.columnSizes(),
                metrics.valueCounts(),
                metrics.nullValueCounts(),
                metrics.nanValueCounts(),
                lower,
                upper);
    }

    /**
     * Finds a shape whose box Parquet's library may get too small: one with a NaN, or with a hole beyond its shell.
     * Its file gets no box, which tells a scan not to trust those of the row groups.
     */
    private static final class Misleading implements Wkb.Visitor {
        private double xmin;
        private double ymin;
        private double xmax;
        private double ymax;
        private boolean found;

        static boolean test(byte[] wkb) {
            Misleading search = new Misleading();
            Wkb.walk(wkb, search);
            return search.found;
        }

        @Override
        public void visit(Positions positions) {
            boolean hole = positions.role() == Positions.Role.HOLE;
            if (!hole) {
                xmin = Double.POSITIVE_INFINITY;
                ymin = Double.POSITIVE_INFINITY;
                xmax = Double.NEGATIVE_INFINITY;
                ymax = Double.NEGATIVE_INFINITY;
            }
            for (int i = 0; i < positions.size() && !positions.isEmpty(); i++) {
                double x = positions.x(i);
                double y = positions.y(i);
                found |= Double.isNaN(x + y) || (hole && (x < xmin || x > xmax || y < ymin || y > ymax));
                xmin = Math.min(xmin, x);
                ymin = Math.min(ymin, y);
                xmax = Math.max(xmax, x);
                ymax = Math.max(ymax, y);
            }
        }
    }
}

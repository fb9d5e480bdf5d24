package rhumb.spark.catalyst;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.GeographyType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Boxes;
import rhumb.core.geometry.MalformedWkbException;
import rhumb.core.geometry.WellKnownText;
import rhumb.core.type.RefusedValueException;

/** Reads Spark's spatial values, which hold a little-endian SRID and then WKB. */
final class SpatialValues {
    private SpatialValues() {}

    static int srid(Object value) {
        return ByteBuffer.wrap(SparkLine.bytes(value))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
    }

    static byte[] wkb(Object value) {
        byte[] bytes = SparkLine.bytes(value);
        return Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length);
    }

    /** As EWKT. */
    static UTF8String text(Object value) {
        return UTF8String.fromString("SRID=" + srid(value) + ";" + WellKnownText.write(wkb(value)));
    }

    /** Null for an empty shape. */
    static @Nullable Box box(Object value, DataType type) {
        byte[] wkb = wkb(value);
        try {
            return type instanceof GeographyType ? Boxes.geodesic(wkb) : Boxes.planar(wkb);
        } catch (MalformedWkbException e) {
            throw Errors.malformed(wkb, type);
        }
    }

    /** Reads the box of a shape, or a box itself. It gives null for one that holds no point. */
    static Function<Object, @Nullable Box> boxReader(DataType type) {
        if (!(type instanceof StructType struct)) {
            return shape -> box(shape, type);
        }
        int[] at = SpatialTypes.boundsIn(struct);
        return value -> {
            InternalRow row = (InternalRow) value;
            try {
                return Box.given(
                        bound(row, struct, at[0]),
                        bound(row, struct, at[1]),
                        bound(row, struct, at[2]),
                        bound(row, struct, at[3]));
            } catch (RefusedValueException e) {
                throw Errors.saying("`st_boxesintersect`: " + e.getMessage());
            }
        };
    }

    private static double bound(InternalRow row, StructType type, int position) {
        if (row.isNullAt(position)) {
            return Double.NaN;
        }
        Object number = row.get(position, type.fields()[position].dataType());
        return number instanceof Decimal decimal ? decimal.toDouble() : ((Number) number).doubleValue();
    }

    static @Nullable InternalRow struct(@Nullable Box box) {
        return box == null
                ? null
                : new GenericInternalRow(new Object[] {box.xmin(), box.ymin(), box.xmax(), box.ymax()});
    }
}

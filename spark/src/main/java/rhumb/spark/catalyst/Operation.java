package rhumb.spark.catalyst;

import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.AbstractDataType;
import org.apache.spark.sql.types.AnyDataType$;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.Vertices;
import rhumb.core.geometry.WkbWriter;

/** What a {@link SpatialCall} computes. */
public enum Operation {
    ST_GEOMFROMWKB,
    ST_GEOGFROMWKB,
    ST_MAKEENVELOPE,
    ST_BOX2D,
    ST_BOXESINTERSECT,
    /** Where longitudes 180 and -180 are one meridian. It is chosen with the call, so that no optimizer changes it. */
    ST_BOXESINTERSECT_ON_GLOBE,
    CAST,
    TRY_CAST,
    CAST_TO_BINARY,
    TEXT,
    KEY,
    FROM_KEY;

    interface Body {
        @Nullable
        Object apply(Object[] values);
    }

    String sqlName() {
        return (this == ST_BOXESINTERSECT_ON_GLOBE ? ST_BOXESINTERSECT : this)
                .name()
                .toLowerCase(Locale.ROOT);
    }

    /** Spark names a result's column by this text, so keys stay out of it. */
    String sql(List<String> arguments, DataType type) {
        return switch (this) {
            case KEY, FROM_KEY -> arguments.get(0);
            case CAST, CAST_TO_BINARY -> "CAST(%s AS %s)".formatted(arguments.get(0), type.sql());
            case TRY_CAST -> "TRY_CAST(%s AS %s)".formatted(arguments.get(0), type.sql());
            default -> sqlName() + "(" + String.join(", ", arguments) + ")";
        };
    }

    List<AbstractDataType> inputTypes() {
        return switch (this) {
            case ST_GEOMFROMWKB, ST_GEOGFROMWKB -> List.of(BinaryType, IntegerType);
            case ST_MAKEENVELOPE -> List.of(DoubleType, DoubleType, DoubleType, DoubleType, IntegerType);
            case ST_BOX2D -> List.of(SpatialTypes.EITHER);
            case ST_BOXESINTERSECT, ST_BOXESINTERSECT_ON_GLOBE ->
                List.of(SpatialTypes.SHAPE_OR_BOX, SpatialTypes.SHAPE_OR_BOX);
            case CAST, TRY_CAST, CAST_TO_BINARY, TEXT, KEY, FROM_KEY -> List.of(AnyDataType$.MODULE$);
        };
    }

    Body bind(SpatialCall call) {
        DataType from = call.argument(0).dataType();
        DataType to = call.dataType();
        return switch (this) {
            case ST_GEOMFROMWKB, ST_GEOGFROMWKB ->
                values -> SparkLine.fromWkb((byte[]) values[0], (Integer) values[1], to);
            case ST_MAKEENVELOPE ->
                values -> SparkLine.fromWkb(
                        envelope((Double) values[0], (Double) values[1], (Double) values[2], (Double) values[3]),
                        (Integer) values[4],
                        to);
            case ST_BOX2D -> values -> SpatialValues.struct(SpatialValues.box(values[0], from));
            case ST_BOXESINTERSECT, ST_BOXESINTERSECT_ON_GLOBE -> boxesIntersect(call.argument(0), call.argument(1));
            case CAST -> cast(from, to);
            case TRY_CAST -> orNull(cast(from, to));
            case CAST_TO_BINARY -> values -> SpatialValues.wkb(values[0]);
            case TEXT, KEY, FROM_KEY -> values -> Keys.convert(values[0], from, to);
        };
    }

    private static Body cast(DataType from, DataType to) {
        if (!SpatialTypes.isSpatial(from)) {
            int srid = SpatialTypes.sridForWkb(to);
            return values -> SparkLine.fromWkb((byte[]) values[0], srid, to);
        }
        return values -> {
            SpatialTypes.requireSrid(to, SpatialValues.srid(values[0]));
            return values[0];
        };
    }

    private static Body orNull(Body body) {
        return values -> {
            try {
                return body.apply(values);
            } catch (RuntimeException e) {
                if (e instanceof SparkThrowable) {
                    return null;
                }
                throw e;
            }
        };
    }

    private static byte[] envelope(double xmin, double ymin, double xmax, double ymax) {
        if (!(xmin <= xmax && ymin <= ymax)) {
            throw Errors.saying(
                    "`st_makeenvelope` takes xmin, ymin, xmax and ymax, with no minimum above its maximum, but got %s, %s, %s and %s."
                            .formatted(xmin, ymin, xmax, ymax));
        }
        return WkbWriter.write(
                new Shape.Polygon(List.of(Vertices.of(xmin, ymin, xmax, ymin, xmax, ymax, xmin, ymax, xmin, ymin))));
    }

    private Body boxesIntersect(Expression left, Expression right) {
        Function<Object, @Nullable Box> leftBox = boxOf(left);
        Function<Object, @Nullable Box> rightBox = boxOf(right);
        boolean onGlobe = this == ST_BOXESINTERSECT_ON_GLOBE;
        boolean sridsVary = SpatialTypes.isSpatial(left.dataType())
                && SpatialTypes.isSpatial(right.dataType())
                && (SpatialTypes.isAny(left.dataType()) || SpatialTypes.isAny(right.dataType()));
        return values -> {
            if (sridsVary && SpatialValues.srid(values[0]) != SpatialValues.srid(values[1])) {
                throw Errors.saying("`st_boxesintersect` needs two values of one SRID, but got %s and %s."
                        .formatted(SpatialValues.srid(values[0]), SpatialValues.srid(values[1])));
            }
            Box one = leftBox.apply(values[0]);
            Box other = rightBox.apply(values[1]);
            return one != null && other != null && (onGlobe ? one.intersectsOnGlobe(other) : one.intersects(other));
        };
    }

    private static Function<Object, @Nullable Box> boxOf(Expression argument) {
        Function<Object, @Nullable Box> reader = SpatialValues.boxReader(argument.dataType());
        if (argument instanceof Literal constant) {
            Box box = reader.apply(constant.value());
            return value -> box;
        }
        return reader;
    }
}

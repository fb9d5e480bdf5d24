package rhumb.sql.spatial;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Boxes;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.Vertices;
import rhumb.core.geometry.WkbWriter;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.syntax.Names;
import rhumb.sql.type.ValueType;

/** Boxes as SQL sees them. */
public final class BoxFunctions {
    private static final List<String> BOUNDS = List.of("xmin", "ymin", "xmax", "ymax");

    /** The type of {@code ST_Box2D} and {@code ST_Extent}. */
    public static final ValueType BOX = ValueType.of(new RowType(BOUNDS.stream()
            .map(name -> new RowType.Field(name, BasicType.DOUBLE))
            .toList()));

    private BoxFunctions() {}

    /** A value of the type {@link #BOX}. */
    public static @Nullable List<Double> asValue(@Nullable Box box) {
        return box == null ? null : List.of(box.xmin(), box.ymin(), box.xmax(), box.ymax());
    }

    /** The box of a constant that ST_BoxesIntersect takes. Null for one that holds no point. */
    public static @Nullable Box boxOf(Typed constant) {
        Object value = constant.value();
        return value == null ? null : reader(constant.type()).apply(value);
    }

    static void addTo(FunctionTable table) {
        table.add("ST_Box2D(shape)", BoxFunctions::box);
        table.add("ST_BoxesIntersect(a, b)", BoxFunctions::boxesIntersect);
        table.add("ST_MakeEnvelope(xmin, ymin, xmax, ymax[, srid])", BoxFunctions::envelope);
    }

    /** A test of two shapes in one system, which is false and not run where their boxes are apart. */
    static Typed whereBoxesMeet(Call call, BiPredicate<Geometry, Geometry> test) {
        Typed left = call.spatial(0);
        Typed right = call.spatial(1);
        Srids.requireOneSystem(call, left.type(), right.type());
        BiPredicate<Object, Object> boxesMeet = meeting(left, right);
        return call.strict(ValueType.BOOLEAN, left, right, (Geometry a, Geometry b) -> {
            Srids.requireOneSystem(a, b);
            return boxesMeet.test(a, b) && test.test(a, b);
        });
    }

    /** A box has no SRID, so only two shapes are held to one. */
    private static Typed boxesIntersect(Call call) {
        String wanted = "a shape, or a box: a row with the numbers xmin, ymin, xmax and ymax,";
        Typed left = call.argument(0, type -> type.isSpatial() || isBox(type), wanted);
        Typed right = call.argument(1, type -> type.isSpatial() || isBox(type), wanted);
        if (!isBox(left.type()) && !isBox(right.type())) {
            return whereBoxesMeet(call, (a, b) -> true);
        }
        return call.strict(ValueType.BOOLEAN, left, right, meeting(left, right)::test);
    }

    private static BiPredicate<Object, Object> meeting(Typed left, Typed right) {
        boolean onGlobe = left.isOnGlobe() || right.isOnGlobe();
        Function<Object, @Nullable Box> leftBox = boxes(left);
        Function<Object, @Nullable Box> rightBox = boxes(right);
        return (a, b) -> {
            Box first = leftBox.apply(a);
            Box second = rightBox.apply(b);
            return first != null
                    && second != null
                    && (onGlobe ? first.intersectsOnGlobe(second) : first.intersects(second));
        };
    }

    private static Function<Object, @Nullable Box> boxes(Typed input) {
        if (input.isConstant()) {
            Box box = boxOf(input);
            return value -> box;
        }
        return reader(input.type());
    }

    private static Function<Object, @Nullable Box> reader(ValueType type) {
        if (!isBox(type)) {
            return shape ->
                    type.is(SqlType.GEOGRAPHY) ? Boxes.geodesic((Geometry) shape) : Boxes.planar((Geometry) shape);
        }
        int[] positions = boundsIn(type);
        return row -> {
            double[] bounds = new double[positions.length];
            for (int i = 0; i < bounds.length; i++) {
                bounds[i] =
                        ((List<?>) row).get(positions[i]) instanceof Number bound ? bound.doubleValue() : Double.NaN;
            }
            return Box.given(bounds[0], bounds[1], bounds[2], bounds[3]);
        };
    }

    private static boolean isBox(ValueType type) {
        return boundsIn(type).length == BOUNDS.size();
    }

    /** The positions of those bounds that the type has as numbers. */
    private static int[] boundsIn(ValueType type) {
        List<RowType.Field> fields = type.dataType() instanceof RowType row ? row.fields() : List.of();
        List<String> names = fields.stream().map(RowType.Field::name).toList();
        return BOUNDS.stream()
                .map(bound -> Names.find(bound, names))
                .filter(found -> found.length == 1
                        && ValueType.of(fields.get(found[0]).type()).isNumber())
                .mapToInt(found -> found[0])
                .toArray();
    }

    private static Typed box(Call call) {
        Typed input = call.spatial(0);
        Function<Object, @Nullable Box> boxes = reader(input.type());
        Typed box =
                call.strict(BOX, input, shape -> asValue(boxes.apply(shape))).orNull();
        return input.isOnGlobe() ? box.asBoxOfGeography() : box;
    }

    private static Typed envelope(Call call) {
        Typed srid = Srids.argument(call, 4, ValueType.GEOMETRY);
        ValueType type = Srids.labelled(ValueType.GEOMETRY.withKind(GeometryKind.POLYGON), srid);
        return call.strict(type, List.of(call.real(0), call.real(1), call.real(2), call.real(3), srid), values -> {
            double xmin = (Double) values[0];
            double ymin = (Double) values[1];
            double xmax = (Double) values[2];
            double ymax = (Double) values[3];
            if (xmin <= xmax && ymin <= ymax) {
                Vertices ring = Vertices.of(xmin, ymin, xmax, ymin, xmax, ymax, xmin, ymax, xmin, ymin);
                return new Geometry((Long) values[4], WkbWriter.write(new Shape.Polygon(List.of(ring))));
            }
            throw new RefusedValueException(
                    "an envelope needs xmin <= xmax and ymin <= ymax, in the order xmin, ymin, xmax, ymax."
                            + " Across the antimeridian, use one on each side.");
        });
    }
}

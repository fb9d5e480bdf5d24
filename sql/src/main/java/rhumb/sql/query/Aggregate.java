package rhumb.sql.query;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Extent;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.MalformedWkbException;
import rhumb.core.type.DecimalType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.sql.compile.Compiler;
import rhumb.sql.compile.Scope;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.Coercion;
import rhumb.sql.expression.Evaluator;
import rhumb.sql.expression.Typed;
import rhumb.sql.function.Functions;
import rhumb.sql.spatial.BoxFunctions;
import rhumb.sql.syntax.Span;
import rhumb.sql.syntax.Syntax;
import rhumb.sql.type.Comparisons;
import rhumb.sql.type.Numbers;
import rhumb.sql.type.ValueType;

/**
 * One use of an aggregate function.
 *
 * @param start makes the accumulator of one group
 */
record Aggregate(Evaluator argument, ValueType type, boolean nullable, Supplier<Accumulator> start) {

    /** The most digits of a DECIMAL that Iceberg and Spark take, so a sum keeps within it where its input does. */
    private static final int STORABLE_DIGITS = 38;

    private static final int MORE_DIGITS_OF_A_MEAN = 4;

    interface Accumulator {
        void add(Object value);

        @Nullable
        Object result();
    }

    static boolean is(Syntax.Apply call) {
        return Functions.AGGREGATES.contains(call.name());
    }

    static boolean occursIn(Syntax syntax) {
        return (syntax instanceof Syntax.Apply call && is(call))
                || syntax.children().stream().anyMatch(Aggregate::occursIn);
    }

    static Aggregate of(Syntax.Apply syntax, Scope input) {
        if (syntax.arguments().size() != 1) {
            throw syntax.span().fault(syntax.name() + " takes one argument.");
        }
        Syntax argument = syntax.arguments().get(0);
        boolean everyRow = argument instanceof Syntax.Star && syntax.name().equals("COUNT") && !syntax.distinct();
        Call call = new Call(
                syntax, List.of(everyRow ? Typed.constant(ValueType.INT, 1) : Compiler.compile(argument, input)));
        Aggregate plain = switch (call.name()) {
            case "COUNT" -> new Aggregate(call.argument(0).evaluator(), ValueType.BIGINT, false, Count::new);
            case "SUM" -> sum(call);
            case "AVG" -> mean(call);
            case "MIN", "MAX" -> extreme(call);
            default -> new Aggregate(call.spatial(0).evaluator(), BoxFunctions.BOX, true, () -> new Cover(call));
        };
        if (!syntax.distinct()) {
            return plain;
        }
        MemoryWatch memory = new MemoryWatch(call.name() + "(DISTINCT)");
        Supplier<Accumulator> start = () -> new Distinct(plain.start.get(), new HashSet<>(), memory);
        return new Aggregate(plain.argument, plain.type, plain.nullable, start);
    }

    private static Aggregate sum(Call call) {
        Typed number = call.number(0);
        ValueType type = number.type().isInteger() ? ValueType.BIGINT : widened(number.type(), 0);
        Function<Sum, Object> finish = sum -> {
            try {
                return type.isFloating() ? (Object) sum.inexact : Numbers.fit(sum.exact(), type);
            } catch (RefusedValueException e) {
                throw call.refusal("the sum is too large for " + type + ". Cast its argument to a wider DECIMAL.");
            }
        };
        return new Aggregate(number.evaluator(), type, true, () -> new Sum(finish));
    }

    private static Aggregate mean(Call call) {
        Typed number = call.number(0);
        ValueType type = widened(number.type(), MORE_DIGITS_OF_A_MEAN);
        Function<Sum, Object> finish = sum -> type.isFloating()
                ? (Object) ((sum.inexact + sum.exact().doubleValue()) / sum.count)
                : sum.exact().divide(BigDecimal.valueOf(sum.count), type.scale(), RoundingMode.HALF_UP);
        return new Aggregate(number.evaluator(), type, true, () -> new Sum(finish));
    }

    private static ValueType widened(ValueType number, int moreScale) {
        if (!(number.dataType() instanceof DecimalType decimal)) {
            return ValueType.DOUBLE;
        }
        int precision = decimal.precision() <= STORABLE_DIGITS ? STORABLE_DIGITS : DecimalType.MAX_PRECISION;
        return ValueType.decimal(precision, Math.min(decimal.scale() + moreScale, precision - number.wholeDigits()));
    }

    private static Aggregate extreme(Call call) {
        Typed value = call.argument(0);
        Comparator<Object> order = Coercion.order(value.type(), call.spanOf(0));
        Comparator<Object> leastFirst = call.name().equals("MIN") ? order : order.reversed();
        return new Aggregate(value.evaluator(), value.type(), true, () -> new Least(leastFirst));
    }

    private static final class Count implements Accumulator {
        private long count;

        @Override
        public void add(Object value) {
            count++;
        }

        @Override
        public Object result() {
            return count;
        }
    }

    private static final class Sum implements Accumulator {
        private final Function<Sum, Object> finish;
        private long count;
        private long small;
        private BigDecimal large = BigDecimal.ZERO;
        private double inexact;

        Sum(Function<Sum, Object> finish) {
            this.finish = finish;
        }

        @Override
        public void add(Object value) {
            count++;
            if (value instanceof Double || value instanceof Float) {
                inexact += ((Number) value).doubleValue();
            } else if (value instanceof BigDecimal decimal) {
                large = large.add(decimal);
            } else {
                long term = ((Number) value).longValue();
                long sum = small + term;
                boolean overflows = ((small ^ sum) & (term ^ sum)) < 0;
                large = overflows ? exact() : large;
                small = overflows ? term : sum;
            }
        }

        BigDecimal exact() {
            return large.add(BigDecimal.valueOf(small));
        }

        @Override
        public @Nullable Object result() {
            return count == 0 ? null : finish.apply(this);
        }
    }

    private static final class Least implements Accumulator {
        private final Comparator<Object> order;
        private @Nullable Object least;

        Least(Comparator<Object> order) {
            this.order = order;
        }

        @Override
        public void add(Object value) {
            if (least == null || order.compare(value, least) < 0) {
                least = value;
            }
        }

        @Override
        public @Nullable Object result() {
            return least;
        }
    }

    private static final class Cover implements Accumulator {
        private final Extent extent;
        private final Span span;
        private long srid = -1;

        Cover(Call call) {
            this.extent = call.argument(0).type().is(SqlType.GEOGRAPHY) ? Extent.geodesic() : Extent.planar();
            this.span = call.span();
        }

        @Override
        public void add(Object value) {
            Geometry shape = (Geometry) value;
            if (srid >= 0 && shape.srid() != srid) {
                throw span.fault("the shapes have SRIDs " + srid + " and " + shape.srid()
                        + ". Convert them with ST_Transform, or GROUP BY ST_SRID.");
            }
            srid = shape.srid();
            try {
                extent.add(shape);
            } catch (MalformedWkbException e) {
                throw Call.fault(span, e);
            }
        }

        @Override
        public @Nullable Object result() {
            return BoxFunctions.asValue(extent.box());
        }
    }

    private record Distinct(Accumulator inner, Set<@Nullable Object> seen, MemoryWatch memory) implements Accumulator {
        @Override
        public void add(Object value) {
            if (memory.keptIf(seen.add(Comparisons.key(value)))) {
                inner.add(value);
            }
        }

        @Override
        public @Nullable Object result() {
            return inner.result();
        }
    }
}

package rhumb.sql.expression;

import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Geometry;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.sql.syntax.Span;
import rhumb.sql.syntax.SqlException;
import rhumb.sql.syntax.Syntax;
import rhumb.sql.type.CastRule;
import rhumb.sql.type.ValueType;

/**
 * One use of a function, while it is compiled. The function takes its arguments from here in the types that it wants,
 * and makes its result here. A {@link RefusedValueException}, {@link ArithmeticException} or {@link
 * DateTimeException}, from the binder or from a row, becomes a {@link SqlException} that points at the call.
 */
public record Call(Syntax.Apply syntax, List<Typed> arguments) {
    /** Computes a value from arguments of which none is null. */
    public interface Unary<A> {
        @Nullable
        Object apply(A a);
    }

    /** As {@link Unary}. */
    public interface Binary<A, B> {
        @Nullable
        Object apply(A a, B b);
    }

    /** As {@link Unary}. */
    public interface Ternary<A, B, C> {
        @Nullable
        Object apply(A a, B b, C c);
    }

    /** The binder of a function of one text. */
    public static Function<Call, Typed> ofText(ValueType result, Unary<String> body) {
        return call -> call.strict(result, call.text(0), body);
    }

    /** The binder of a function of one shape. */
    public static Function<Call, Typed> ofShape(ValueType result, Unary<Geometry> body) {
        return call -> call.strict(result, call.spatial(0), body);
    }

    public String name() {
        return syntax.name();
    }

    public Span span() {
        return syntax.span();
    }

    public int size() {
        return arguments.size();
    }

    /** What the function makes of the position of each argument, from {@code first} on in steps. */
    public List<Typed> each(int first, int step, IntFunction<Typed> argument) {
        return IntStream.iterate(first, i -> i < size(), i -> i + step)
                .mapToObj(argument)
                .toList();
    }

    /** An argument as it is. */
    public Typed argument(int index) {
        return arguments.get(index);
    }

    /** An argument, by an implicit cast. */
    public Typed argument(int index, ValueType type) {
        return Coercion.to(type, argument(index), CastRule.IMPLICIT, spanOf(index));
    }

    /** An optional argument, or the constant that stands for it. */
    public Typed argument(int index, ValueType type, Object otherwise) {
        return index < size() ? argument(index, type) : Typed.constant(type, otherwise);
    }

    /** An argument whose type passes the test, or is NULL. {@code wanted} follows "needs" in the refusal. */
    public Typed argument(int index, Predicate<ValueType> test, String wanted) {
        ValueType type = argument(index).type();
        if (!type.is(SqlType.NULL) && !test.test(type)) {
            throw refusal(index, name() + " needs " + wanted + " here, and this is " + type + ".");
        }
        return argument(index);
    }

    /** A STRING argument. */
    public Typed text(int index) {
        return argument(index, ValueType.STRING);
    }

    /** A BYTES argument, or else a STRING one. */
    public Typed textOrBytes(int index) {
        return argument(index).type().is(SqlType.BYTES) ? argument(index) : text(index);
    }

    /** An argument of any type that has a text form, as that text. */
    public Typed asText(int index) {
        return Coercion.to(ValueType.STRING, argument(index), CastRule.EXPLICIT, spanOf(index));
    }

    /** An optional integer argument, or the constant that stands for it. */
    public Typed whole(int index, long otherwise) {
        return index < size() ? whole(index) : Typed.constant(ValueType.BIGINT, otherwise);
    }

    /** An integer argument, whose values are Longs. */
    public Typed whole(int index) {
        Typed number = argument(
                index, type -> type.isInteger() || (type.is(SqlType.DECIMAL) && type.scale() == 0), "a whole number");
        return Coercion.to(ValueType.BIGINT, number, CastRule.ASSIGNMENT, spanOf(index));
    }

    /** An argument of any number type, whose values are Numbers. */
    public Typed number(int index) {
        return argument(index, ValueType::isNumber, "a number");
    }

    /** An argument of any number type, as the nearest Double. */
    public Typed real(int index) {
        Typed number = number(index);
        if (number.type().is(SqlType.DOUBLE)) {
            return number;
        }
        return strict(ValueType.DOUBLE, number, Number::doubleValue).foldedWith(number);
    }

    /** A GEOMETRY or GEOGRAPHY argument. A bare NULL is taken as {@code GEOMETRY(ANY)}. */
    public Typed spatial(int index) {
        Typed shape = argument(index, ValueType::isSpatial, "a GEOMETRY or a GEOGRAPHY");
        return shape.type().isSpatial() ? shape : shape.retyped(ValueType.GEOMETRY);
    }

    /** The value of an argument that must be a constant text. */
    public String constantText(int index) {
        Typed text = text(index);
        if (text.isConstant() && text.value() instanceof String value) {
            return value;
        }
        throw refusal(index, name() + " needs a constant text here.");
    }

    /**
     * An argument whose values are what {@code prepare} makes of it, such as a compiled pattern. For a constant that
     * happens once, when planning; otherwise whenever the value differs from the last.
     */
    public <V> Typed prepared(Typed argument, Function<V, Object> prepare) {
        Map<V, Object> last = new HashMap<>();
        Typed prepared = strict(argument.type(), argument, (V value) -> {
            if (!last.containsKey(value)) {
                last.clear();
            }
            return last.computeIfAbsent(value, prepare);
        });
        return prepared.foldedWith(argument);
    }

    public Span spanOf(int index) {
        return syntax.arguments().get(index).span();
    }

    /** The refusal to throw for the whole call. */
    public SqlException refusal(String reason) {
        return span().fault(reason);
    }

    /** The refusal to throw for an argument. */
    public SqlException refusal(int index, String reason) {
        return spanOf(index).fault(reason);
    }

    /** A result that deals with nulls by itself. */
    public Typed result(ValueType type, boolean nullable, Evaluator evaluator) {
        Span place = span();
        return Typed.of(type, nullable, row -> {
            try {
                return evaluator.evaluate(row);
            } catch (RefusedValueException | ArithmeticException | DateTimeException e) {
                throw fault(place, e);
            }
        });
    }

    /** A result that is null where an argument is. If the body itself may give null, add {@link Typed#orNull}. */
    @SuppressWarnings("unchecked")
    public <A> Typed strict(ValueType type, Typed first, Unary<A> body) {
        Evaluator a = first.evaluator();
        Span place = span();
        return Typed.of(type, first.nullable(), row -> {
            Object x = a.evaluate(row);
            try {
                return x == null ? null : body.apply((A) x);
            } catch (RefusedValueException | ArithmeticException | DateTimeException e) {
                throw fault(place, e);
            }
        });
    }

    @SuppressWarnings("unchecked")
    public <A, B> Typed strict(ValueType type, Typed first, Typed second, Binary<A, B> body) {
        Evaluator a = first.evaluator();
        Evaluator b = second.evaluator();
        Span place = span();
        return Typed.of(type, first.nullable() || second.nullable(), row -> {
            Object x = a.evaluate(row);
            Object y = x == null ? null : b.evaluate(row);
            try {
                return x == null || y == null ? null : body.apply((A) x, (B) y);
            } catch (RefusedValueException | ArithmeticException | DateTimeException e) {
                throw fault(place, e);
            }
        });
    }

    @SuppressWarnings("unchecked")
    public <A, B, C> Typed strict(ValueType type, Typed first, Typed second, Typed third, Ternary<A, B, C> body) {
        return strict(
                type, List.of(first, second, third), values -> body.apply((A) values[0], (B) values[1], (C) values[2]));
    }

    public Typed strict(ValueType type, List<Typed> inputs, Unary<Object[]> body) {
        Evaluator[] evaluators = evaluators(inputs);
        return result(type, inputs.stream().anyMatch(Typed::nullable), row -> {
            Object[] values = new Object[evaluators.length];
            for (int i = 0; i < values.length; i++) {
                Object value = evaluators[i].evaluate(row);
                if (value == null) {
                    return null;
                }
                values[i] = value;
            }
            return body.apply(values);
        });
    }

    public static Evaluator[] evaluators(List<Typed> inputs) {
        return inputs.stream().map(Typed::evaluator).toArray(Evaluator[]::new);
    }

    /** Gives a library's or a function's complaint its place. An {@link ArithmeticException} quotes no value. */
    public static SqlException fault(Span place, RuntimeException complaint) {
        String reason = Objects.requireNonNullElse(complaint.getMessage(), "the value is not allowed here.");
        if (reason.endsWith(" overflow")) {
            return place.plainFault("the result overflows its type. Cast an operand to a wider one.");
        }
        return complaint instanceof ArithmeticException ? place.plainFault(reason) : place.fault(reason);
    }
}

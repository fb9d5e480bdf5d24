package rhumb.sql.function;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import rhumb.core.type.DecimalType;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.Numbers;
import rhumb.sql.type.ValueType;

/** The operators on numbers. Integers and decimals are exact, but for a quotient's last digit, or else an error. */
final class Arithmetic {
    private static final int MAX_QUOTIENT_SCALE = 30;
    private static final int EXTRA_QUOTIENT_DIGITS = 6;

    private Arithmetic() {}

    static void addTo(FunctionTable table) {
        table.addOperator(
                "+",
                "a[, b]",
                call -> call.size() == 1
                        ? call.number(0)
                        : sum(call, Math::addExact, (a, b) -> a + b, BigDecimal::add));
        table.addOperator(
                "-",
                "a[, b]",
                call -> call.size() == 1
                        ? negation(call)
                        : sum(call, Math::subtractExact, (a, b) -> a - b, BigDecimal::subtract));
        table.addOperator("*", "a, b", Arithmetic::product);
        table.addOperator("/", "a, b", Arithmetic::quotient);
        table.addOperator("%", "a, b", Arithmetic::remainder);
        table.addOperator(
                "DIV",
                "a, b",
                call -> call.strict(
                        ValueType.BIGINT,
                        call.number(0),
                        call.number(1),
                        (Number a, Number b) -> Numbers.fit(
                                Numbers.decimal(a).divideToIntegralValue(divisor(Numbers.decimal(b))),
                                ValueType.BIGINT)));
        table.addOperator(
                "&",
                "a, b",
                call -> call.strict(ValueType.BIGINT, call.whole(0), call.whole(1), (Long a, Long b) -> a & b));
        table.addOperator(
                "|",
                "a, b",
                call -> call.strict(ValueType.BIGINT, call.whole(0), call.whole(1), (Long a, Long b) -> a | b));
    }

    private static Typed sum(
            Call call, LongBinaryOperator integers, DoubleBinaryOperator doubles, BinaryOperator<BigDecimal> decimals) {
        return inexactOrWhole(call, integers, doubles)
                .orElseGet(() -> decimal(call, (a, b) -> Math.max(a, b) + 1, scale(call, Math::max), decimals));
    }

    private static Typed product(Call call) {
        return inexactOrWhole(call, Math::multiplyExact, (a, b) -> a * b)
                .orElseGet(() -> decimal(
                        call,
                        Integer::sum,
                        Math.min(scale(call, Integer::sum), DecimalType.MAX_PRECISION),
                        BigDecimal::multiply));
    }

    private static Typed quotient(Call call) {
        return inexactOrWhole(call, (a, b) -> b == -1 ? Math.negateExact(a) : a / divisor(b), (a, b) -> a / divisor(b))
                .orElseGet(() -> {
                    int scale =
                            scale(call, (a, b) -> Math.max(a, Math.min(a + EXTRA_QUOTIENT_DIGITS, MAX_QUOTIENT_SCALE)));
                    int growth = typeOf(call, 1).scale();
                    return decimal(
                            call,
                            (a, b) -> a + growth,
                            scale,
                            (a, b) -> a.divide(divisor(b), scale, RoundingMode.HALF_UP));
                });
    }

    static Typed remainder(Call call) {
        return inexactOrWhole(call, (a, b) -> a % divisor(b), (a, b) -> a % divisor(b))
                .orElseGet(() -> decimal(call, Math::min, scale(call, Math::max), (a, b) -> a.remainder(divisor(b))));
    }

    private static Typed negation(Call call) {
        ValueType type = typeOf(call, 0);
        return call.strict(type, call.number(0), (Number value) -> negate(value, type));
    }

    static Object negate(Number value, ValueType type) {
        return switch (type.sqlType()) {
            case DOUBLE -> Double.valueOf(-value.doubleValue());
            case FLOAT -> Float.valueOf(-value.floatValue());
            case DECIMAL -> ((BigDecimal) value).negate();
            default -> Numbers.integer(Math.negateExact(value.longValue()), type);
        };
    }

    /** Empty where the operation is one on decimals. */
    private static Optional<Typed> inexactOrWhole(
            Call call, LongBinaryOperator integers, DoubleBinaryOperator doubles) {
        ValueType left = typeOf(call, 0);
        ValueType right = typeOf(call, 1);
        if (left.isFloating() || right.isFloating()) {
            return Optional.of(call.strict(ValueType.DOUBLE, call.number(0), call.number(1), (Number a, Number b) -> {
                double x = a.doubleValue();
                double y = b.doubleValue();
                double result = doubles.applyAsDouble(x, y);
                if (Double.isInfinite(result) && Double.isFinite(x) && Double.isFinite(y)) {
                    throw new ArithmeticException("the result does not fit DOUBLE.");
                }
                return result;
            }));
        } else if (!left.isInteger() || !right.isInteger()) {
            return Optional.empty();
        } else if (left.is(SqlType.BIGINT) || right.is(SqlType.BIGINT)) {
            return Optional.of(call.strict(
                    ValueType.BIGINT,
                    call.number(0),
                    call.number(1),
                    (Number a, Number b) -> integers.applyAsLong(a.longValue(), b.longValue())));
        }
        return Optional.of(call.strict(
                ValueType.INT,
                call.number(0),
                call.number(1),
                (Number a, Number b) -> Math.toIntExact(integers.applyAsLong(a.longValue(), b.longValue()))));
    }

    private static Typed decimal(
            Call call, IntBinaryOperator wholeDigits, int scale, BinaryOperator<BigDecimal> operation) {
        ValueType type = ValueType.decimalFor(
                wholeDigits.applyAsInt(
                        typeOf(call, 0).wholeDigits(), typeOf(call, 1).wholeDigits()),
                scale);
        return call.strict(
                type,
                call.number(0),
                call.number(1),
                (Number a, Number b) -> Numbers.fit(operation.apply(Numbers.decimal(a), Numbers.decimal(b)), type));
    }

    private static int scale(Call call, IntBinaryOperator ofScales) {
        return ofScales.applyAsInt(typeOf(call, 0).scale(), typeOf(call, 1).scale());
    }

    /** A bare NULL counts as an INT. */
    static ValueType typeOf(Call call, int index) {
        ValueType type = call.number(index).type();
        return type.isNumber() ? type : ValueType.INT;
    }

    private static long divisor(long value) {
        refuseIf(value == 0);
        return value;
    }

    private static double divisor(double value) {
        refuseIf(value == 0);
        return value;
    }

    private static BigDecimal divisor(BigDecimal value) {
        refuseIf(value.signum() == 0);
        return value;
    }

    private static void refuseIf(boolean zero) {
        if (zero) {
            throw new ArithmeticException("division by zero. Divide by NULLIF(divisor, 0) to get null there.");
        }
    }
}

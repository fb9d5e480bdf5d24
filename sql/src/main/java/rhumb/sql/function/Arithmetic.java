package rhumb.sql.function;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import rhumb.core.number.ExactNumbers;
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
        table.addOperator("+", "a[, b]", call -> call.size() == 1 ? call.number(0) : sum(call));
        table.addOperator("-", "a[, b]", call -> call.size() == 1 ? negation(call) : difference(call));
        table.addOperator("*", "a, b", Arithmetic::product);
        table.addOperator("/", "a, b", Arithmetic::quotient);
        table.addOperator("%", "a, b", Arithmetic::remainder);
        table.addOperator(
                "DIV", "a, b", call -> exact(call, ValueType.BIGINT, (a, b) -> a.divideToIntegralValue(divisor(b))));
        table.addOperator("&", "a, b", call -> bitwise(call, (a, b) -> a & b));
        table.addOperator("|", "a, b", call -> bitwise(call, (a, b) -> a | b));
    }

    private static Typed sum(Call call) {
        return inexactOrWhole(call, Math::addExact, (a, b) -> a + b)
                .orElseGet(() -> exact(call, typeOfSum(call), BigDecimal::add));
    }

    private static Typed difference(Call call) {
        return inexactOrWhole(call, Math::subtractExact, (a, b) -> a - b)
                .orElseGet(() -> exact(call, typeOfSum(call), BigDecimal::subtract));
    }

    private static ValueType typeOfSum(Call call) {
        return decimal(call, (a, b) -> Math.max(a, b) + 1, Math::max);
    }

    private static Typed product(Call call) {
        IntBinaryOperator scale = (a, b) -> Math.min(a + b, DecimalType.MAX_PRECISION);
        return inexactOrWhole(call, Math::multiplyExact, (a, b) -> a * b)
                .orElseGet(() -> exact(call, decimal(call, Integer::sum, scale), BigDecimal::multiply));
    }

    private static Typed quotient(Call call) {
        IntBinaryOperator scale = (a, b) -> Math.max(a, Math.min(a + EXTRA_QUOTIENT_DIGITS, MAX_QUOTIENT_SCALE));
        return inexactOrWhole(call, (a, b) -> b == -1 ? Math.negateExact(a) : a / divisor(b), (a, b) -> a / divisor(b))
                .orElseGet(() -> {
                    ValueType type = decimal(call, (a, b) -> a + typeOf(call, 1).scale(), scale);
                    return exact(call, type, (a, b) -> a.divide(divisor(b), type.scale(), RoundingMode.HALF_UP));
                });
    }

    static Typed remainder(Call call) {
        return inexactOrWhole(call, (a, b) -> a % divisor(b), (a, b) -> a % divisor(b))
                .orElseGet(() -> exact(call, decimal(call, Math::min, Math::max), (a, b) -> a.remainder(divisor(b))));
    }

    private static Typed bitwise(Call call, Call.Binary<Long, Long> operation) {
        return call.strict(ValueType.BIGINT, call.whole(0), call.whole(1), operation);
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
            default -> Numbers.exactly(Math.negateExact(value.longValue()), type);
        };
    }

    /** Empty where the operation is one on decimals. */
    private static Optional<Typed> inexactOrWhole(
            Call call, LongBinaryOperator integers, DoubleBinaryOperator doubles) {
        ValueType left = typeOf(call, 0);
        ValueType right = typeOf(call, 1);
        if (left.isFloating() || right.isFloating()) {
            return Optional.of(binary(call, ValueType.DOUBLE, (a, b) -> {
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
        }
        Call.Binary<Number, Number> wide = (a, b) -> integers.applyAsLong(a.longValue(), b.longValue());
        Call.Binary<Number, Number> narrow =
                (a, b) -> Math.toIntExact(integers.applyAsLong(a.longValue(), b.longValue()));
        boolean isWide = left.is(SqlType.BIGINT) || right.is(SqlType.BIGINT);
        return Optional.of(isWide ? binary(call, ValueType.BIGINT, wide) : binary(call, ValueType.INT, narrow));
    }

    /** The DECIMAL whose digits before and after the point follow so from the operands'. */
    private static ValueType decimal(Call call, IntBinaryOperator wholeDigits, IntBinaryOperator scale) {
        ValueType a = typeOf(call, 0);
        ValueType b = typeOf(call, 1);
        return ValueType.decimalFor(
                wholeDigits.applyAsInt(a.wholeDigits(), b.wholeDigits()), scale.applyAsInt(a.scale(), b.scale()));
    }

    private static Typed exact(Call call, ValueType type, BinaryOperator<BigDecimal> operation) {
        return binary(
                call,
                type,
                (a, b) -> Numbers.fit(operation.apply(ExactNumbers.printed(a), ExactNumbers.printed(b)), type));
    }

    private static Typed binary(Call call, ValueType type, Call.Binary<Number, Number> operation) {
        return call.strict(type, call.number(0), call.number(1), operation);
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

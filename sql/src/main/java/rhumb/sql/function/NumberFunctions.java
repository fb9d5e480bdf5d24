package rhumb.sql.function;

import static rhumb.sql.type.ValueType.DOUBLE;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import rhumb.core.number.ExactNumbers;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.Numbers;
import rhumb.sql.type.ValueType;

/** The functions on numbers. StrictMath gives the same bits on every machine, which a comparison of targets needs. */
final class NumberFunctions {
    /** More digits on either side of the point than any number has. */
    private static final int MAX_DIGITS = 400;

    private NumberFunctions() {}

    static void addTo(FunctionTable table) {
        table.add("ABS(x)", call -> {
            ValueType type = Arithmetic.typeOf(call, 0);
            return call.strict(
                    type,
                    call.number(0),
                    (Number x) -> Double.compare(x.doubleValue(), 0) < 0 ? Arithmetic.negate(x, type) : x);
        });
        table.add("SIGN(x)", call -> call.strict(ValueType.INT, call.real(0), (Double x) -> (int) Math.signum(x)));
        table.add("MOD(x, y)", Arithmetic::remainder);
        table.add("ROUND(x[, digits])", call -> rounded(call, RoundingMode.HALF_UP));
        table.add("TRUNC|TRUNCATE(x[, digits])", call -> rounded(call, RoundingMode.DOWN));
        table.add("CEIL|CEILING(x)", call -> rounded(call, RoundingMode.CEILING));
        table.add("FLOOR(x)", call -> rounded(call, RoundingMode.FLOOR));
        table.add(
                "TRIM_SCALE(x)",
                call -> call.strict(
                        ValueType.STRING,
                        call.number(0),
                        (Number x) ->
                                ExactNumbers.printed(x).stripTrailingZeros().toPlainString()));
        table.add("SQRT(x)", unary(Math::sqrt));
        table.add("POWER|POW(x, y)", binary(StrictMath::pow));
        table.add("EXP(x)", unary(StrictMath::exp));
        table.add("LN(x)", unary(StrictMath::log));
        table.add("LOG10(x)", unary(StrictMath::log10));
        table.add(
                "LOG(base, x)", binary((base, x) -> base == 0 ? Double.NaN : StrictMath.log(x) / StrictMath.log(base)));
        table.add("PI()", call -> Typed.constant(DOUBLE, Math.PI));
        table.add("RADIANS(x)", unary(Math::toRadians));
        table.add("DEGREES(x)", unary(Math::toDegrees));
        table.add("SIN(x)", unary(StrictMath::sin));
        table.add("COS(x)", unary(StrictMath::cos));
        table.add("TAN(x)", unary(StrictMath::tan));
        table.add("COT(x)", unary(x -> 1 / StrictMath.tan(x)));
        table.add("ASIN(x)", unary(StrictMath::asin));
        table.add("ACOS(x)", unary(StrictMath::acos));
        table.add("ATAN(x)", unary(StrictMath::atan));
        table.add("ATAN2(y, x)", binary(StrictMath::atan2));
        table.add("SINH(x)", unary(StrictMath::sinh));
        table.add("COSH(x)", unary(StrictMath::cosh));
        table.add("TANH(x)", unary(StrictMath::tanh));
        table.addUnrepeatable("RAND|RANDOM([seed])", NumberFunctions::random);
    }

    private static Function<Call, Typed> unary(DoubleUnaryOperator body) {
        return call -> call.strict(DOUBLE, call.real(0), (Double x) -> {
            double result = body.applyAsDouble(x);
            if (!Double.isFinite(result) && Double.isFinite(x)) {
                throw new RefusedValueException(call.name() + "(" + x + ") is not a finite number.");
            }
            return result;
        });
    }

    private static Function<Call, Typed> binary(DoubleBinaryOperator body) {
        return call -> call.strict(DOUBLE, call.real(0), call.real(1), (Double a, Double b) -> {
            double result = body.applyAsDouble(a, b);
            if (!Double.isFinite(result) && Double.isFinite(a) && Double.isFinite(b)) {
                throw new RefusedValueException(call.name() + "(" + a + ", " + b + ") is not a finite number.");
            }
            return result;
        });
    }

    private static Typed rounded(Call call, RoundingMode mode) {
        ValueType input = Arithmetic.typeOf(call, 0);
        Typed digits = call.whole(1, 0);
        int scale = digits.isConstant() && digits.value() instanceof Long kept
                ? (int) Math.max(0, Math.min(kept, input.scale()))
                : input.scale();
        ValueType type = input.is(SqlType.DECIMAL) ? ValueType.decimalFor(input.wholeDigits() + 1, scale) : input;
        return call.strict(type, call.number(0), digits, (Number x, Long kept) -> {
            if (!Double.isFinite(x.doubleValue())) {
                return x;
            }
            BigDecimal exact = ExactNumbers.printed(x);
            return Numbers.fit(exact.setScale((int) Math.max(-MAX_DIGITS, Math.min(kept, exact.scale())), mode), type);
        });
    }

    private static Typed random(Call call) {
        Typed seed = call.whole(0, new SplittableRandom().nextLong());
        if (!seed.isConstant() || !(seed.value() instanceof Long value)) {
            throw call.refusal(0, "the seed must be a constant number.");
        }
        Random random = new Random(value);
        return Typed.of(DOUBLE, false, row -> random.nextDouble());
    }
}

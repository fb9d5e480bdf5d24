package rhumb.sql.type;

import java.math.BigDecimal;
import java.util.function.UnaryOperator;
import rhumb.core.event.Values;
import rhumb.core.number.ExactNumbers;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;

/** {@link ExactNumbers} with SQL's remedies, and its one exception: a fraction becomes the nearest FLOAT or DOUBLE. */
public final class Numbers {
    private Numbers() {}

    /** The number as a value of any number type. FLOAT and DOUBLE take the nearest that they have. */
    public static Object fit(BigDecimal value, ValueType type) {
        return type.isFloating() ? nearest(value, type) : exactly(value, type);
    }

    static UnaryOperator<Object> conversion(ValueType from, ValueType to) {
        if (to.isFloating() && (from.isFloating() || from.scale() > 0)) {
            return value -> nearest((Number) value, to);
        }
        return to.is(SqlType.DECIMAL)
                ? value -> exactly(ExactNumbers.printed((Number) value), to)
                : value -> exactly((Number) value, to);
    }

    private static Number nearest(Number value, ValueType type) {
        if (type.is(SqlType.DOUBLE)) {
            return value.doubleValue();
        }
        float nearest = value.floatValue();
        double wide = value.doubleValue();
        if ((Float.isInfinite(nearest) && Double.isFinite(wide)) || (nearest == 0 && wide != 0)) {
            throw new RefusedValueException(Values.describe(value) + " does not fit " + type + ".");
        }
        return nearest;
    }

    /** The same number as a value of any number type. */
    public static Number exactly(Number value, ValueType type) {
        try {
            return ExactNumbers.convert(value, type.dataType());
        } catch (RefusedValueException e) {
            String loss = Values.describe(value) + " would lose digits as " + type;
            if (type.isFloating()) {
                throw new RefusedValueException(loss + ". Multiply it by 1e0 for the nearest DOUBLE.", e);
            } else if (ExactNumbers.printed(value).stripTrailingZeros().scale() > type.scale()) {
                throw new RefusedValueException(loss + ". Say how to drop them, with ROUND, TRUNC, FLOOR or CEIL.", e);
            }
            throw new RefusedValueException(e.getMessage() + ".", e);
        }
    }
}

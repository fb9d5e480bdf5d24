package rhumb.core.number;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.RoundingMode;
import rhumb.core.event.Values;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.RefusedValueException;

/**
 * Moves a number to another type without changing it, or throws a {@link RefusedValueException}. A FLOAT or DOUBLE with
 * a fraction stands for the decimal that it prints as, so 0.1 goes from DECIMAL to DOUBLE and back. A whole one stands
 * for itself, since a large one prints with its last digits rounded.
 */
public final class ExactNumbers {
    /** Each decimal of so many digits prints as itself from the nearest FLOAT, and from the nearest DOUBLE. */
    private static final int FLOAT_DIGITS = 6;

    private static final int DOUBLE_DIGITS = 15;

    /** The least and the greatest of some numbers, which have {@code scale} digits after the point. */
    private record Range(BigDecimal min, BigDecimal max, int scale) {
        /** For FLOAT and DOUBLE, the run of whole numbers in which they skip none. */
        static Range of(DataType type) {
            if (type instanceof DecimalType decimal) {
                BigDecimal max = BigDecimal.TEN
                        .pow(decimal.precision())
                        .subtract(BigDecimal.ONE)
                        .movePointLeft(decimal.scale());
                return new Range(max.negate(), max, decimal.scale());
            }
            int bits = switch (type.sqlType()) {
                case TINYINT -> 7;
                case SMALLINT -> 15;
                case FLOAT -> 24;
                case INT -> 31;
                case DOUBLE -> 53;
                default -> 63;
            };
            BigDecimal limit = BigDecimal.valueOf(2).pow(bits);
            return new Range(limit.negate(), limit.subtract(BigDecimal.ONE), 0);
        }

        boolean holds(Range other) {
            return scale >= other.scale && min.compareTo(other.min) <= 0 && max.compareTo(other.max) >= 0;
        }
    }

    private ExactNumbers() {}

    public static boolean isNumber(DataType type) {
        return switch (type.sqlType()) {
            case TINYINT, SMALLINT, INT, BIGINT, DECIMAL, FLOAT, DOUBLE -> true;
            default -> false;
        };
    }

    /** Whether {@link #convert} takes every value of the first number type to the second. */
    public static boolean alwaysFits(DataType from, DataType to) {
        if (isFloating(from)) {
            return to == from || to == BasicType.DOUBLE;
        } else if (isFloating(to) && from instanceof DecimalType decimal && decimal.scale() > 0) {
            return decimal.precision() <= (to == BasicType.FLOAT ? FLOAT_DIGITS : DOUBLE_DIGITS);
        }
        return Range.of(to).holds(Range.of(from));
    }

    /** The same number as a value of any number type. */
    public static Number convert(Number value, DataType type) {
        if (isFloating(type)) {
            return toFloating(value, type);
        } else if (type instanceof DecimalType decimal) {
            return toDecimal(meaning(value, type), decimal);
        } else if (!(value instanceof BigDecimal || isFloating(value))) {
            return toInteger(value.longValue(), type);
        }
        try {
            return toInteger(meaning(value, type).longValueExact(), type);
        } catch (ArithmeticException e) {
            throw doesNotFit(value, type);
        }
    }

    /** For TINYINT, SMALLINT, INT and BIGINT. */
    public static Number toInteger(long value, DataType type) {
        Number narrow = switch (type.sqlType()) {
            case TINYINT -> Byte.valueOf((byte) value);
            case SMALLINT -> Short.valueOf((short) value);
            case INT -> Integer.valueOf((int) value);
            default -> Long.valueOf(value);
        };
        if (narrow.longValue() != value) {
            throw doesNotFit(value, type);
        }
        return narrow;
    }

    /** The number at the type's scale. */
    public static BigDecimal toDecimal(BigDecimal value, DecimalType type) {
        if (value.signum() == 0) {
            return BigDecimal.valueOf(0, type.scale());
        }
        // Checked before scaling, which for a huge exponent would take for ever.
        BigDecimal shortest = value.scale() > type.scale() ? value.stripTrailingZeros() : value;
        if (shortest.scale() > type.scale()
                || (long) shortest.precision() - shortest.scale() > type.precision() - type.scale()) {
            throw doesNotFit(value, type);
        }
        return shortest.setScale(type.scale(), RoundingMode.UNNECESSARY);
    }

    /** The number as it prints: a FLOAT or DOUBLE gives the shortest decimal that has its bits. */
    public static BigDecimal printed(Number value) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        } else if (!isFloating(value)) {
            return BigDecimal.valueOf(value.longValue());
        } else if (!Double.isFinite(value.doubleValue())) {
            throw new RefusedValueException(value + " is not a finite number.");
        }
        return new BigDecimal(
                value instanceof Float
                        ? NumberOutput.toString(value.floatValue(), true)
                        : NumberOutput.toString(value.doubleValue(), true));
    }

    public static RefusedValueException doesNotFit(Object value, Object type) {
        return new RefusedValueException(Values.describe(value) + " does not fit " + type);
    }

    private static Number toFloating(Number value, DataType type) {
        Number nearest = type == BasicType.FLOAT ? (Number) value.floatValue() : (Number) value.doubleValue();
        double held = nearest.doubleValue();
        boolean same;
        if (isFloating(value)) {
            same = Double.compare(held, value.doubleValue()) == 0;
        } else if (!(value instanceof BigDecimal) && Math.abs(held) < (type == BasicType.FLOAT ? 0x1p24 : 0x1p53)) {
            same = true;
        } else {
            BigDecimal wanted = printed(value);
            same = Double.isFinite(held)
                    && (meaning(nearest, type).compareTo(wanted) == 0 || new BigDecimal(held).compareTo(wanted) == 0);
        }
        if (!same) {
            throw doesNotFit(value, type);
        }
        return nearest;
    }

    /** The number that the value stands for, on its way to the type. */
    private static BigDecimal meaning(Number value, DataType type) {
        if (isFloating(value) && !Double.isFinite(value.doubleValue())) {
            throw doesNotFit(value, type);
        }
        return isFloating(value) && value.doubleValue() % 1 == 0 ? new BigDecimal(value.doubleValue()) : printed(value);
    }

    private static boolean isFloating(DataType type) {
        return type == BasicType.FLOAT || type == BasicType.DOUBLE;
    }

    private static boolean isFloating(Number value) {
        return value instanceof Double || value instanceof Float;
    }
}

package rhumb.sql.expression;

import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import rhumb.core.type.SqlType;
import rhumb.sql.type.ValueType;

/**
 * A compiled expression. A fault in a row comes out of its evaluator as a {@code SqlException}.
 *
 * @param source the position of the column that is read, or COMPUTED, or CONSTANT
 */
public record Typed(ValueType type, boolean nullable, Evaluator evaluator, int source, boolean boxOfGeography) {
    private static final int COMPUTED = -1;
    private static final int CONSTANT = -2;
    private static final @Nullable Object[] NO_ROW = {};

    public static Typed of(ValueType type, boolean nullable, Evaluator evaluator) {
        return new Typed(type, nullable, evaluator, COMPUTED, false);
    }

    public static Typed constant(ValueType type, @Nullable Object value) {
        return new Typed(type, value == null, row -> value, CONSTANT, false);
    }

    /** The value at a position of the row. */
    public static Typed column(int index, ValueType type, boolean nullable) {
        return new Typed(type, nullable, row -> row[index], index, false);
    }

    public boolean isConstant() {
        return source == CONSTANT;
    }

    /** The value of a constant. */
    public @Nullable Object value() {
        if (!isConstant()) {
            throw new IllegalStateException("the expression is not constant");
        }
        return evaluator.evaluate(NO_ROW);
    }

    /** The position of the column whose values this gives unchanged, if it does. */
    public OptionalInt column() {
        return source >= 0 ? OptionalInt.of(source) : OptionalInt.empty();
    }

    /** This expression, which may give null although no argument is. */
    public Typed orNull() {
        return new Typed(type, true, evaluator, source, false);
    }

    /** The same values, under a type that they all have. */
    public Typed retyped(ValueType other) {
        return new Typed(other, nullable, evaluator, source, false);
    }

    /** Evaluates an expression that reads no column, once and now. */
    public Typed folded() {
        Typed constant = constant(type, evaluator.evaluate(NO_ROW));
        return boxOfGeography ? constant.asBoxOfGeography() : constant;
    }

    /** Evaluates it now if its one input is constant. */
    public Typed foldedWith(Typed input) {
        return input.isConstant() ? folded() : this;
    }

    /** Marks the box of a GEOGRAPHY, which its type does not tell from other boxes. */
    public Typed asBoxOfGeography() {
        return new Typed(type, nullable, evaluator, source, true);
    }

    /** Whether it is a GEOGRAPHY or is marked as the box of one, so that longitudes 180 and -180 are one meridian. */
    public boolean isOnGlobe() {
        return boxOfGeography || type.is(SqlType.GEOGRAPHY);
    }

    /** For a condition: whether it is true of the row, and neither false nor null. */
    public boolean holdsFor(@Nullable Object[] row) {
        return Boolean.TRUE.equals(evaluator.evaluate(row));
    }
}

package rhumb.connector.file.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Box;
import rhumb.spi.scan.Condition;

/** What is known of one column's values in a file or a row group, without reading them. Null is not known. */
public record Bounds(
        boolean mayHoldNull,
        boolean mayHoldValue,
        @Nullable Object min,
        @Nullable Object max,
        @Nullable Box box) {
    public static final Bounds UNKNOWN = new Bounds(true, true, null, null, null);

    /** Every row has this value. */
    public static Bounds constant(@Nullable Object value) {
        return new Bounds(value == null, value != null, value, value, null);
    }

    /** False only when no row can meet all the conditions. */
    public static boolean mayMeet(List<Condition> conditions, Function<String, Bounds> columns) {
        return conditions.stream().allMatch(condition -> mayMeet(condition, columns));
    }

    private static boolean mayMeet(Condition condition, Function<String, Bounds> columns) {
        if (condition instanceof Condition.Comparison comparison) {
            return columns.apply(comparison.column()).mayMeet(comparison.operator(), comparison.value());
        } else if (condition instanceof Condition.IsNull isNull) {
            return columns.apply(isNull.column()).mayHoldNull;
        } else if (condition instanceof Condition.IsNotNull isNotNull) {
            return columns.apply(isNotNull.column()).mayHoldValue;
        } else if (condition instanceof Condition.BoxIntersects intersects) {
            Bounds bounds = columns.apply(intersects.column());
            return bounds.mayHoldValue && (bounds.box == null || bounds.box.intersects(intersects.box()));
        }
        return ((Condition.AnyOf) condition).alternatives().stream().anyMatch(all -> mayMeet(all, columns));
    }

    private boolean mayMeet(Condition.Operator operator, Object value) {
        if (!mayHoldValue) {
            return false;
        }
        if (min == null
                || max == null
                || min.getClass() != value.getClass()
                || !(value instanceof Comparable || value instanceof byte[])) {
            return true;
        }
        int low = compare(min, value);
        int high = compare(max, value);
        return switch (operator) {
            case EQUAL -> low <= 0 && high >= 0;
            case NOT_EQUAL -> low != 0 || high != 0;
            case LESS -> low < 0;
            case LESS_OR_EQUAL -> low <= 0;
            case GREATER -> high > 0;
            case GREATER_OR_EQUAL -> high >= 0;
        };
    }

    @SuppressWarnings("unchecked") // Both are of one class.
    private static int compare(Object left, Object right) {
        if (left instanceof String text) {
            return Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) right).getBytes(UTF_8));
        } else if (left instanceof byte[] bytes) {
            return Arrays.compareUnsigned(bytes, (byte[]) right);
        } else if (left instanceof Double || left instanceof Float) {
            // Adding zero turns -0.0 into 0.0.
            return Double.compare(((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
        }
        return ((Comparable<Object>) left).compareTo(right);
    }
}

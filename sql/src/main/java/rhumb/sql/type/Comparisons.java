package rhumb.sql.type;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rhumb.core.number.ExactNumbers;

/**
 * Order and equality of values of one type. Text goes by code point, which is the order of its UTF-8 bytes. NaN equals
 * itself and is the greatest number, and the two zeros are equal. Spatial values are equal where SRID and WKB are, and
 * have no order.
 */
public final class Comparisons {
    private Comparisons() {}

    /** The order of values that are not null; empty for a type that has none. */
    public static Optional<Comparator<Object>> order(ValueType type) {
        Comparator<Object> order = switch (type.sqlType()) {
            case TINYINT, SMALLINT, INT, BIGINT ->
                (a, b) -> Long.compare(((Number) a).longValue(), ((Number) b).longValue());
            case FLOAT, DOUBLE ->
                (a, b) -> Double.compare(((Number) a).doubleValue() + 0.0, ((Number) b).doubleValue() + 0.0);
            case DECIMAL -> (a, b) -> ExactNumbers.printed((Number) a).compareTo(ExactNumbers.printed((Number) b));
            case STRING -> (a, b) -> compareCodePoints((String) a, (String) b);
            case BYTES -> (a, b) -> Arrays.compareUnsigned((byte[]) a, (byte[]) b);
            case BOOLEAN, NULL -> Comparator.comparing(Boolean.class::cast);
            case DATE -> Comparator.comparing(LocalDate.class::cast);
            case TIME -> Comparator.comparing(Duration.class::cast);
            case TIMESTAMP -> Comparator.comparing(LocalDateTime.class::cast);
            case TIMESTAMP_TZ -> Comparator.comparing(Instant.class::cast);
            case ARRAY, MAP, ROW, GEOMETRY, GEOGRAPHY -> null;
        };
        return Optional.ofNullable(order);
    }

    /** An object whose {@code equals} and {@code hashCode} are those of SQL's {@code =}, among values of one type. */
    public static @Nullable Object key(@Nullable Object value) {
        if (value instanceof Double number) {
            return number + 0.0;
        } else if (value instanceof Float number) {
            return number + 0.0f;
        } else if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        } else if (value instanceof List<?> list) {
            return list.stream().map(Comparisons::key).toList();
        } else if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> keys = new HashMap<>();
            map.forEach((name, item) -> keys.put(key(name), key(item)));
            return keys;
        }
        return value;
    }

    /** Equality of two values of one type, where null equals null. */
    public static boolean equal(@Nullable Object left, @Nullable Object right) {
        return Objects.equals(key(left), key(right));
    }

    private static int compareCodePoints(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return left.length() - right.length();
    }
}

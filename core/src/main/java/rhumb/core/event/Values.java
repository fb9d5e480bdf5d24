package rhumb.core.event;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;

/** What holds for a value of any type: its size, its equality and its look in a message. */
@Internal
public final class Values {
    private static final int LONGEST_SHOWN = 120;

    private Values() {}

    /** Equality by content, for bytes inside lists and maps too. */
    public static boolean equal(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Collection<?> lefts && right instanceof Collection<?> rights) {
            Iterator<?> others = rights.iterator();
            return lefts.size() == rights.size() && lefts.stream().allMatch(value -> equal(value, others.next()));
        }
        if (left instanceof Map<?, ?> lefts && right instanceof Map<?, ?> rights) {
            return equal(lefts.keySet(), rights.keySet()) && equal(lefts.values(), rights.values());
        }
        return Objects.deepEquals(left, right);
    }

    /** A value for a message, cut short where it is long. */
    public static String describe(@Nullable Object value) {
        String text;
        if (value instanceof byte[] bytes) {
            text = "0x" + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, LONGEST_SHOWN));
        } else if (value instanceof BigDecimal decimal) {
            // A huge exponent has no plain form that fits the heap.
            text = Math.abs((long) decimal.scale()) > LONGEST_SHOWN ? decimal.toString() : decimal.toPlainString();
        } else if (value instanceof List<?> list) {
            return list.stream().map(Values::describe).collect(Collectors.joining(", ", "[", "]"));
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> describe(entry.getKey()) + "=" + describe(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else {
            text = String.valueOf(value);
        }
        String shown = text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
        return value instanceof String ? '"' + shown + '"' : shown;
    }

    /** Whether the text, without its quotes, is what {@link #describe} leaves of a longer value. */
    public static boolean isCutShort(String text) {
        return text.length() == LONGEST_SHOWN + "...".length() && text.endsWith("...");
    }

    /** Names a row by its table and primary key, also while its other values are still being read. */
    public static String describeRow(CatalogTable table, @Nullable Object[] values) {
        List<String> key = table.primaryKeyColumns();
        int[] indexes = table.indexesOf(key);
        return table.id() + (key.isEmpty() ? "" : ", " + describeKey(key, part -> values[indexes[part]]));
    }

    /** Such as {@code key id=7}. The function gives the value of each column, by its place in the list. */
    public static String describeKey(List<String> columns, IntFunction<@Nullable Object> values) {
        return "key " + describeColumns(columns, values);
    }

    /** The same without the word: {@code id=7}. */
    public static String describeColumns(List<String> columns, IntFunction<@Nullable Object> values) {
        return IntStream.range(0, columns.size())
                .mapToObj(part -> columns.get(part) + "=" + describe(values.apply(part)))
                .collect(Collectors.joining(", "));
    }

    public static long estimatedBytes(@Nullable Object value) {
        if (value == null) {
            return 4;
        } else if (value instanceof String text) {
            return 44L + text.length();
        } else if (value instanceof Number) {
            return 28;
        } else if (value instanceof Geometry geometry) {
            return 44L + geometry.wkbLength();
        } else if (value instanceof byte[] bytes) {
            return 20L + bytes.length;
        } else if (value instanceof LocalDateTime) {
            return 76;
        } else if (value instanceof Collection<?> values) {
            return 40 + values.stream().mapToLong(Values::estimatedBytes).sum();
        } else if (value instanceof Map<?, ?> map) {
            return estimatedBytes(map.keySet()) + estimatedBytes(map.values());
        }
        return 28;
    }
}

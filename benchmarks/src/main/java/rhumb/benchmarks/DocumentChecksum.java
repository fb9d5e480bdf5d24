package rhumb.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The sum of a document's numbers and of its texts' CRC-32, at any depth and in any order, which MySQL can work out from
 * the tables. It is weighted by the key, so that a child under the wrong parent shows.
 */
public final class DocumentChecksum {
    /** The weight of the root {@code p}. */
    public static final String WEIGHT_SQL = "(1 + p.id % 97)";

    private DocumentChecksum() {}

    /** The key comes first, and objects and arrays are lists. */
    static long of(List<@Nullable Object> document) {
        return weighted(((Number) requireNonNull(document.get(0))).longValue(), sum(document));
    }

    public static long weighted(long key, long sum) {
        return (1 + key % 97) * sum;
    }

    public static long ofText(byte[] utf8) {
        CRC32 crc = new CRC32();
        crc.update(utf8);
        return crc.getValue();
    }

    private static long sum(@Nullable Object value) {
        if (value instanceof List<?> parts) {
            long sum = 0;
            for (Object part : parts) {
                sum += sum(part);
            }
            return sum;
        }
        if (value instanceof String text) {
            return ofText(text.getBytes(UTF_8));
        }
        return value == null ? 0 : ((Number) value).longValue();
    }
}

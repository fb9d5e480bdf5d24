package rhumb.connector.mysql.schema;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A column's type with its parameters.
 *
 * @param length the characters, bytes, bits, digits or dimensions declared; of an integer 1 for TINYINT(1), else 0
 * @param scale the digits after the point, or of a second's fraction
 * @param labels the members of an ENUM or SET, in order
 */
public record ColumnType(MySqlType kind, int length, int scale, boolean unsigned, List<String> labels)
        implements Serializable {
    private static final Pattern SPELLING = Pattern.compile("(\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?");
    private static final Pattern LABEL = Pattern.compile("'((?:[^']++|'')*+)'");

    public ColumnType {
        labels = List.copyOf(labels);
        if (kind.family() == MySqlType.Family.INTEGER || kind == MySqlType.YEAR) {
            // Display widths mean nothing, and MySQL 8 forgets all but this one.
            length = kind == MySqlType.TINYINT && length == 1 && !unsigned ? 1 : 0;
        }
    }

    public static ColumnType of(MySqlType kind, int length, int scale) {
        return new ColumnType(kind, length, scale, false, List.of());
    }

    /** Reads a {@code COLUMN_TYPE} of {@code information_schema}, which is also what {@link #toString()} gives. */
    public static ColumnType parse(String spelling) {
        Matcher parts = SPELLING.matcher(spelling);
        MySqlType kind = parts.lookingAt() ? MySqlType.named(parts.group(1)) : MySqlType.UNKNOWN;
        if (kind == MySqlType.UNKNOWN) {
            return of(kind, 0, 0);
        }
        if (kind.family() == MySqlType.Family.LABELS) {
            List<String> labels = LABEL.matcher(spelling)
                    .results()
                    .map(label -> Generation.unescape(label.group(1).replace("''", "'")))
                    .toList();
            return new ColumnType(kind, 0, 0, false, labels);
        }
        int first = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
        int second = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        return hasFraction(kind)
                ? of(kind, 0, first)
                : new ColumnType(kind, first, second, spelling.contains(" unsigned"), List.of());
    }

    public static boolean hasFraction(MySqlType kind) {
        return kind == MySqlType.TIME || kind == MySqlType.DATETIME || kind == MySqlType.TIMESTAMP;
    }

    /** The bits of an integer, without its sign. */
    public int bits() {
        return kind.width() * 8 - (unsigned ? 0 : 1);
    }

    /** The most bytes of a TEXT or BLOB. */
    public long capacity() {
        return (1L << (8 * kind.width())) - 1;
    }

    /** The most characters of an ENUM's or a SET's value. */
    public int longestText() {
        IntStream lengths = labels.stream().mapToInt(String::length);
        return kind == MySqlType.ENUM ? lengths.max().orElse(0) : Math.max(0, lengths.sum() + labels.size() - 1);
    }

    /** This type as the catalog shows it. */
    public ColumnType asInCatalog() {
        List<String> shown = labels.stream().map(ColumnType::asInCatalog).toList();
        return new ColumnType(kind, length, scale, unsigned, shown);
    }

    /** The catalog shows each character of a label that lies outside the Basic Multilingual Plane as "?". */
    public static String asInCatalog(String label) {
        return label.replaceAll("[\\x{10000}-\\x{10FFFF}]", "?");
    }

    @Override
    public String toString() {
        String parameters = "";
        if (!labels.isEmpty()) {
            parameters = labels.stream()
                    .map(label -> label.replace("\\", "\\\\").replace("'", "''"))
                    .collect(Collectors.joining("','", "('", "')"));
        } else if (hasFraction(kind)) {
            parameters = scale == 0 ? "" : "(" + scale + ")";
        } else if (length > 0) {
            parameters = "(" + length + (scale > 0 ? "," + scale : "") + ")";
        }
        return kind.name().toLowerCase(Locale.ROOT) + parameters + (unsigned ? " unsigned" : "");
    }
}

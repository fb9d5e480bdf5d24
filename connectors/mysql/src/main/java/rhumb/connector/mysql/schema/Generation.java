package rhumb.connector.mysql.schema;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rhumb.connector.mysql.connection.Identifiers;

/**
 * How MySQL computes a generated column.
 *
 * @param expression SQL that means the same under any sql_mode, with each column's name in backticks; empty if not known
 */
public record Generation(String expression, boolean stored) implements Serializable {
    private static final String NAME = "((?:`[^`]*+`)++)";
    private static final Pattern PRINTED = Pattern.compile("(?s)" + NAME + "|(_\\w+)?'((?:[^'\\\\]++|\\\\.)*+)'");
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)");
    private static final Pattern PART = Pattern.compile("(?i)'[^']*+'|" + NAME + "( IS\\b)?|(FROM_UNIXTIME)");

    /** The catalog escapes the whole expression once more, and shows each of its bytes as a character. */
    static Generation fromCatalog(String shown, boolean stored) {
        String sql = PRINTED.matcher(unescape(shown))
                .replaceAll(part -> Matcher.quoteReplacement(
                        part.group(1) != null
                                ? new String(part.group().getBytes(ISO_8859_1), UTF_8)
                                : literal(
                                        Objects.requireNonNullElse(part.group(2), ""),
                                        unescape(part.group(3)).getBytes(ISO_8859_1))));
        return new Generation(sql, stored);
    }

    static String unescape(String text) {
        return ESCAPE.matcher(text).replaceAll(escape -> {
            int known = "0nrZ".indexOf(escape.group(1));
            return Matcher.quoteReplacement(known < 0 ? escape.group(1) : "\0\n\r\032".substring(known, known + 1));
        });
    }

    /**
     * A string, spelled with no escape.
     *
     * @param introducer such as {@code _latin1}; empty for bytes in UTF-8
     */
    public static String literal(String introducer, byte[] bytes) {
        String text = new String(bytes, ISO_8859_1);
        return text.matches("[ -~&&[^'\\\\]]*")
                ? introducer + "'" + text + "'"
                : (introducer.isEmpty() ? "_utf8mb4" : introducer) + " X'"
                        + HexFormat.of().formatHex(bytes) + "'";
    }

    /** Whether the expression reads the column. One that is not known may read any. */
    public boolean reads(MySqlColumn column) {
        return expression.isEmpty() || uses(column).findAny().isPresent();
    }

    /**
     * Whether the session's time zone may bear on the value, given the values of the other columns.
     *
     * @param type that of the generated column
     */
    public boolean dependsOnZone(ColumnType type, List<MySqlColumn> columns) {
        boolean temporal = type.kind() == MySqlType.DATE || ColumnType.hasFraction(type.kind());
        return type.kind() == MySqlType.TIMESTAMP
                || PART.matcher(expression).results().anyMatch(part -> part.group(3) != null)
                || columns.stream()
                        // Text may hold a time with an offset.
                        .filter(column -> column.type().kind() == MySqlType.TIMESTAMP
                                || (temporal
                                        && (column.type().kind().hasCollation()
                                                || column.type().kind() == MySqlType.JSON)))
                        .flatMap(this::uses)
                        // IS NULL looks at no clock.
                        .anyMatch(use -> use.group(2) == null);
    }

    private Stream<MatchResult> uses(MySqlColumn column) {
        return PART.matcher(expression)
                .results()
                .filter(part -> part.group(1) != null && column.isNamed(Identifiers.unquote(part.group(1))));
    }
}

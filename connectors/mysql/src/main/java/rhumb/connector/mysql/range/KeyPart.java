package rhumb.connector.mysql.range;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.schema.ColumnType;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlType;
import rhumb.connector.mysql.value.TimeConverter;

/**
 * One column of a {@link SplitKey}, and its values as SQL literals.
 *
 * @param position the column's place in a row
 */
record KeyPart(MySqlColumn column, int position, boolean descending) implements Serializable {
    private static final DateTimeFormatter DATE_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    /** How a literal is written. */
    enum Form {
        EXACT,
        APPROXIMATE,
        TEMPORAL,
        TEXT,
        BYTES,
        /** MySQL cannot scan a range of it. */
        NONE
    }

    Form form() {
        return switch (kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL, BIT, YEAR, ENUM -> Form.EXACT;
            case FLOAT, DOUBLE -> Form.APPROXIMATE;
            case DATE, TIME, DATETIME, TIMESTAMP -> Form.TEMPORAL;
            case CHAR, VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT -> Form.TEXT;
            case BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB -> Form.BYTES;
            default -> Form.NONE;
        };
    }

    MySqlType kind() {
        return column.type().kind();
    }

    boolean isInteger() {
        return kind().family() == MySqlType.Family.INTEGER;
    }

    String name() {
        return Identifiers.quote(column.name());
    }

    /** The expression from whose ASCII text {@link #literalOfText} makes the exact stored value. */
    String select() {
        return switch (form()) {
            case EXACT -> name() + " + 0";
            case APPROXIMATE -> name() + " * 1e0";
            case TEMPORAL -> "CAST(" + name() + " AS CHAR)";
            case TEXT, BYTES, NONE -> "HEX(" + name() + ")";
        };
    }

    String literalOfText(String text) {
        return switch (form()) {
            case EXACT -> text;
            case APPROXIMATE -> text.contains("e") ? text : text + "e0";
            case TEMPORAL -> "'" + text + "'";
            case TEXT -> "_" + column.charset() + " X'" + text + "'" + collate();
            case BYTES, NONE -> "X'" + text + "'";
        };
    }

    /** The literal of a converted value. Null stands for the zero date, the only value of a key that becomes null. */
    String literalOfValue(@Nullable Object value) {
        if (value == null) {
            return kind() == MySqlType.DATE ? "'0000-00-00'" : dateTime("0000-00-00 00:00:00.000000");
        } else if (value instanceof String label && kind() == MySqlType.ENUM) {
            List<String> labels = column.type().labels();
            return Integer.toString(labels.indexOf(labels.contains(label) ? label : ColumnType.asInCatalog(label)) + 1);
        } else if (value instanceof String text) {
            return "CONVERT(_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "' USING "
                    + column.charset() + ")" + collate();
        } else if (value instanceof byte[] bytes) {
            return literalOfText(HexFormat.of().formatHex(bytes));
        } else if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof Number number && form() == Form.APPROXIMATE) {
            return literalOfText(Double.toString(number.doubleValue()).replace('E', 'e'));
        } else if (value instanceof LocalDateTime wallClock) {
            return dateTime(DATE_TIME.format(wallClock));
        } else if (value instanceof Instant instant) {
            return dateTime(DATE_TIME.format(instant.atOffset(ZoneOffset.UTC)));
        } else if (value instanceof Duration time) {
            return literalOfText(TimeConverter.text(time));
        }
        return literalOfText(value.toString());
    }

    /** With as many digits as the server prints, so that two such literals compare as their texts do. */
    private String dateTime(String withMicroseconds) {
        int scale = column.type().scale();
        return literalOfText(withMicroseconds.substring(0, scale == 0 ? 19 : 20 + scale));
    }

    private String collate() {
        return " COLLATE " + column.collation();
    }

    /** The column compared with a literal, where {@code >} means later in the index. */
    String compare(String operator, String literal) {
        String actual = !descending
                ? operator
                : operator.startsWith(">") ? operator.replace('>', '<') : operator.replace('<', '>');
        if (kind() != MySqlType.ENUM || actual.equals("=")) {
            return name() + " " + actual + " " + literal;
        }
        // An index serves only equalities of an ENUM.
        int bound = Integer.parseInt(literal);
        String ordinals = IntStream.rangeClosed(0, column.type().labels().size())
                .filter(ordinal -> actual.contains(ordinal < bound ? "<" : ordinal > bound ? ">" : "="))
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(","));
        // A plain FALSE would leave one equality, and MySQL then sorts all of that member's rows for each range.
        return ordinals.isEmpty()
                ? "(" + name() + " = 0 AND " + name() + " + 0 > 0)"
                : name() + " IN (" + ordinals + ")";
    }
}

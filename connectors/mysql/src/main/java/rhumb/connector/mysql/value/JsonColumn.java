package rhumb.connector.mysql.value;

import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.schema.ColumnType;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlType;
import rhumb.core.geometry.Geometry;

/**
 * A decoded column on its way back to MySQL through JSON_TABLE, where it has its own type and collation again.
 *
 * @param index its place in a row
 * @param position its place in the JSON array that stands for a row
 */
record JsonColumn(MySqlColumn column, int index, int position) {
    /** Its entry among JSON_TABLE's columns. */
    String declaration() {
        String type = travelsInHex() || kind() == MySqlType.JSON
                ? "LONGTEXT CHARACTER SET utf8mb4"
                // JSON_TABLE puts the wrong bits into a BIT.
                : kind() == MySqlType.BIT ? "BIGINT UNSIGNED" : typeOf(column);
        return name() + " " + type + " PATH '$[" + position + "]'";
    }

    /** The expression that makes the column of that entry. */
    String select() {
        return (travelsInHex()
                        ? "UNHEX(" + name() + ")"
                        : kind() == MySqlType.JSON ? "CAST(" + name() + " AS JSON)" : name())
                + " AS " + name();
    }

    static String typeOf(MySqlColumn column) {
        ColumnType type = column.type();
        // Such a label may not be the true one, or reads differently under some sql_mode.
        boolean doubtful = type.labels().stream().anyMatch(label -> label.contains("?") || label.contains("\\"));
        String spelling = doubtful ? "LONGTEXT" : type.toString();
        return column.collation() == null
                ? spelling
                : spelling + " CHARACTER SET " + Identifiers.quote(column.charset()) + " COLLATE "
                        + Identifiers.quote(column.collation());
    }

    String json(@Nullable Object[] row) {
        Object value = row[index];
        if (value == null) {
            // Where no null can be, it was read from a zero date.
            return column.nullable() ? "null" : "\"0000-00-00\"";
        } else if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        } else if (value instanceof Float number) {
            return Double.toString(number);
        } else if (value instanceof Number && !(value instanceof BigDecimal)) {
            return value.toString();
        }
        return new TextNode(text(value)).toString();
    }

    private static String text(Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof Instant instant) {
            return text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
        } else if (value instanceof LocalDateTime clock) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(clock);
        } else if (value instanceof Duration time) {
            return TimeConverter.text(time);
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        } else if (value instanceof Geometry shape) {
            return littleEndian((int) shape.srid()) + text(shape.wkb());
        } else if (value instanceof List<?> vector) {
            return vector.stream()
                    .map(element -> littleEndian(Float.floatToRawIntBits((Float) element)))
                    .collect(Collectors.joining());
        }
        return value.toString();
    }

    private static String littleEndian(int bits) {
        return HexFormat.of().toHexDigits(Integer.reverseBytes(bits));
    }

    private boolean travelsInHex() {
        return kind().family() == MySqlType.Family.BYTES
                || kind().family() == MySqlType.Family.SPATIAL
                || kind() == MySqlType.VECTOR;
    }

    private MySqlType kind() {
        return column.type().kind();
    }

    private String name() {
        return Identifiers.quote(column.name());
    }
}

package rhumb.connector.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.schema.ColumnType;
import rhumb.connector.mysql.schema.Generation;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.core.table.CatalogTable;

/** The query that computes one virtual column. Rows go to MySQL as JSON, which JSON_TABLE turns into typed columns. */
final class VirtualColumn {
    private static final int QUERY_CHARACTERS = 1 << 20;

    private final int index;
    private final Converter converter;
    private final List<JsonColumn> bases = new ArrayList<>();
    private final String head;
    private final String tail;

    VirtualColumn(MySqlTable definition, CatalogTable table, MySqlColumn column, Generation generation) {

        index = definition.columns().indexOf(column);
        converter = Converter.allOf(definition, table, null)[index];
        for (int i = 0; i < definition.columns().size(); i++) {
            if (generation.reads(definition.columns().get(i))) {
                bases.add(new JsonColumn(definition.columns().get(i), i, bases.size()));
            }
        }
        String number = "n";
        while (definition.column(number).isPresent()) {
            number += "_";
        }
        head = "SELECT " + converter.select(stored("(" + generation.expression() + ")", column)) + " FROM (SELECT "
                + number
                + bases.stream().map(base -> ", " + base.select()).collect(Collectors.joining())
                + " FROM JSON_TABLE(_utf8mb4 X'";
        tail = "', '$[*]' COLUMNS (" + number + " FOR ORDINALITY"
                + bases.stream().map(base -> ", " + base.declaration()).collect(Collectors.joining())
                + ")) AS sent) AS typed ORDER BY " + number;
    }

    void compute(Connection connection, List<@Nullable Object[]> rows) throws SQLException {
        int next = 0;
        while (next < rows.size()) {
            int first = next;
            StringBuilder json = new StringBuilder("[");
            while (next < rows.size() && json.length() < QUERY_CHARACTERS) {
                @Nullable Object[] row = rows.get(next);
                json.append(next++ == first ? "" : ",")
                        .append(bases.stream().map(base -> base.json(row)).collect(Collectors.joining(",", "[", "]")));
            }
            ask(connection, json.append(']').toString(), rows.subList(first, next));
        }
    }

    private void ask(Connection connection, String json, List<@Nullable Object[]> rows) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try (ResultSet result =
                    statement.executeQuery(head + HexFormat.of().formatHex(json.getBytes(UTF_8)) + tail)) {
                for (@Nullable Object[] row : rows) {
                    result.next();
                    byte[] text = result.getBytes(1);
                    try {
                        row[index] = text == null ? null : converter.fromText(text, 0, text.length);
                    } catch (BadValueException e) {
                        row[index] = e.placeholder();
                    }
                }
            }
        }
    }

    /** The value as storing it in the column would round, clip or convert it. */
    private static String stored(String value, MySqlColumn column) {
        ColumnType type = column.type();
        String text = "CAST(" + value + " AS CHAR" + (type.length() > 0 ? "(" + type.length() + ")" : "")
                + " CHARACTER SET " + Identifiers.quote(column.charset()) + ")";
        return switch (type.kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
                integer(value, type.bits(), type.unsigned() ? "0" : "-" + BigInteger.TWO.pow(type.bits()));
            case BIT -> integer(value, type.length(), "0");
            case DECIMAL -> "CAST(" + value + " AS DECIMAL(" + type.length() + "," + type.scale() + "))";
            case FLOAT, DOUBLE -> type.length() == 0 ? value : places("(" + value + " * 1e0)", type.scale());
            case YEAR, DATE, JSON -> "CAST(" + value + " AS " + type.kind() + ")";
            case TIME -> "CAST(" + value + " AS TIME(" + type.scale() + "))";
            case DATETIME, TIMESTAMP -> "CAST(" + value + " AS DATETIME(" + type.scale() + "))";
            case CHAR -> "RTRIM(" + text + ")";
            case VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT -> text;
            case BINARY -> "CAST(" + value + " AS BINARY(" + type.length() + "))";
            case VARBINARY -> "LEFT(CAST(" + value + " AS BINARY), " + type.length() + ")";
            case TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB -> "CAST(" + value + " AS BINARY)";
            // The text itself is for a label that the catalog shows with a "?".
            case ENUM, SET ->
                "COALESCE((SELECT label FROM JSON_TABLE(JSON_ARRAY(" + text + "), '$' COLUMNS (label "
                        + JsonColumn.typeOf(column) + " PATH '$[0]')) AS member), " + text + ")";
            default -> value;
        };
    }

    /** A column rounds the fraction alone, which may differ from ROUND in the last bit. */
    private static String places(String value, int scale) {
        return "(FLOOR(" + value + ") + ROUND((" + value + " - FLOOR(" + value + ")) * 1e" + scale + ") / 1e" + scale
                + ")";
    }

    /** A column rounds half a double to the even number, as ROUND does, and all else away from zero, as CAST does. */
    private static String integer(String value, int bits, String least) {
        String rounded = "IF(JSON_TYPE(JSON_EXTRACT(JSON_ARRAY(" + value + "), '$[0]')) = 'DOUBLE', CAST(ROUND(" + value
                + ") AS DECIMAL(65)), CAST(" + value + " AS DECIMAL(65)))";
        return "LEAST(GREATEST(" + rounded + ", " + least + "), "
                + BigInteger.TWO.pow(bits).subtract(BigInteger.ONE) + ")";
    }
}

package rhumb.connector.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Set;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.core.table.TableId;

/** A key's text, in a character set with codes that share a Unicode character or have none. Those are refused. */
record KeyTextConverter(TableId table, MySqlColumn column, TextConverter stored) implements Converter {
    /** In these character sets each text has one spelling. MySQL's latin1 gives all 256 bytes a character of their own. */
    static final Set<String> ONE_TO_ONE = Set.of("utf8mb4", "utf8mb3", "utf16", "utf16le", "utf32", "latin1");

    private static final char EXACT = '=';

    /** The text after a mark if it converts back to its own bytes, and otherwise those bytes in hexadecimal. */
    @Override
    public String select(String name) {
        String unicode = "CONVERT(" + name + " USING utf8mb4)";
        return "IF(CAST(CONVERT(" + unicode + " USING " + Identifiers.quote(column.charset()) + ") AS BINARY) = CAST("
                + name + " AS BINARY), CONCAT('" + EXACT + "', " + unicode + "), HEX(" + name + "))";
    }

    @Override
    public String fromText(byte[] bytes, int offset, int length) {
        if (bytes[offset] != EXACT) {
            throw refusal(new String(bytes, offset, length, UTF_8));
        }
        return new String(bytes, offset + 1, length - 1, UTF_8);
    }

    @Override
    public String fromBinlog(byte[] bytes, int offset, int length) {
        if (!stored.roundTrips(bytes, offset, length)) {
            throw refusal(HexFormat.of().withUpperCase().formatHex(bytes, offset, offset + length));
        }
        return stored.fromBinlog(bytes, offset, length);
    }

    private BadValueException refusal(String hex) {
        String value = "0x" + hex + " in " + column.charset() + ", which Unicode cannot tell from another key";
        return BadValueException.inKey(table, column.name(), value, "HEX(%s) = '" + hex + "'");
    }
}

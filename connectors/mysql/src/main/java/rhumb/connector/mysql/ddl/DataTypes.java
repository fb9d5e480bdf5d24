package rhumb.connector.mysql.ddl;

import static io.debezium.ddl.parser.mysql.generated.MySqlParser.BIGINT_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.BINARY_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.BLOB_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.BOOLEAN_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.BOOL_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.BYTE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.CHAR_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.DECIMAL_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.DOUBLE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.FIXED_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.FLOAT_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.INT_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.LONGBLOB_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.LONG_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.MEDIUMBLOB_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.MEDIUMINT_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.NATIONAL_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.NCHAR_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.NUMERIC_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.NVARCHAR_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.REAL_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_ascii;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_charsetWithOptBinary;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_fieldLength;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_fieldOptions;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_precision;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_textString;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_textStringLiteral;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_typeDatetimePrecision;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_unicode;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.SERIAL_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.SMALLINT_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.TINYBLOB_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.TINYINT_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.UNSIGNED_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.VARBINARY_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.VARCHAR_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.VARYING_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.YEAR_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.ZEROFILL_SYMBOL;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rhumb.connector.mysql.schema.Collations;
import rhumb.connector.mysql.schema.ColumnType;
import rhumb.connector.mysql.schema.MySqlType;

/** Resolves a declared type, with its synonyms and defaults, to the one that MySQL stores. */
final class DataTypes {
    private static final int LONGEST_VARCHAR = 65_535;
    private static final int FLOAT_BITS = 24;
    private static final int DEFAULT_DIMENSIONS = 2048;
    private static final List<MySqlType> TEXTS =
            List.of(MySqlType.TINYTEXT, MySqlType.TEXT, MySqlType.MEDIUMTEXT, MySqlType.LONGTEXT);

    private DataTypes() {}

    /** The type as declared, before its character set has its say. A binary type is still its text twin. */
    static ColumnType declared(Syntax type) {
        List<Long> numbers = Stream.of(RULE_precision, RULE_fieldLength, RULE_typeDatetimePrecision)
                .flatMap(rule -> type.find(rule).stream())
                .findFirst()
                .map(Syntax::numbers)
                .orElse(List.of());
        int length = numbers.isEmpty() ? 0 : (int) Math.min(Integer.MAX_VALUE, numbers.get(0));
        int scale = numbers.size() < 2 ? 0 : numbers.get(1).intValue();
        boolean unsigned = type.firstToken() == SERIAL_SYMBOL
                || type.has(RULE_fieldOptions, UNSIGNED_SYMBOL)
                || type.has(RULE_fieldOptions, ZEROFILL_SYMBOL);
        MySqlType kind = kind(type);
        List<String> labels =
                type.all(RULE_textString).stream().map(DataTypes::label).toList();
        return switch (kind) {
            case TINYINT -> new ColumnType(kind, type.has(TINYINT_SYMBOL) ? length : 1, 0, unsigned, List.of());
            case DECIMAL -> new ColumnType(kind, length == 0 ? 10 : length, scale, unsigned, List.of());
            case FLOAT ->
                numbers.size() == 1
                        ? new ColumnType(length > FLOAT_BITS ? MySqlType.DOUBLE : kind, 0, 0, unsigned, List.of())
                        : new ColumnType(kind, length, scale, unsigned, List.of());
            case BIT, CHAR -> ColumnType.of(kind, numbers.isEmpty() ? 1 : length, 0);
            case VECTOR -> ColumnType.of(kind, numbers.isEmpty() ? DEFAULT_DIMENSIONS : length, 0);
            case TIME, DATETIME, TIMESTAMP -> ColumnType.of(kind, 0, length);
            case YEAR -> ColumnType.of(kind, 0, 0);
            case ENUM, SET -> new ColumnType(kind, 0, 0, false, labels);
            default -> new ColumnType(kind, length, scale, unsigned, List.of());
        };
    }

    private static MySqlType kind(Syntax type) {
        boolean varying = type.has(VARYING_SYMBOL) || type.has(VARCHAR_SYMBOL);
        return switch (type.firstToken()) {
            case TINYINT_SYMBOL, BOOL_SYMBOL, BOOLEAN_SYMBOL -> MySqlType.TINYINT;
            case SMALLINT_SYMBOL -> MySqlType.SMALLINT;
            case MEDIUMINT_SYMBOL -> MySqlType.MEDIUMINT;
            case INT_SYMBOL -> MySqlType.INT;
            case BIGINT_SYMBOL, SERIAL_SYMBOL -> MySqlType.BIGINT;
            case DECIMAL_SYMBOL, NUMERIC_SYMBOL, FIXED_SYMBOL -> MySqlType.DECIMAL;
            case FLOAT_SYMBOL -> MySqlType.FLOAT;
            case DOUBLE_SYMBOL -> MySqlType.DOUBLE;
            case REAL_SYMBOL ->
                type.statement().hasMode(DdlStatement.REAL_AS_FLOAT) ? MySqlType.FLOAT : MySqlType.DOUBLE;
            case YEAR_SYMBOL -> MySqlType.YEAR;
            case CHAR_SYMBOL, NCHAR_SYMBOL, NATIONAL_SYMBOL, BINARY_SYMBOL ->
                varying ? MySqlType.VARCHAR : MySqlType.CHAR;
            case VARCHAR_SYMBOL, NVARCHAR_SYMBOL, VARBINARY_SYMBOL -> MySqlType.VARCHAR;
            case TINYBLOB_SYMBOL -> MySqlType.TINYTEXT;
            case BLOB_SYMBOL -> MySqlType.TEXT;
            case MEDIUMBLOB_SYMBOL, LONG_SYMBOL -> MySqlType.MEDIUMTEXT;
            case LONGBLOB_SYMBOL -> MySqlType.LONGTEXT;
            default -> {
                MySqlType named = MySqlType.named(type.node().getStart().getText());
                if (named == MySqlType.UNKNOWN) {
                    throw type.unknown();
                }
                yield named;
            }
        };
    }

    /** The character set that a type's own spelling implies, as NCHAR and BLOB do. */
    static Optional<String> impliedCharset(Syntax type) {
        return switch (type.firstToken()) {
            case BINARY_SYMBOL, VARBINARY_SYMBOL, TINYBLOB_SYMBOL, BLOB_SYMBOL, MEDIUMBLOB_SYMBOL, LONGBLOB_SYMBOL ->
                Optional.of(Collations.BINARY);
            case NCHAR_SYMBOL, NATIONAL_SYMBOL, NVARCHAR_SYMBOL -> Optional.of("utf8mb3");
            default -> {
                if (type.has(VARBINARY_SYMBOL) || type.has(RULE_charsetWithOptBinary, BYTE_SYMBOL)) {
                    yield Optional.of(Collations.BINARY);
                }
                yield type.find(RULE_ascii)
                        .map(found -> "latin1")
                        .or(() -> type.find(RULE_unicode).map(found -> "ucs2"));
            }
        };
    }

    /** Whether the type has the attribute BINARY, which asks for its character set's {@code _bin} collation. */
    static boolean sortsByCode(Syntax type) {
        return (type.has(BINARY_SYMBOL) && type.firstToken() != BINARY_SYMBOL)
                || Stream.of(RULE_charsetWithOptBinary, RULE_ascii, RULE_unicode)
                        .flatMap(rule -> type.find(rule).stream())
                        .anyMatch(clause -> clause.has(BINARY_SYMBOL));
    }

    /** A text type in a character set: TEXT(n) and a VARCHAR too long for it are sized, and binary makes bytes of it. */
    static ColumnType inCharset(ColumnType type, String charset) {
        if (type.kind().family() != MySqlType.Family.TEXT) {
            return type;
        }
        long bytes = (long) type.length() * Collations.maxBytes(charset);
        ColumnType sized = (type.kind().width() > 0 && bytes > 0) || bytes > LONGEST_VARCHAR ? textOf(bytes) : type;
        if (!charset.equals(Collations.BINARY)) {
            return sized;
        }
        String twin = sized.kind().name().replace("CHAR", "BINARY").replace("TEXT", "BLOB");
        return ColumnType.of(MySqlType.valueOf(twin), sized.length(), 0);
    }

    /** The type after CONVERT TO CHARACTER SET, which widens a TEXT to hold as many characters as before. */
    static ColumnType converted(ColumnType type, String from, String to) {
        boolean text = TEXTS.contains(type.kind());
        return inCharset(
                text ? textOf(type.capacity() / Collations.maxBytes(from) * Collations.maxBytes(to)) : type, to);
    }

    private static ColumnType textOf(long bytes) {
        return TEXTS.stream()
                .map(kind -> ColumnType.of(kind, 0, 0))
                .filter(type -> type.capacity() >= bytes || type.kind() == MySqlType.LONGTEXT)
                .findFirst()
                .orElseThrow();
    }

    private static String label(Syntax label) {
        if (label.find(RULE_textStringLiteral).isPresent()) {
            return label.string().replaceAll(" +\\z", "");
        }
        // A label in hexadecimal is in the column's own character set. Nearly all of those agree on ASCII.
        Matcher ascii = Pattern.compile("(?i)(?:0x|x')((?:[0-7][0-9a-f])*)'?").matcher(label.source());
        if (!ascii.matches()) {
            throw label.unknown();
        }
        return new String(HexFormat.of().parseHex(ascii.group(1)), UTF_8);
    }
}

package rhumb.connector.mysql.ddl;

import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import rhumb.connector.mysql.schema.Collations;
import rhumb.connector.mysql.schema.ColumnType;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.MySqlType;

/**
 * Lists the changes to a column that are known to leave every value as a job reads it. Each other one gives a reason
 * to read the table again.
 */
final class Rewrites {
    private static final Set<String> ALL_OF_UNICODE = Set.of("utf8mb4", "utf16", "utf16le", "utf32");

    private final boolean strict;
    private final boolean padsChar;

    /** Only an engine that can undo a statement is sure to refuse it for a later row's sake. */
    Rewrites(DdlStatement statement, MySqlTable table) {
        strict = statement.hasMode(DdlStatement.STRICT) && table.engine().equals(MySqlTable.INNODB);
        padsChar = statement.hasMode(DdlStatement.PAD_CHAR_TO_FULL_LENGTH);
    }

    static Optional<String> ofAdding(MySqlColumn column) {
        String how = column.generated() || column.autoIncrement()
                ? "as a generated one"
                : column.defaultValue() != null ? "with a default" : column.nullable() ? "" : "as NOT NULL";
        return how.isEmpty() ? Optional.empty() : Optional.of("column \"" + column.name() + "\" was added " + how);
    }

    /** Copying a table computes its stored columns again, in the time zone and sql_mode of the session that has it copied. */
    Optional<String> ofCopying(MySqlTable table) {
        boolean padded = padsChar
                && table.columns().stream().anyMatch(column -> column.type().kind() == MySqlType.CHAR);
        return table.columns().stream()
                .filter(column -> column.generated() && !column.virtual() && (padded || table.dependsOnZone(column)))
                .findFirst()
                .map(column -> "the stored column \"" + column.name()
                        + "\" may have been computed anew by a session with other settings");
    }

    /** In a strict session MySQL refuses to replace a null or clip an integer, so a statement that was logged did neither. */
    Optional<String> ofChanging(MySqlColumn from, MySqlColumn to) {
        String column = "column \"" + to.name() + "\" ";
        boolean same = from.type().equals(to.type()) && Objects.equals(from.collation(), to.collation());
        boolean integers = isInteger(from.type()) && isInteger(to.type());
        if (!same && (!((strict && integers) || keepsValues(from, to)) || readsDifferently(from, to))) {
            return Optional.of(column + "was changed from " + describe(from) + " to " + describe(to));
        }
        if (from.nullable() && !to.nullable() && (!strict || to.type().kind() == MySqlType.TIMESTAMP)) {
            return Optional.of(column + "was made NOT NULL, which replaces its nulls");
        }
        if (to.autoIncrement() && !from.autoIncrement()) {
            return Optional.of(column + "was made AUTO_INCREMENT, which numbers its zeros and nulls");
        }
        return Optional.empty();
    }

    /** The exceptions among the changes whose new type holds every old value. */
    private boolean readsDifferently(MySqlColumn from, MySqlColumn to) {
        return isFlag(from.type()) != isFlag(to.type())
                || (padsChar && from.type().kind() == MySqlType.CHAR)
                // A lenient session may list a label that the collation takes for a later one.
                || (!strict && !to.type().labels().isEmpty() && !onlyAppendsLabels(from, to));
    }

    private static boolean onlyAppendsLabels(MySqlColumn from, MySqlColumn to) {
        return Objects.equals(from.collation(), to.collation())
                && Collections.indexOfSubList(to.type().labels(), from.type().labels()) == 0;
    }

    /** Whether it may be read as BOOLEAN. */
    private static boolean isFlag(ColumnType type) {
        return (type.kind() == MySqlType.TINYINT || type.kind() == MySqlType.BIT) && type.length() == 1;
    }

    private static boolean keepsValues(MySqlColumn fromColumn, MySqlColumn toColumn) {
        ColumnType from = fromColumn.type();
        ColumnType to = toColumn.type();
        if (!fromColumn.charset().equals(toColumn.charset())
                && (fromColumn.charset().equals(Collations.BINARY) || !ALL_OF_UNICODE.contains(toColumn.charset()))) {
            return false;
        }
        boolean sameKind = from.kind() == to.kind();
        boolean sameFamily = from.kind().family() == to.kind().family();
        boolean keepsSign = from.unsigned() || !to.unsigned();
        if (from.kind().isString()) {
            return sameFamily && keepsString(fromColumn, toColumn);
        }
        return switch (from.kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
                keepsSign
                        && (sameFamily
                                ? to.bits() >= from.bits()
                                : to.kind() == MySqlType.DECIMAL
                                        && to.scale() == 0
                                        && to.length() >= Math.ceil(from.bits() * Math.log10(2)));
            case DECIMAL -> sameKind && keepsSign && to.scale() == from.scale() && to.length() >= from.length();
            case FLOAT, DOUBLE -> from.equals(to) || (sameKind && keepsSign && to.length() == 0);
            case BIT, VECTOR -> sameKind && to.length() >= from.length();
            case TIME, DATETIME -> sameKind && to.scale() >= from.scale();
            // A TIMESTAMP is copied by its wall clock, which is ambiguous when clocks go back.
            case YEAR, DATE, TIMESTAMP, JSON, UNKNOWN -> false;
            case ENUM -> sameKind ? to.labels().containsAll(from.labels()) : holdsText(from, toColumn);
            case SET ->
                sameKind
                        ? to.labels().stream()
                                .filter(from.labels()::contains)
                                .toList()
                                .equals(from.labels())
                        : holdsText(from, toColumn);
            default -> sameFamily && from.kind().family() == MySqlType.Family.SPATIAL;
        };
    }

    /** CHAR strips trailing spaces, and BINARY pads with zeros. */
    private static boolean keepsString(MySqlColumn from, MySqlColumn to) {
        return switch (to.type().kind()) {
            case BINARY -> from.type().equals(to.type());
            case CHAR ->
                from.type().kind() == MySqlType.CHAR
                        && to.type().length() >= from.type().length();
            case VARCHAR, VARBINARY -> to.type().length() >= mostCharacters(from.type());
            default ->
                to.type().capacity()
                        >= Math.min(
                                mostBytes(from, to.charset()),
                                ColumnType.of(MySqlType.LONGBLOB, 0, 0).capacity());
        };
    }

    private static long mostCharacters(ColumnType type) {
        return type.kind().width() == 0 ? type.length() : type.capacity();
    }

    /** In another character set a TEXT may grow. UTF-8 of three bytes a character is UTF-8 of four as it stands. */
    private static long mostBytes(MySqlColumn column, String charset) {
        boolean sameBytes =
                column.charset().equals(charset) || (column.charset().equals("utf8mb3") && charset.equals("utf8mb4"));
        return mostCharacters(column.type())
                * (sameBytes && column.type().kind().width() > 0 ? 1 : Collations.maxBytes(charset));
    }

    private static boolean holdsText(ColumnType labelled, MySqlColumn to) {
        return to.type().kind().family() == MySqlType.Family.TEXT
                && keepsString(
                        to.withType(ColumnType.of(MySqlType.CHAR, labelled.longestText(), 0), to.collation()), to);
    }

    private static boolean isInteger(ColumnType type) {
        return type.kind().family() == MySqlType.Family.INTEGER;
    }

    private static String describe(MySqlColumn column) {
        return column.type() + (column.collation() == null ? "" : " in " + column.collation());
    }
}

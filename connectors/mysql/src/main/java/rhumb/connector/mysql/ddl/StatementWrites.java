package rhumb.connector.mysql.ddl;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.connector.mysql.schema.ServerTraits;
import rhumb.core.table.TableId;

/**
 * The tables whose rows a statement changed, when its session logged the statement in place of the rows. Its text names
 * one at most for certain. What it wrote through a trigger, a view, a stored function or a foreign key shows only in
 * the list of databases that MySQL logs with it.
 */
public record StatementWrites(
        ServerTraits traits,
        Optional<TableId> target,
        @Nullable Set<String> databases) {
    private static final Set<String> VERBS =
            Set.of("INSERT", "REPLACE", "UPDATE", "DELETE", "LOAD", "SELECT", "WITH", "DO", "CALL");
    private static final Set<String> MODIFIERS =
            Set.of("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE", "INTO");
    /** What may follow the table of an UPDATE or a DELETE that has no other. */
    private static final Pattern NO_OTHER_TABLE =
            Pattern.compile("((AS )?\\w* )?(SET|WHERE|ORDER|LIMIT) |(AS )?\\w* *$");

    private static final List<String> CHECKSUM_COLUMNS =
            List.of("DB", "TBL", "CHUNK", "CHUNK_INDEX", "LOWER_BOUNDARY", "UPPER_BOUNDARY", "THIS_CNT", "THIS_CRC");
    private static final String CHECKSUM_LIST = "( " + String.join(" , ", CHECKSUM_COLUMNS) + " ) SELECT ";

    /** Empty for a statement that changes no rows. */
    public static Optional<StatementWrites> of(DdlStatement statement, MySqlSchemas schemas) {
        Words words = new Words(statement);
        int verb = words.skip(0, Set.of("("));
        if (!VERBS.contains(words.keyword(verb))) {
            return Optional.empty();
        }
        int name = targetAt(words, verb);
        Optional<TableId> target = name < 0 ? Optional.empty() : words.table(name);
        boolean checksums = target.isPresent() && keepsChecksums(words, name, target.get(), schemas);
        return Optional.of(
                new StatementWrites(schemas.traits(), target, checksums ? Set.of() : statement.accessedDatabases()));
    }

    /** Whether the statement names the table as the one that it changes. */
    public boolean surelyWrites(TableId table) {
        return target.filter(id -> traits.fold(id).equals(traits.fold(table))).isPresent();
    }

    /** False only if the table is sure to be as it was. */
    public boolean mayWrite(TableId table) {
        return surelyWrites(table)
                || databases == null
                || databases.stream().anyMatch(name -> traits.fold(name).equals(traits.fold(table.database())));
    }

    /** Where the name of the only table that the statement itself changes starts, or -1. */
    private static int targetAt(Words words, int verb) {
        int next = words.skip(verb + 1, MODIFIERS);
        return switch (words.keyword(verb)) {
            case "INSERT", "REPLACE" -> next;
            case "UPDATE" -> ifAlone(words, next);
            case "DELETE" -> words.keyword(next).equals("FROM") ? ifAlone(words, next + 1) : -1;
            case "LOAD" ->
                IntStream.iterate(next, words::has, i -> i + 1)
                        .filter(i -> words.keyword(i - 1).equals("TABLE"))
                        .findFirst()
                        .orElse(-1);
            default -> -1;
        };
    }

    private static int ifAlone(Words words, int name) {
        return NO_OTHER_TABLE.matcher(words.keywords(words.afterTable(name), 3)).lookingAt() ? name : -1;
    }

    /**
     * pt-table-checksum reads each table in a statement that fills a table of its own, so the list of databases cannot
     * clear it. Its table is known by its columns, since any name may be chosen for it.
     */
    private static boolean keepsChecksums(Words words, int name, TableId target, MySqlSchemas schemas) {
        return words.keywords(words.afterTable(name), 2 * CHECKSUM_COLUMNS.size() + 2)
                        .equals(CHECKSUM_LIST)
                || schemas.table(target)
                        .filter(table -> CHECKSUM_COLUMNS.stream()
                                .allMatch(column -> table.column(column).isPresent()))
                        .isPresent();
    }
}

package rhumb.connector.mysql.ddl;

import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** What a piece of the user's SQL reads, as far as its words tell. */
public record UserSql(Set<String> names, Set<String> functions, Optional<String> hazard) {
    private static final Set<String> CLOCK_WORDS = Set.of(
            "CURRENT_DATE",
            "CURRENT_TIME",
            "CURRENT_TIMESTAMP",
            "LOCALTIME",
            "LOCALTIMESTAMP",
            "UTC_DATE",
            "UTC_TIME",
            "UTC_TIMESTAMP");
    private static final Set<String> CLOCK_FUNCTIONS = Set.of("NOW", "CURDATE", "CURTIME", "SYSDATE");
    private static final Set<String> UNSTABLE_FUNCTIONS = Set.of(
            "RAND",
            "RANDOM_BYTES",
            "UUID",
            "UUID_SHORT",
            "CONNECTION_ID",
            "LAST_INSERT_ID",
            "FOUND_ROWS",
            "ROW_COUNT",
            "SLEEP",
            "BENCHMARK",
            "LOAD_FILE",
            "GET_LOCK",
            "IS_FREE_LOCK",
            "IS_USED_LOCK",
            "VERSION");

    /** Names and functions are in lower case. The hazard is a clause. */
    public static UserSql of(String sql) {
        Words words = new Words(DdlStatement.of(sql, ""));
        Set<String> names = new HashSet<>();
        Set<String> functions = new HashSet<>();
        String hazard = null;
        int depth = 0;
        for (int index = 0; words.has(index) && hazard == null; index++) {
            String word = words.keyword(index);
            boolean call = words.keyword(index + 1).equals("(");
            depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
            (call ? functions : names).add(words.text(index).toLowerCase(Locale.ROOT));
            if (word.equals("SELECT") || word.equals("TABLE")) {
                hazard = "reads a table of its own";
            } else if (CLOCK_WORDS.contains(word)
                    || (call
                            && (CLOCK_FUNCTIONS.contains(word)
                                    || (word.equals("UNIX_TIMESTAMP")
                                            && words.keyword(index + 2).equals(")"))))) {
                hazard = "reads the clock";
            } else if (word.equals("@") || word.equals("OVER") || (call && UNSTABLE_FUNCTIONS.contains(word))) {
                hazard = "has " + word + ", whose value the row does not decide";
            } else if (depth < 0 || word.equals(";") || (depth == 0 && word.equals(","))) {
                hazard = "is more than one expression";
            }
        }
        return new UserSql(names, functions, Optional.ofNullable(hazard));
    }
}

package rhumb.connector.mysql.ddl;

import io.debezium.antlr.mysql.SqlMode;
import io.debezium.ddl.parser.mysql.generated.MySqlLexer;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.WritableToken;
import rhumb.connector.mysql.connection.ServerVersion;
import rhumb.core.event.Values;

/**
 * Parses with the grammar that MySQL's makers publish, as Debezium builds it. Druid's parser is lighter, but refuses
 * more of what MySQL 8 takes. Loading the grammar takes a second or more, so nothing touches it before the first DDL.
 */
final class Grammar {
    private static final int NEWEST = 99_999;
    private static final int MYSQL_8 = 80_000;
    private static final Map<SqlMode, Long> MODES = Map.of(
            SqlMode.AnsiQuotes, DdlStatement.ANSI_QUOTES,
            SqlMode.PipesAsConcat, DdlStatement.PIPES_AS_CONCAT,
            SqlMode.IgnoreSpace, DdlStatement.IGNORE_SPACE,
            SqlMode.NoBackslashEscapes, DdlStatement.NO_BACKSLASH_ESCAPES);
    /** Names in 5.7, and keywords to the grammar whatever version it is told. */
    private static final Set<String> RESERVED_SINCE_8 = Set.of(
            "CUBE",
            "CUME_DIST",
            "DENSE_RANK",
            "EMPTY",
            "EXCEPT",
            "FIRST_VALUE",
            "FUNCTION",
            "GROUPING",
            "GROUPS",
            "INTERSECT",
            "JSON_TABLE",
            "LAG",
            "LAST_VALUE",
            "LATERAL",
            "LEAD",
            "MEMBER",
            "NTH_VALUE",
            "NTILE",
            "OF",
            "OVER",
            "PERCENT_RANK",
            "RANK",
            "RECURSIVE",
            "ROW",
            "ROWS",
            "ROW_NUMBER",
            "SYSTEM",
            "WINDOW");

    private Grammar() {}

    /**
     * The newest syntax is tried first: the server may have been upgraded since its version was noted, and it logs a
     * versioned comment that it skipped as a plain one.
     */
    static Syntax parse(String sql, DdlStatement statement, ServerVersion version) {
        try {
            return parse(sql, statement, NEWEST);
        } catch (NotUnderstoodException e) {
            return parse(sql, statement, version.number());
        }
    }

    private static Syntax parse(String sql, DdlStatement statement, int version) {
        Set<SqlMode> modes = EnumSet.copyOf(MODES.keySet());
        modes.removeIf(mode -> !statement.hasMode(MODES.getOrDefault(mode, 0L)));
        MySqlLexer lexer = new MySqlLexer(CharStreams.fromString(sql + "\n"));
        CommonTokenStream tokens = new CommonTokenStream(lexer);
        MySqlParser parser = new MySqlParser(tokens);
        lexer.serverVersion = version;
        parser.serverVersion = version;
        lexer.sqlModes = modes;
        parser.sqlModes = modes;
        for (Recognizer<?, ?> recognizer : List.of(lexer, parser)) {
            recognizer.removeErrorListeners();
            recognizer.addErrorListener(new Refusal());
        }
        if (version < MYSQL_8) {
            tokens.fill();
            tokens.getTokens().stream()
                    .filter(token -> RESERVED_SINCE_8.contains(token.getText().toUpperCase(Locale.ROOT)))
                    .forEach(token -> ((WritableToken) token).setType(MySqlLexer.IDENTIFIER));
        }
        return new Syntax(parser.queries(), statement);
    }

    private static final class Refusal extends BaseErrorListener {
        @Override
        public void syntaxError(
                Recognizer<?, ?> recognizer,
                Object symbol,
                int line,
                int column,
                String message,
                RecognitionException e) {
            throw new NotUnderstoodException("its syntax is not known at line " + line
                    + (symbol instanceof Token token ? ", near " + Values.describe(token.getText()) : ""));
        }
    }
}

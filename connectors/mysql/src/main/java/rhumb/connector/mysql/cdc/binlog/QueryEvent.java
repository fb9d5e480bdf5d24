package rhumb.connector.mysql.cdc.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.connector.mysql.ddl.DdlStatement;
import rhumb.connector.mysql.value.CharacterSets;

/** A statement in the binlog. */
final class QueryEvent {
    enum Verb {
        BEGIN("BEGIN", true),
        COMMIT("COMMIT", true),
        ROLLBACK("ROLLBACK", true),
        SAVEPOINT("SAVEPOINT ", false),
        ROLLBACK_TO("ROLLBACK TO ", false),
        XA_START("XA START ", false),
        XA_END("XA END ", false),
        XA_COMMIT("XA COMMIT ", false),
        XA_ROLLBACK("XA ROLLBACK ", false),
        OTHER("", false);

        /** The server writes these itself, always in this spelling. */
        private final String text;

        private final boolean standsAlone;

        Verb(String text, boolean standsAlone) {
            this.text = text;
            this.standsAlone = standsAlone;
        }
    }

    private static final List<Verb> VERBS = List.of(Verb.values());
    private static final int LOAD_QUERY_FIELDS = 13;
    private static final int DATABASES_NOT_LISTED = 254;

    private final BinlogEvent event;
    private final int variablesAt;
    private final int databaseAt;
    private final int textAt;
    private final Verb verb;

    QueryEvent(BinlogEvent event) {
        this.event = event;
        EventCursor body = event.body();
        long databaseLength = body.skip(8).fixed(1);
        long variablesLength = body.skip(2).fixed(2);
        variablesAt = body.skip(event.kind() == EventKind.LOAD_QUERY ? LOAD_QUERY_FIELDS : 0)
                .index();
        databaseAt = body.skip(variablesLength).index();
        textAt = body.skip(databaseLength + 1).index();
        int index = 0;
        while (!startsWith(VERBS.get(index))) {
            index++;
        }
        verb = VERBS.get(index);
    }

    private boolean startsWith(Verb candidate) {
        int length = candidate.text.length();
        int available = event.end() - textAt;
        boolean same = candidate.standsAlone ? available == length : available >= length;
        for (int i = 0; same && i < length; i++) {
            same = event.bytes()[textAt + i] == candidate.text.charAt(i);
        }
        return same;
    }

    Verb verb() {
        return verb;
    }

    /** What follows the verb: an XA transaction's id. */
    String operand() {
        int from = textAt + verb.text.length();
        return new String(event.bytes(), from, event.end() - from, UTF_8);
    }

    DdlStatement statement(CharacterSets characterSets) {
        long sqlMode = 0;
        int clientCollation = 0;
        int serverCollation = 0;
        Set<String> databases = null;
        // The variables that we need come first, and one that we do not know has no stated length.
        EventCursor variables = new EventCursor(event.bytes(), variablesAt, databaseAt);
        while (variables.remaining() > 0) {
            switch ((int) variables.fixed(1)) {
                case 0, 3, 10 -> variables.skip(4);
                case 1 -> sqlMode = variables.fixed(8);
                case 4 -> {
                    clientCollation = (int) variables.fixed(2);
                    serverCollation = (int) variables.skip(2).fixed(2);
                }
                case 5, 6 -> variables.skip(variables.fixed(1));
                case 7, 8 -> variables.skip(2);
                case 9 -> variables.skip(8);
                case 11 -> variables.skip(variables.fixed(1)).skip(variables.fixed(1));
                case 12 -> databases = databases(variables);
                default -> variables.skip(variables.remaining());
            }
        }
        String sql = characterSets.decode(isAscii() ? 0 : clientCollation, event.bytes(), textAt, event.end() - textAt);
        String database = new String(event.bytes(), databaseAt, textAt - 1 - databaseAt, UTF_8);
        return new DdlStatement(sql, database, sqlMode, serverCollation, databases);
    }

    private @Nullable Set<String> databases(EventCursor variables) {
        long count = variables.fixed(1);
        if (count == DATABASES_NOT_LISTED) {
            return null;
        }
        Set<String> names = new HashSet<>();
        for (int i = 0; i < count; i++) {
            int start = variables.index();
            while (variables.fixed(1) != 0) {
                // A zero ends each name.
            }
            names.add(new String(event.bytes(), start, variables.index() - 1 - start, UTF_8));
        }
        return names;
    }

    private boolean isAscii() {
        return IntStream.range(textAt, event.end()).allMatch(i -> event.bytes()[i] >= 0);
    }
}

package rhumb.connector.postgres.cdc.wal;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.connection.Connections;
import rhumb.cdc.connection.Queries;

/**
 * Waits until a new read sees what the log has shown. PostgreSQL logs a commit, waits for any synchronous standby, and only
 * then lets others see it.
 */
public final class Visibility {
    /** Each transaction that has written, with its process, from one look at the locks. */
    private static final String WRITERS = """
            WITH locks AS MATERIALIZED (SELECT * FROM pg_locks WHERE granted)
            SELECT own.transactionid::text, coalesce('process ' || own.pid, 'a prepared transaction') FROM locks own
            WHERE own.locktype = 'transactionid' AND own.mode = 'ExclusiveLock'""";

    private static final String OF_TABLES = """
             AND own.virtualtransaction IN (
              SELECT virtualtransaction FROM locks
              WHERE relation = ANY (?::oid[]) AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
                AND mode IN ('RowExclusiveLock', 'AccessExclusiveLock'))""";

    private final Connections connections;
    private @Nullable XidSnapshot known;

    public Visibility(Connections connections) {
        this.connections = connections;
    }

    /** One question to the server answers for all that was committed by then. */
    public boolean isVisible(Commit commit) throws SQLException {
        if (known != null && known.sees(commit.xid())) {
            return true;
        }
        known = new WalQueries(connections.current()).snapshot();
        return known.sees(commit.xid());
    }

    public void await(Commit commit) throws SQLException, InterruptedException {
        for (Patience patience = new Patience(); !isVisible(commit); ) {
            patience.pause(() -> "PostgreSQL has logged the commit at " + commit
                    + " and not finished it, and the job waits for that."
                    + "\n  Check whether it is waiting for a synchronous standby.");
        }
    }

    /** The transactions that have written to one of these tables by now. */
    public Writers writersOf(Collection<Long> oids) throws SQLException {
        return new Writers(
                oids.isEmpty()
                        ? List.of()
                        : Queries.rows(
                                connections.current(),
                                WRITERS + OF_TABLES,
                                List.of(oids.stream().map(String::valueOf).collect(joining(",", "{", "}")))));
    }

    /** As the making of a slot does, which would not say whom it waits for. */
    public void awaitAllWriters() throws SQLException, InterruptedException {
        new Writers(Queries.rows(connections.current(), WRITERS)).await();
    }

    /** Transactions that were open at one moment. */
    public final class Writers {
        private final Map<String, String> open = new HashMap<>();
        private final Patience patience = new Patience();

        private Writers(List<List<String>> rows) {
            rows.forEach(row -> open.put(row.get(0), row.get(1)));
        }

        /** As of the last look. */
        public boolean haveEnded() {
            return open.isEmpty();
        }

        public void await() throws SQLException, InterruptedException {
            while (!haveEnded()) {
                patience.pause(this::warning);
                forgetEnded();
            }
        }

        /** Looks once more, without waiting. */
        public void glance() throws SQLException {
            if (!haveEnded()) {
                patience.warnIfLong(this::warning);
                forgetEnded();
            }
        }

        private void forgetEnded() throws SQLException {
            open.keySet()
                    .retainAll(Queries.rows(connections.current(), WRITERS).stream()
                            .map(row -> row.get(0))
                            .collect(Collectors.toSet()));
        }

        private String warning() {
            return "the job waits for transactions that were open when it began to follow its tables: "
                    + String.join(", ", new TreeSet<>(open.values()))
                    + ".\n  It goes on when they end. See pg_stat_activity and pg_prepared_xacts.";
        }
    }
}

package rhumb.connector.postgres.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import rhumb.cdc.connection.Connections;
import rhumb.cdc.connection.Queries;
import rhumb.cdc.sink.Kinship;
import rhumb.cdc.sink.TableAccess;
import rhumb.cdc.sink.TableChange;
import rhumb.cdc.sink.TargetColumn;
import rhumb.cdc.sink.TargetSession;
import rhumb.cdc.sink.TargetTable;
import rhumb.connector.postgres.connection.ConnectionSettings;
import rhumb.connector.postgres.connection.Identifiers;
import rhumb.connector.postgres.schema.CatalogQueries;
import rhumb.connector.postgres.schema.ForeignKey;
import rhumb.connector.postgres.schema.PostgresColumn;
import rhumb.connector.postgres.schema.PostgresIndex;
import rhumb.connector.postgres.schema.PostgresTable;
import rhumb.connector.postgres.schema.PostgresType;
import rhumb.connector.postgres.value.Literals;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/** One connection that writes. */
final class PostgresTargetSession implements TargetSession {
    static final String UNIQUE_VIOLATION = "23505";

    private static final String DEFINITION = """
            SELECT c.oid, obj_description(c.oid, 'pg_class'),
                ARRAY(SELECT (attnum, attname, atttypid, atttypmod, attnotnull, attcollation)::text FROM pg_catalog.pg_attribute
                    WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum)::text,
                ARRAY(SELECT indexrelid FROM pg_catalog.pg_index WHERE indrelid = c.oid AND indisunique ORDER BY 1)::text
            FROM pg_catalog.pg_class c WHERE c.oid = to_regclass(?)""";
    /** A key to or from a partitioned table has a copy for each partition, which is left out. */
    private static final String CHILDREN = """
            SELECT DISTINCT n.nspname, c.relname FROM pg_catalog.pg_constraint k
            JOIN pg_catalog.pg_class c ON c.oid = k.conrelid JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE k.contype = 'f' AND k.confrelid = to_regclass(?) AND k.conparentid = 0""";

    private static final String IDENTITY_COLUMNS =
            "SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = to_regclass(?) AND attidentity <> ''";
    private static final String KEY_NAME =
            "SELECT conname FROM pg_catalog.pg_constraint WHERE conrelid = to_regclass(?) AND contype = 'p'";
    /** Each writer shares an advisory lock whose two numbers stand for its sink and its attempt. A role may end its own sessions. */
    private static final String FENCE = """
            SELECT pg_terminate_backend(pid, 60000) FROM pg_catalog.pg_locks
            WHERE locktype = 'advisory' AND objsubid = 2 AND classid = ?::oid AND objid <> ?::oid
                AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())""";
    /** Beside the classes for bad data and broken constraints: a key twice in one upsert, a key too large, and a trigger's RAISE. */
    private static final Set<String> OF_A_ROW = Set.of("21000", "54000", "P0001");

    private final ConnectionSettings settings;
    private final Connection connection;

    private PostgresTargetSession(ConnectionSettings settings, Connection connection) {
        this.settings = settings;
        this.connection = connection;
    }

    static TargetSession open(ConnectionSettings settings) {
        Connection connection = settings.open();
        try {
            // A checkpoint counts on each commit, so it must not be one that a crash of the server can lose.
            Connections.execute(
                    connection,
                    "SET client_min_messages = warning; SELECT set_config('synchronous_commit', 'local', false)"
                            + " WHERE current_setting('synchronous_commit') = 'off'");
            connection.setAutoCommit(false);
            return new PostgresTargetSession(settings, connection);
        } catch (SQLException e) {
            settings.abort(connection);
            throw settings.failure("prepare a session", e);
        }
    }

    @Override
    public Connection connection() {
        return connection;
    }

    @Override
    public String quote(String name) {
        return Identifiers.quote(name);
    }

    @Override
    public String quote(TableId id) {
        return Identifiers.quote(id);
    }

    @Override
    public Kinship kinshipWith(Connection source) {
        return new PostgresKinship(source, connection);
    }

    @Override
    public List<String> reachedByDeletesIn(TableId id) throws SQLException {
        return about(id, CHILDREN + " AND k.confdeltype IN ('c', 'n', 'd')").stream()
                .map(row -> String.join(".", row))
                .toList();
    }

    @Override
    public Optional<TargetTable> find(TableId id) throws SQLException {
        // First, so that DDL in between makes the result look outdated.
        String definition = definition(id);
        PostgresTable table = CatalogQueries.tables(connection, List.of(id)).get(id);
        if (table == null) {
            return Optional.empty();
        }
        List<List<String>> identities = about(id, IDENTITY_COLUMNS);
        List<String> faults = new ArrayList<>();
        if (table.kind() != PostgresTable.Kind.TABLE && table.kind() != PostgresTable.Kind.PARTITIONED_TABLE) {
            faults.add("It is a " + table.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ')
                    + ". Write to a table.");
        } else if (holds(
                id,
                "EXISTS (SELECT FROM pg_catalog.pg_rewrite WHERE ev_class = c.oid)"
                        + " OR (relkind = 'r' AND EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhparent = c.oid))")) {
            faults.add(
                    "It has rules, or tables that inherit from it, so its key does not hold for all its rows. Write to a plain or a partitioned table.");
        }
        return Optional.of(new TargetTable(
                id,
                table.columns().stream()
                        .map(column -> column(column, identities.contains(List.of(column.name()))))
                        .toList(),
                table.indexes().stream()
                        .filter(PostgresIndex::primary)
                        .findFirst()
                        .map(PostgresIndex::columns)
                        .orElse(List.of()),
                table.indexes().stream().map(PostgresIndex::columns).toList(),
                table.foreignKeys().stream().map(ForeignKey::parent).collect(Collectors.toSet()),
                about(id, CHILDREN).stream()
                        .map(row -> new TableId(id.database(), row.get(0), row.get(1)))
                        .collect(Collectors.toSet()),
                Objects.requireNonNullElse(table.comment(), ""),
                definition,
                faults));
    }

    private static TargetColumn column(PostgresColumn column, boolean identity) {
        return new TargetColumn(
                column.name(),
                PostgresTargetType.of(column),
                column.nullable(),
                column.generated()
                        ? TargetColumn.Filling.ALWAYS
                        : identity || column.expression() != null
                                ? TargetColumn.Filling.DEFAULT
                                : TargetColumn.Filling.NOTHING,
                Objects.requireNonNullElse(column.comment(), ""));
    }

    @Override
    public void checkCreatable(TargetTable table) throws SQLException {
        // The name may be taken by a table that is to be made anew.
        create(TargetTable.draft(
                new TableId(
                        table.id().database(),
                        table.id().schema(),
                        "rhumb_trial_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits())),
                table.columns(),
                table.primaryKey(),
                table.comment()));
    }

    @Override
    public void create(TargetTable table) throws SQLException {
        // IF NOT EXISTS would need the privilege also where the schema is there.
        if (Queries.rows(
                        connection,
                        "SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = ?::name",
                        List.of(table.id().schema()))
                .isEmpty()) {
            execute(List.of("CREATE SCHEMA " + Identifiers.quote(table.id().schema())));
        }
        execute(PostgresDdl.create(table));
    }

    @Override
    public void alter(TargetTable table, TableChange change) throws SQLException {
        execute(PostgresDdl.alter(
                table,
                change,
                about(table.id(), KEY_NAME).stream().map(row -> row.get(0)).findFirst()));
    }

    @Override
    public void clear(TargetTable table) throws SQLException {
        boolean truncates = table.children().isEmpty() && holds(table.id(), "has_table_privilege(c.oid, 'TRUNCATE')");
        execute(List.of((truncates ? "TRUNCATE " : "DELETE FROM ") + quote(table.id())));
    }

    @Override
    public boolean comment(TableId id, String text) throws SQLException {
        boolean owns = holds(id, "pg_has_role(relowner, 'USAGE')");
        if (owns) {
            execute(List.of(PostgresDdl.setComment(id, text)));
        }
        return owns;
    }

    @Override
    public void fence(UUID sink, UUID attempt, int subtask) throws SQLException {
        List<String> lock = Stream.of(sink, attempt)
                .map(id -> Integer.toString(id.hashCode() >>> 1))
                .toList();
        Queries.rows(connection, "SELECT pg_advisory_lock_shared(?::int, ?::int)", lock);
        while (Queries.rows(connection, FENCE, lock).contains(List.of("f"))) {
            // One had ended by itself, or is slow to end.
        }
    }

    @Override
    public String hold(TableId id) throws SQLException {
        execute(List.of("LOCK TABLE " + quote(id) + " IN ROW EXCLUSIVE MODE"));
        return definition(id);
    }

    /** As in PostgreSQL's own logical replication, ordinary triggers do not fire then either. */
    @Override
    public void enforceForeignKeys(boolean enforced) throws SQLException {
        if (!enforced) {
            execute(List.of("SET LOCAL session_replication_role = replica"));
        }
    }

    @Override
    public TableAccess access(TargetTable table, List<Column> inputs, int keySize) {
        return new PostgresTableAccess(connection, table, inputs, keySize);
    }

    @Override
    public Optional<Rejection> rejection(SQLException failure) {
        SQLException first = Objects.requireNonNullElse(failure.getNextException(), failure);
        String state = String.valueOf(first.getSQLState());
        ServerErrorMessage answer = first instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
        String where = answer == null ? "" : String.valueOf(answer.getWhere());
        // PostGIS calls a shape that it cannot read an internal error.
        if (!(state.startsWith("22")
                || state.startsWith("23")
                || OF_A_ROW.contains(state)
                || (state.equals("XX000") && where.contains("COPY")))) {
            return Optional.empty();
        }
        String detail = answer == null ? null : answer.getDetail();
        return Optional.of(new Rejection(
                answer == null
                        ? String.valueOf(first.getMessage())
                        : "PostgreSQL says: " + answer.getMessage() + "."
                                + (detail == null || detail.startsWith("Failing row") ? "" : " " + detail),
                state.equals(UNIQUE_VIOLATION)));
    }

    @Override
    public void bind(PreparedStatement statement, int position, @Nullable Object value) throws SQLException {
        if (value instanceof String || value instanceof Geometry || value instanceof Instant) {
            // With no type of its own, a text takes that of its place in the statement.
            statement.setObject(position, Literals.text(PostgresType.TEXT, value), Types.OTHER);
        } else {
            statement.setObject(position, value);
        }
    }

    @Override
    public RuntimeException failure(String doing, SQLException cause) {
        SQLException first = Objects.requireNonNullElse(cause.getNextException(), cause);
        ServerErrorMessage answer = first instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
        String reason = answer == null ? "" : String.valueOf(answer.getMessage());
        String role = Identifiers.quote(settings.username());
        String remedy = switch (String.valueOf(first.getSQLState())) {
            case "42704" ->
                reason.matches(".*\"geo(metry|graphy)\".*")
                        ? "Install PostGIS in the database: CREATE EXTENSION postgis;"
                        : "";
            case "42501" ->
                reason.contains("session_replication_role")
                        ? "Foreign keys tie it to tables of this job, whose rows come in any order, so their checks must be off."
                                + " Drop the keys while the job runs, or have it granted: GRANT SET ON PARAMETER session_replication_role TO "
                                + role + ";"
                        : reason.contains("row-level security")
                                ? ""
                                : "Have it granted to " + role
                                        + ". Writing takes SELECT, INSERT, UPDATE and DELETE on the table and"
                                        + " TEMPORARY on the database. Making one takes CREATE on its schema, and altering one takes owning it.";
            default -> "";
        };
        if ("25006".equals(first.getSQLState())) {
            // After a fail-over, the address may lead to a standby for a while.
            return new OutageException(
                    "cannot " + doing + " on PostgreSQL at " + settings.address()
                            + ": it is read-only.\n  Point the URL at the primary.",
                    first);
        }
        return remedy.isEmpty()
                ? settings.failure(doing, first)
                : new JobException(
                        "cannot " + doing + " on PostgreSQL at " + settings.address() + ": " + reason + ".\n  "
                                + remedy,
                        first);
    }

    @Override
    public void close() {
        settings.abort(connection);
    }

    private String definition(TableId id) throws SQLException {
        return UUID.nameUUIDFromBytes(about(id, DEFINITION).toString().getBytes(UTF_8))
                .toString();
    }

    /** @param condition on the table's row {@code c} of {@code pg_class} */
    private boolean holds(TableId id, String condition) throws SQLException {
        return !about(id, "SELECT 1 FROM pg_catalog.pg_class c WHERE c.oid = to_regclass(?) AND (" + condition + ")")
                .isEmpty();
    }

    private List<List<String>> about(TableId id, String sql) throws SQLException {
        return Queries.rows(connection, sql, List.of(quote(id)));
    }

    private void execute(List<String> statements) throws SQLException {
        for (String sql : statements) {
            Connections.execute(connection, sql);
        }
    }
}

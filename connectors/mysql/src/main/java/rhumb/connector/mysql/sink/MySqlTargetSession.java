package rhumb.connector.mysql.sink;

import static java.util.stream.Collectors.joining;

import com.mysql.cj.jdbc.exceptions.PacketTooBigException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.connection.Connections;
import rhumb.cdc.connection.Queries;
import rhumb.cdc.sink.Kinship;
import rhumb.cdc.sink.TableAccess;
import rhumb.cdc.sink.TableChange;
import rhumb.cdc.sink.TargetColumn;
import rhumb.cdc.sink.TargetSession;
import rhumb.cdc.sink.TargetTable;
import rhumb.connector.mysql.connection.ConnectionSettings;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.connection.ServerVersion;
import rhumb.connector.mysql.schema.ForeignKey;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlIndex;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.TableDefinition;
import rhumb.connector.mysql.schema.TableMapping;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/** One connection that writes. */
final class MySqlTargetSession implements TargetSession {
    private static final String PREPARE =
            "SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION',"
                    + " explicit_defaults_for_timestamp = ON, foreign_key_checks = ON, unique_checks = ON, sql_safe_updates = OFF,"
                    + " sql_notes = ON, range_optimizer_max_mem_size = 0, wait_timeout = 2147483";
    private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143);
    private static final Set<Integer> READ_ONLY = Set.of(1290, 1836);
    /**
     * Beside the states for bad data and broken constraints: a value that was cut, a text that the column's character set
     * lacks, a trigger's SIGNAL, a row with no partition or too large for a page, a wrong SRID, a failed CHECK.
     */
    private static final Set<Integer> OF_A_ROW =
            Set.of(1265, 1366, 1267, 1270, 1271, 3854, 3988, 1644, 1526, 1118, 3643, 3548, 3819, 3157);

    private static final int DUPLICATE_KEY = 1062;
    private static final int NO_SUCH_SESSION = 1094;
    private static final int LEAST_SLOTS = 256;

    private final ConnectionSettings settings;
    private final Connection connection;
    private @Nullable MySqlCatalog catalog;
    private boolean enforcesForeignKeys = true;

    private MySqlTargetSession(ConnectionSettings settings, Connection connection) {
        this.settings = settings;
        this.connection = connection;
    }

    static TargetSession open(ConnectionSettings settings) {
        Connection connection = settings.open();
        try {
            ServerVersion version = ServerVersion.of(connection);
            if (!version.atLeast(8, 0, 19)) {
                throw new JobException("cannot write to MySQL " + version + " at " + settings.address()
                        + ".\n  It takes 8.0.19 or later.");
            }
            Connections.execute(connection, PREPARE);
            // With no locks on gaps, subtasks that write other keys do not wait for each other.
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            connection.setAutoCommit(false);
            return new MySqlTargetSession(settings, connection);
        } catch (SQLException | JobException e) {
            settings.abort(connection);
            throw e instanceof SQLException failure ? settings.failure("prepare a session", failure) : (JobException) e;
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
        return new MySqlKinship(source, connection);
    }

    @Override
    public List<String> reachedByDeletesIn(TableId id) throws SQLException {
        return Queries.rows(
                        connection,
                        "SELECT DISTINCT CONCAT(CONSTRAINT_SCHEMA, '.', TABLE_NAME) FROM information_schema.REFERENTIAL_CONSTRAINTS"
                                + " WHERE UNIQUE_CONSTRAINT_SCHEMA = ? AND REFERENCED_TABLE_NAME = ? AND DELETE_RULE IN ('CASCADE', 'SET NULL')",
                        List.of(id.database(), id.table()))
                .stream()
                .map(row -> row.get(0))
                .toList();
    }

    @Override
    public Optional<TargetTable> find(TableId id) throws SQLException {
        if (catalog == null) {
            catalog = new MySqlCatalog(settings, TableMapping.DEFAULT, connection);
        }
        if (catalog.find(id).isEmpty()) {
            return Optional.empty();
        }
        String definition = hold(id);
        MySqlTable table = catalog.table(id);
        Set<TableId> children = Queries.rows(
                        connection,
                        "SELECT CONSTRAINT_SCHEMA, TABLE_NAME FROM information_schema.REFERENTIAL_CONSTRAINTS"
                                + " WHERE UNIQUE_CONSTRAINT_SCHEMA = ? AND REFERENCED_TABLE_NAME = ?",
                        List.of(table.id().database(), table.id().table()))
                .stream()
                .map(row -> TableId.of(row.get(0), row.get(1)))
                .collect(Collectors.toSet());
        return Optional.of(new TargetTable(
                id,
                table.columns().stream().map(MySqlTargetSession::column).toList(),
                table.indexes().stream()
                        .filter(MySqlIndex::isPrimary)
                        .findFirst()
                        .map(MySqlIndex::columns)
                        .orElse(List.of()),
                table.indexes().stream().map(MySqlIndex::columns).toList(),
                table.foreignKeys().stream().map(ForeignKey::parent).collect(Collectors.toSet()),
                children,
                table.comment(),
                definition,
                table.engine().equals(MySqlTable.INNODB)
                        ? List.of()
                        : List.of("It is "
                                + (table.engine().isEmpty() ? "a view" : "a table of the engine " + table.engine())
                                + ", and only an InnoDB table can take back a batch that fails.")));
    }

    private static TargetColumn column(MySqlColumn column) {
        return new TargetColumn(
                column.name(),
                new MySqlTargetType(column.type(), column.collation(), column.srid()),
                column.nullable(),
                column.generated()
                        ? TargetColumn.Filling.ALWAYS
                        : column.autoIncrement() || column.defaultValue() != null
                                ? TargetColumn.Filling.DEFAULT
                                : TargetColumn.Filling.NOTHING,
                column.comment());
    }

    /** MySQL cannot take DDL back, so this finds only what a statement's preparation does, and unknown SRIDs. */
    @Override
    public void checkCreatable(TargetTable table) throws SQLException {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (TargetColumn column : table.columns()) {
            Long srid = ((MySqlTargetType) column.type()).srid();
            if (!names.add(column.name())) {
                throw new JobException("cannot create " + table.id() + ": \"" + column.name()
                        + "\" differs from another column only in letter case.\n  Rename one with a transform.");
            } else if (srid != null
                    && Queries.rows(
                                    connection,
                                    "SELECT 1 FROM information_schema.ST_SPATIAL_REFERENCE_SYSTEMS WHERE SRS_ID = "
                                            + srid)
                            .isEmpty()) {
                throw new JobException(
                        "cannot create " + table.id() + ": column \"" + column.name() + "\" has SRID " + srid
                                + ", which MySQL does not know.\n  Define it with CREATE SPATIAL REFERENCE SYSTEM, or convert the column with ST_Transform.");
            }
        }
        prepare(connection, lacksDatabase(table.id()) ? createDatabase(table.id()) : MySqlDdl.create(table));
    }

    /** Has the server parse a statement and check the user's privileges for it. */
    static void prepare(Connection connection, String sql) throws SQLException {
        execute(connection, "PREPARE rhumb_check FROM " + Literals.quoted(sql));
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    @Override
    public void create(TargetTable table) throws SQLException {
        if (lacksDatabase(table.id())) {
            execute(connection, createDatabase(table.id()));
        }
        execute(connection, MySqlDdl.create(table));
    }

    private boolean lacksDatabase(TableId id) throws SQLException {
        return Queries.rows(
                        connection,
                        "SELECT 1 FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ?",
                        List.of(id.database()))
                .isEmpty();
    }

    private static String createDatabase(TableId id) {
        return "CREATE DATABASE IF NOT EXISTS " + Identifiers.quote(id.database()) + " CHARACTER SET utf8mb4";
    }

    @Override
    public void alter(TargetTable table, TableChange change) throws SQLException {
        execute(connection, MySqlDdl.alter(table, change));
    }

    /** TRUNCATE takes the privilege to drop, and no table that a foreign key refers to. */
    @Override
    public void clear(TargetTable table) throws SQLException {
        if (!table.children().isEmpty() || !isAllowed("TRUNCATE TABLE " + quote(table.id()))) {
            execute(connection, "DELETE FROM " + quote(table.id()));
        }
    }

    @Override
    public boolean comment(TableId id, String text) throws SQLException {
        return isAllowed(MySqlDdl.setComment(id, text));
    }

    /** Runs the statement if the user may. */
    private boolean isAllowed(String sql) throws SQLException {
        try {
            execute(connection, sql);
            return true;
        } catch (SQLException e) {
            if (DENIED.contains(e.getErrorCode())) {
                return false;
            }
            throw e;
        }
    }

    /**
     * Each writer holds two named locks: its subtask's, and before that the same within its attempt. Only a privileged user
     * can list locks, so each subtask's is asked for by name. Any user may end their own sessions.
     */
    @Override
    public void fence(UUID sink, UUID attempt, int subtask) throws SQLException {
        String any = "rhumb." + Long.toHexString(sink.getLeastSignificantBits()) + ".";
        String ours = any + Long.toHexString(attempt.getLeastSignificantBits()) + ".";
        String strangers = IntStream.range(0, Math.max(LEAST_SLOTS, subtask + 1))
                .mapToObj(slot -> "IS_USED_LOCK('" + any + slot + "'), IS_USED_LOCK('" + ours + slot + "')")
                .collect(joining(", ", "SELECT ", ""));
        lock(ours + subtask);
        Set<String> killed = new HashSet<>();
        for (boolean found = true; found; ) {
            found = false;
            List<String> holders = Queries.rows(connection, strangers).get(0);
            for (int i = 0; i < holders.size(); i += 2) {
                if (!holders.get(i).isEmpty() && !holders.get(i).equals(holders.get(i + 1))) {
                    found = true;
                    end(killed.add(holders.get(i)) ? "KILL " + holders.get(i) : "DO SLEEP(0.01)");
                }
            }
        }
        lock(any + subtask);
    }

    private void end(String sql) throws SQLException {
        try {
            execute(connection, sql);
        } catch (SQLException e) {
            if (e.getErrorCode() != NO_SUCH_SESSION) {
                throw e;
            }
        }
    }

    private void lock(String name) throws SQLException {
        if (!Queries.value(connection, "SELECT GET_LOCK('" + name + "', 10)").equals("1")) {
            throw new OutageException("another attempt of the job is writing to MySQL at " + settings.address() + ".");
        }
    }

    @Override
    public String hold(TableId id) throws SQLException {
        execute(connection, "SELECT 1 FROM " + quote(id) + " WHERE FALSE");
        return TableDefinition.digest(connection, id);
    }

    @Override
    public void enforceForeignKeys(boolean enforced) throws SQLException {
        if (enforced != enforcesForeignKeys) {
            execute(connection, "SET SESSION foreign_key_checks = " + enforced);
            enforcesForeignKeys = enforced;
        }
    }

    @Override
    public TableAccess access(TargetTable table, List<Column> inputs, int keySize) {
        return new MySqlTableAccess(connection, table, inputs, keySize);
    }

    @Override
    public Optional<Rejection> rejection(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        String message = String.valueOf(failure.getMessage()).replaceFirst("^Data truncation: ", "");
        if (failure instanceof PacketTooBigException && failure.getErrorCode() == 0) {
            return Optional.of(new Rejection("The row is larger than MySQL's max_allowed_packet lets through.", false));
        } else if (state.startsWith("22")
                && message.startsWith("DOUBLE value is out of range in '" + MySqlTableAccess.OTHER_ROW)) {
            return Optional.of(new Rejection(
                    "A row with another key holds what a unique key of the table takes for the same value.", true));
        }
        return state.startsWith("22") || state.startsWith("23") || OF_A_ROW.contains(failure.getErrorCode())
                ? Optional.of(new Rejection("MySQL says: " + message, failure.getErrorCode() == DUPLICATE_KEY))
                : Optional.empty();
    }

    @Override
    public void bind(PreparedStatement statement, int position, @Nullable Object value) throws SQLException {
        if (value instanceof Geometry shape) {
            statement.setBytes(position, Literals.stored(shape));
        } else {
            statement.setObject(
                    position,
                    value instanceof Instant instant ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : value);
        }
    }

    @Override
    public RuntimeException failure(String doing, SQLException cause) {
        if (READ_ONLY.contains(cause.getErrorCode())) {
            // After a fail-over, the address may lead to a replica for a while.
            return new OutageException(
                    "cannot " + doing + " on MySQL at " + settings.address() + ": " + cause.getMessage()
                            + ".\n  Point the URL at the primary.",
                    cause);
        }
        return DENIED.contains(cause.getErrorCode())
                ? new JobException(
                        "cannot " + doing + " on MySQL at " + settings.address() + ": " + cause.getMessage()
                                + ".\n  Have it granted: GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP ON <database>.* TO '"
                                + settings.username() + "'.",
                        cause)
                : settings.failure(doing, cause);
    }

    @Override
    public void close() {
        settings.abort(connection);
    }
}

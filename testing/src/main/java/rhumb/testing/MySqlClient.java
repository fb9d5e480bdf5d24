package rhumb.testing;

import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.servers.MySqlServer;
import rhumb.servers.ServerException;
import rhumb.servers.SqlScript;

/**
 * One user's way into a MySQL server, and into one of its databases after {@link #newDatabase} or {@link #database}.
 *
 * <p>Each call has a connection of its own, so a client is thread-safe and outlives restarts, and session state lasts
 * for one call. Use {@link #connect} to hold a session or a transaction open.
 */
public final class MySqlClient {
    private final URI server;
    private final String database;
    private final String user;
    private final String password;
    private final boolean plain;

    private MySqlClient(URI server, String database, String user, String password, boolean plain) {
        this.server = server;
        this.database = database;
        this.user = user;
        this.password = password;
        this.plain = plain;
    }

    public static MySqlClient of(MySqlServer server) {
        return at(server.url(), MySqlServer.USER, "");
    }

    /** The URL's parameters are kept, and its database is not. */
    public static MySqlClient at(String jdbcUrl, String user, String password) {
        if (!jdbcUrl.startsWith("jdbc:mysql://")) {
            throw new IllegalArgumentException("a MySQL URL starts with jdbc:mysql://");
        }
        return new MySqlClient(URI.create(jdbcUrl.substring("jdbc:".length())), "", user, password, false);
    }

    public String host() {
        return server.getHost();
    }

    public int port() {
        return server.getPort() < 0 ? 3306 : server.getPort();
    }

    /** The JDBC URL, with the database if there is one. */
    public String url() {
        String parameters = server.getRawQuery() == null ? "" : "?" + server.getRawQuery();
        return "jdbc:mysql://" + host() + ":" + port() + "/" + database + parameters;
    }

    public String user() {
        return user;
    }

    public String password() {
        return password;
    }

    /** The database's name, or "" when there is none. */
    public String databaseName() {
        return database;
    }

    /** A client in a new, empty database with a unique name. */
    public MySqlClient newDatabase() {
        String name = UniqueNames.next("test");
        execute("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
        return database(name);
    }

    /** A client in a database that exists. */
    public MySqlClient database(String name) {
        return new MySqlClient(server, name, user, password, plain);
    }

    /** A client for a new user who has only what Rhumb needs: SELECT, REPLICATION SLAVE and REPLICATION CLIENT. */
    public MySqlClient newSyncUser() {
        return newUser("SELECT, REPLICATION SLAVE, REPLICATION CLIENT");
    }

    /** A client for a new user who has these privileges on all databases. */
    public MySqlClient newUser(String privileges) {
        String name = UniqueNames.next("user");
        String secret = UniqueNames.next("Secret");
        execute(
                "CREATE USER " + name + " IDENTIFIED BY '" + secret + "'",
                "GRANT " + privileges + " ON *.* TO " + name);
        return new MySqlClient(server, database, name, secret, false);
    }

    /** The same client, on another port of the same host: that of a proxy, say. */
    public MySqlClient onPort(int port) {
        String moved = url().replace(":" + port() + "/", ":" + port + "/");
        return at(moved, user, password).database(database);
    }

    /** A handshake costs more than most statements. The URL stays as it is, so a job connects as a user's does. */
    MySqlClient withoutTls() {
        return new MySqlClient(server, database, user, password, true);
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(ownUrl(), user, password);
    }

    private String ownUrl() {
        return url() + (plain ? "?sslMode=DISABLED" : "");
    }

    /** Runs the statements in order, in one session. */
    public void execute(String... statements) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (String sql : statements) {
                try {
                    statement.execute(sql);
                } catch (SQLException e) {
                    throw failure(sql, e);
                }
            }
        } catch (SQLException e) {
            throw failure("a connection", e);
        }
    }

    /** Runs one statement with a value for each {@code ?}, and returns the number of rows that it matched. */
    public int update(String sql, @Nullable Object... parameters) {
        return prepared(sql, parameters, PreparedStatement::executeUpdate);
    }

    /** All rows, with values as the driver's {@code getObject} gives them. */
    public List<List<@Nullable Object>> query(String sql, @Nullable Object... parameters) {
        return rows(sql, parameters, result -> {
            List<@Nullable Object> row = new ArrayList<>();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.add(result.getObject(column));
            }
            return row;
        });
    }

    /** The first column of all rows. */
    public <T> List<T> column(Class<T> type, String sql, @Nullable Object... parameters) {
        return rows(sql, parameters, result -> result.getObject(1, type));
    }

    /** The first column of the only row. */
    public <T> T value(Class<T> type, String sql, @Nullable Object... parameters) {
        List<T> values = column(type, sql, parameters);
        if (values.size() != 1) {
            throw new ServerException("expected one row and got " + values.size() + " from " + sql);
        }
        return values.get(0);
    }

    public void run(SqlScript script) {
        script.run(ownUrl(), user, password);
    }

    @Override
    public String toString() {
        return user + "@" + host() + ":" + port() + "/" + database;
    }

    private interface SqlFunction<A, R> {
        R apply(A argument) throws SQLException;
    }

    private <T> List<T> rows(String sql, @Nullable Object[] parameters, SqlFunction<ResultSet, T> reader) {
        return prepared(sql, parameters, statement -> {
            try (ResultSet result = statement.executeQuery()) {
                List<T> rows = new ArrayList<>();
                while (result.next()) {
                    rows.add(reader.apply(result));
                }
                return rows;
            }
        });
    }

    private <T> T prepared(String sql, @Nullable Object[] parameters, SqlFunction<PreparedStatement, T> action) {
        try (Connection connection = connect();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            return action.apply(statement);
        } catch (SQLException e) {
            throw failure(sql, e);
        }
    }

    private ServerException failure(String sql, SQLException cause) {
        String shown = sql.length() > 300 ? sql.substring(0, 300) + "..." : sql;
        return new ServerException(this + " failed at " + shown + ": " + cause.getMessage(), cause);
    }
}

package rhumb.connector.mysql.connection;

import static java.util.Objects.requireNonNull;

import com.mysql.cj.jdbc.NonRegisteringDriver;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/**
 * How to reach one server. It holds secrets, so it travels with the job and never goes into state.
 *
 * @param database the URL's; empty when it names none
 */
public record ConnectionSettings(
        String host,
        int port,
        String database,
        Map<String, String> properties,
        int maxRetries,
        @Nullable String userZone)
        implements Serializable {
    private static final long RETRY_PAUSE_MILLIS = 200;

    /** Driver properties that would bend values or hide a lost connection, whatever the job says. */
    private static final Map<String, String> FIXED = Map.of(
            "characterEncoding", "UTF-8",
            "characterSetResults", "UTF-8",
            "autoReconnect", "false",
            "autoReconnectForPools", "false",
            "allowMultiQueries", "false",
            "allowLoadLocalInfile", "false",
            "createDatabaseIfNotExist", "false",
            "useCompression", "false",
            "useServerPrepStmts", "false",
            "connectionTimeZone", "UTC");

    private static final Set<String> DROPPED =
            Set.of("useCursorFetch", "serverTimezone", "connectionCollation", "maxRows");

    /** Reads {@link ConnectionOptions}, and touches no server. */
    public static ConnectionSettings from(Options options) {
        JdbcUrl url = JdbcUrl.from(options);
        Map<String, String> properties = new HashMap<>(url.properties());
        properties.keySet().removeAll(DROPPED);
        properties.putAll(FIXED);
        // A plain buffer: the driver's own read-ahead asks the socket what is available before each read.
        properties.putIfAbsent("useReadAheadInput", "false");
        properties.putIfAbsent("useUnbufferedInput", "false");
        options.find(ConnectionOptions.USERNAME).ifPresent(user -> properties.put("user", user));
        options.find(ConnectionOptions.PASSWORD).ifPresent(password -> properties.put("password", password));
        if (properties.getOrDefault("user", "").isEmpty()) {
            throw options.refusal(
                    ConnectionOptions.USERNAME, "no MySQL user is named.\n  Set the option \"username\".");
        }
        putTimeout(properties, "connectTimeout", options, ConnectionOptions.CONNECT_TIMEOUT);
        putTimeout(properties, "socketTimeout", options, ConnectionOptions.SOCKET_TIMEOUT);
        return new ConnectionSettings(
                url.host(),
                url.port(),
                url.database(),
                Map.copyOf(properties),
                options.get(ConnectionOptions.CONNECT_MAX_RETRIES),
                options.find(ConnectionOptions.SERVER_TIME_ZONE).orElse(null));
    }

    /** The option wins over the URL. The driver's 0, "for ever", would let a half-open socket hang the job. */
    private static void putTimeout(
            Map<String, String> properties, String name, Options options, Option<Integer> option) {
        if (options.has(option) || !properties.getOrDefault(name, "").matches("[1-9]\\d{0,8}")) {
            properties.put(name, options.get(option).toString());
        }
    }

    /** The same server and user, in no database. */
    public ConnectionSettings withoutDatabase() {
        return new ConnectionSettings(host, port, "", properties, maxRetries, userZone);
    }

    /** A connection in autocommit mode, whose session is in UTC. */
    public Connection open() {
        for (int attempt = 0; ; attempt++) {
            try {
                return connect();
            } catch (SQLException e) {
                RuntimeException failure = failure("connect as \"" + username() + "\"", e);
                if (!(failure instanceof OutageException) || attempt >= maxRetries || !pause()) {
                    throw failure;
                }
            }
        }
    }

    /** Puts a session into the zone that the user expects for SQL of their own. */
    public void enterUserZone(Connection connection) throws SQLException {
        SessionSettings.setZone(connection, userZone);
    }

    public void enterUtc(Connection connection) throws SQLException {
        SessionSettings.setZone(connection, SessionSettings.UTC);
    }

    private Connection connect() throws SQLException {
        Properties all = new Properties();
        all.putAll(properties);
        all.put("host", host);
        all.put("port", Integer.toString(port));
        all.put("dbname", database);
        // The greeting is part of connecting: a port that accepts and says nothing must not take the longer time-out.
        all.put("socketTimeout", Integer.toString(connectTimeoutMillis()));
        Connection connection = new NonRegisteringDriver().connect("jdbc:mysql://", all);
        try {
            SessionSettings.prepare(connection);
            connection.setNetworkTimeout(
                    Runnable::run, Integer.parseInt(requireNonNull(properties.get("socketTimeout"))));
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private static boolean pause() {
        try {
            Thread.sleep(RETRY_PAUSE_MILLIS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /**
     * What a failure means to the user: an {@link OutageException} if waiting may mend it, else a {@link JobException}.
     *
     * @param doing what could not be done, to follow "cannot": {@code read world.cities}
     */
    public RuntimeException failure(String doing, SQLException cause) {
        return new ErrorDiagnosis(this, doing).of(cause);
    }

    /**
     * The same for a failure that did not come through the driver.
     *
     * @param errorCode MySQL's, or 0 for a fault of the socket or of TLS
     */
    public RuntimeException failure(String doing, int errorCode, String message, @Nullable Throwable cause) {
        return new ErrorDiagnosis(this, doing).of(errorCode, errorCode == 0, message, cause);
    }

    /** The text without any password of these settings. */
    public String redact(String text) {
        String redacted = text;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            if (property.getKey().toLowerCase(Locale.ROOT).contains("password")
                    && !property.getValue().isEmpty()) {
                redacted = redacted.replaceAll(
                        "(?<![\\p{L}\\p{N}])" + Pattern.quote(property.getValue()) + "(?![\\p{L}\\p{N}])", "***");
            }
        }
        return redacted;
    }

    public String address() {
        return host + ":" + port;
    }

    public String username() {
        return properties.getOrDefault("user", "");
    }

    public String password() {
        return properties.getOrDefault("password", "");
    }

    public int connectTimeoutMillis() {
        return Integer.parseInt(requireNonNull(properties.get("connectTimeout")));
    }

    @Override
    public String toString() {
        return username() + "@" + address();
    }
}

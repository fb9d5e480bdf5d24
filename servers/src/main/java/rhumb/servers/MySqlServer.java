package rhumb.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A MySQL server from conda-forge, with its binlog on and a root user that has no password. */
public final class MySqlServer extends Server {
    public static final String V8_0 = "8.0.33";
    public static final String V8_4 = "8.4.2";
    public static final String V9 = "9.6.0";
    public static final String USER = "root";

    /** Options that are fixed when the data is initialized, and so rule out the cached copy. */
    private static final Pattern FIXED_AT_INITIALIZATION =
            Pattern.compile("--(lower.case.table.names|innodb.page.size|innodb.data.file.path)\\b.*");

    private final CondaPackage distribution;
    private final List<String> options;

    private MySqlServer(String version, List<String> options) {
        super("MySQL " + version, distribution(version).howToGet());
        this.distribution = distribution(version);
        this.options = options;
    }

    /** Starts {@link #V8_4} with extra options for mysqld, such as {@code --gtid-mode=ON}. */
    public static MySqlServer start(String... options) {
        return start(V8_4, List.of(options));
    }

    public static MySqlServer start(String version, List<String> options) {
        MySqlServer server = new MySqlServer(version, List.copyOf(options));
        server.firstStart();
        return server;
    }

    public static CondaPackage distribution(String version) {
        return new CondaPackage("mysql-server", version, CondaPackage.Dependencies.INSTALLED);
    }

    /** A JDBC URL that names no database. */
    public String url() {
        return "jdbc:mysql://" + Loopback.HOST + ":" + port() + "/";
    }

    /** A new connection as root. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url(), USER, "");
    }

    public void run(SqlScript script) {
        script.run(url(), USER, "");
    }

    public Path dataFolder() {
        return folder().resolve("data");
    }

    @Override
    protected void prepare() throws IOException {
        distribution.install();
        List<String> fixed = options.stream()
                .filter(FIXED_AT_INITIALIZATION.asMatchPredicate())
                .toList();
        if (fixed.isEmpty()) {
            Path blank = Cache.ofUser().folder(distribution.folderName() + "-data", data -> initialize(data, fixed));
            FileTrees.copy(blank, dataFolder());
        } else {
            initialize(dataFolder(), fixed);
        }
    }

    @Override
    protected ProcessBuilder command() {
        List<String> command = mysqld(dataFolder());
        command.addAll(List.of(
                "--bind-address=" + Loopback.HOST,
                "--port=" + port(),
                "--mysqlx=0",
                // Relative to the data folder, since a socket's path is limited to about 100 bytes.
                "--socket=mysql.sock",
                "--tmpdir=" + folder(),
                // Commits still reach the operating system, so they survive a kill -9.
                "--innodb-flush-log-at-trx-commit=2",
                "--sync-binlog=0"));
        command.addAll(options);
        return new ProcessBuilder(command);
    }

    @Override
    protected boolean isReady() throws SQLException {
        try (Connection connection = DriverManager.getConnection(url() + "?socketTimeout=20000", USER, "")) {
            return connection.isValid(0);
        } catch (SQLException e) {
            // A test may have locked root out or demanded certificates; a server that says so is up.
            if (e.getErrorCode() > 0) {
                return true;
            }
            throw e;
        }
    }

    private void initialize(Path data, List<String> fixedOptions) throws IOException {
        List<String> command = mysqld(data);
        command.addAll(List.of("--initialize-insecure", "--innodb-redo-log-capacity=8M"));
        command.addAll(fixedOptions);
        ChildProcess.run(this + ", creating its data,", new ProcessBuilder(command), Duration.ofMinutes(4));
        // It holds the server's UUID, and each copy needs its own.
        Files.delete(data.resolve("auto.cnf"));
    }

    private List<String> mysqld(Path data) {
        Path home = distribution.install();
        List<String> command = new ArrayList<>(List.of(
                home.resolve("bin/mysqld").toString(), "--no-defaults", "--basedir=" + home, "--datadir=" + data));
        if (Nobody.isNeeded()) {
            command.add("--user=root");
        }
        return command;
    }
}

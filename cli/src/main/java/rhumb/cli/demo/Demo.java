package rhumb.cli.demo;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import rhumb.engine.run.JobJars;
import rhumb.servers.ChildProcess;
import rhumb.servers.JsonHttp;
import rhumb.servers.Jvm;
import rhumb.servers.Loopback;
import rhumb.servers.MySqlServer;
import rhumb.servers.OpenSearchServer;
import rhumb.servers.ScratchFolder;
import rhumb.servers.ServerException;
import rhumb.servers.SqlScript;

/** Starts MySQL, OpenSearch and a job between them, gives the {@link Tour}, and stops all that it started. */
public final class Demo {
    private static final String JOB = """
            env { job.mode = STREAMING, checkpoint.interval = 1000 }
            source {
              MySQL-CDC {
                url = "%sworld"
                username = sync
                password = ${MYSQL_PASSWORD}
                table-names = ["world.cities", "world.countries"]
                documents {
                  atlas {
                    table = world.countries, fields = [id, name]
                    many { cities { table = world.cities, on { code = country }, fields = [id, name, population, location] } }
                  }
                }
              }
            }
            sink {
              OpenSearch { hosts = ["%s"], index = "${table_name}" }
            }
            """;

    private static final String HOW_TO_PLAY = """
            Change something:
              mysql -h %1$s -P %2$s -u root world \\
                -e "UPDATE cities SET location = ST_SRID(POINT(-25.7, 37.7), 4326) WHERE name = 'Lisbon'"

            Then look for it:
              curl '%3$s/cities/_search?q=name:Lisbon&pretty'

            MySQL        %4$sworld (user root, no password)
            OpenSearch   %3$s (indexes cities, countries and atlas)
            The job      %5$s
            Its output   %6$s

            Ctrl-C stops it all and deletes the data.
            """;

    public enum Ending {
        STOP,
        /** Leaves the servers and the job running until this JVM is ended. */
        KEEP_RUNNING
    }

    private final Narrator narrator;
    private final PrintStream err;
    private final Class<?> rhumb;

    /** The class is the one whose main method is the {@code rhumb} command. */
    public Demo(PrintStream out, PrintStream err, Class<?> rhumb) {
        this.narrator = new Narrator(out);
        this.err = err;
        this.rhumb = rhumb;
    }

    /** Returns the exit code: 0 when every answer was MySQL's, else 1. */
    public int run(Ending ending) {
        try {
            withServers(ending);
            narrator.line("The job and both servers have stopped, and their data is deleted.");
            narrator.line("To have them stay so that you can play: rhumb demo --keep");
            return 0;
        } catch (ServerException | CompletionException | IOException | SQLException e) {
            // Ctrl-C ends the children first, which is not their failure.
            if (!isShuttingDown()) {
                Throwable cause = e instanceof CompletionException && e.getCause() != null ? e.getCause() : e;
                err.println();
                err.println("The demo failed: " + cause.getMessage());
            }
            return 1;
        }
    }

    private void withServers(Ending ending) throws IOException, SQLException {
        narrator.heading("Start two real servers");
        if (!MySqlServer.distribution(MySqlServer.V8_4).isInstalled() || !OpenSearchServer.DISTRIBUTION.isInstalled()) {
            narrator.line("Installing them from conda-forge. This happens only once.");
        }
        Stopwatch stopwatch = Stopwatch.start();
        CompletableFuture<OpenSearchServer> starting =
                CompletableFuture.supplyAsync(OpenSearchServer::start, task -> new Thread(task, "opensearch").start());
        try (MySqlServer mysql = MySqlServer.start()) {
            narrator.done(mysql + " is on port " + mysql.port(), stopwatch);
            mysql.run(SqlScript.world());
            mysql.run(SqlScript.resource(Demo.class, "link-cities.sql"));
            narrator.done("It holds the world's countries (Natural Earth) and cities (GeoNames)", stopwatch);
            OpenSearchServer search = starting.join();
            narrator.done(search + " is on port " + search.port() + ", and empty", stopwatch);
            withJob(mysql, search, ending);
        } finally {
            starting.thenAccept(OpenSearchServer::close)
                    .exceptionally(reportedAbove -> null)
                    .join();
        }
    }

    private void withJob(MySqlServer mysql, OpenSearchServer search, Ending ending) throws IOException, SQLException {
        try (ScratchFolder folder = ScratchFolder.create("demo");
                Connection connection = mysql.connect()) {
            connection.setCatalog("world");
            String text = JOB.formatted(mysql.url(), search.url());
            Path job = Files.writeString(folder.resolve("world.conf"), text);
            narrator.heading("Write a job, world.conf");
            narrator.line(text);

            narrator.heading("Run it: rhumb run world.conf");
            List<Path> classPath = JobJars.classPath();
            String state = folder.resolve("state").toString();
            ProcessBuilder command =
                    Jvm.frugal(512).command(classPath, rhumb.getName(), "run", job.toString(), "--state", state);
            command.environment().put("MYSQL_PASSWORD", createSyncUser(connection));
            try (ChildProcess sync = ChildProcess.start("the job", command, folder.resolve("output.log"))) {
                new Tour(narrator, new World(connection, new JsonHttp(search.url())), sync).give();
                if (ending == Ending.KEEP_RUNNING) {
                    narrator.heading("Your turn");
                    narrator.line(HOW_TO_PLAY.formatted(
                            Loopback.HOST, mysql.port(), search.url(), mysql.url(), job, sync.log()));
                    throw sync.failure("ended with exit code " + sync.awaitExit(Duration.ofDays(36_500)));
                }
            }
        }
    }

    /** Creates a user with no more privileges than Rhumb needs, and returns the password. */
    private static String createSyncUser(Connection connection) throws SQLException {
        String password = UUID.randomUUID().toString();
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE USER sync IDENTIFIED BY '" + password + "'");
            statement.execute("GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO sync");
        }
        return password;
    }

    private static boolean isShuttingDown() {
        try {
            Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}));
            return false;
        } catch (IllegalStateException shutdownInProgress) {
            return true;
        }
    }
}

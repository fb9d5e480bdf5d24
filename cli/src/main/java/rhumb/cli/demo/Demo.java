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
import rhumb.servers.CondaPackage;
import rhumb.servers.JsonHttp;
import rhumb.servers.Jvm;
import rhumb.servers.MySqlServer;
import rhumb.servers.OpenSearchServer;
import rhumb.servers.PostgresServer;
import rhumb.servers.ScratchFolder;
import rhumb.servers.ServerException;
import rhumb.servers.SqlScript;

/** Starts a database, OpenSearch and a job between them, gives the {@link Tour}, and stops all that it started. */
public final class Demo {
    private static final String JOB = """
            env { job.mode = STREAMING, checkpoint.interval = 1000 }
            source {
              %1$s {
                url = "%2$s"
                username = sync
                password = ${SYNC_PASSWORD}
                table-names = ["%3$scities", "%3$scountries"]
                documents {
                  atlas {
                    table = %3$scountries, fields = [id, name]
                    many { cities { table = %3$scities, on { code = country }, fields = [id, name, population, location] } }
                  }
                }
              }
            }
            sink {
              OpenSearch { hosts = ["%4$s"], index = "${table_name}" }
            }
            """;

    private static final String HOW_TO_PLAY = """
            %7$-12s %4$s (%8$s)
            OpenSearch   %3$s (indexes cities, countries and atlas)
            The job      %5$s
            Its output   %6$s

            In another terminal, change something and look for it:
              source %1$s
              sql <<< "UPDATE cities SET location = %2$s WHERE name = 'Lisbon'"
              curl "$SEARCH_URL/cities/_search?q=name:Lisbon&pretty"

            docs/tutorial.md goes on from here. Ctrl-C stops it all and deletes the data.
            """;

    private static final String SHELL = """
            export DATABASE_URL=%s SEARCH_URL=%s
            sql() { %s "$@"; }
            """;

    public enum Ending {
        STOP,
        /** Leaves the servers and the job running until this JVM is ended. */
        KEEP_RUNNING
    }

    public enum Source {
        MYSQL,
        POSTGRES
    }

    private final Source source;
    private final Dialect dialect;
    private final Narrator narrator;
    private final PrintStream err;
    private final Class<?> rhumb;

    /** The class is the one whose main method is the {@code rhumb} command. */
    public Demo(PrintStream out, PrintStream err, Class<?> rhumb, Source source) {
        this.source = source;
        this.dialect = source == Source.MYSQL ? MySqlDemo.DIALECT : PostgresDemo.DIALECT;
        this.narrator = new Narrator(out, dialect.name());
        this.err = err;
        this.rhumb = rhumb;
    }

    /** Returns the exit code: 0 when every answer was the database's, else 1. */
    public int run(Ending ending) {
        try {
            withServers(ending);
            narrator.line("The job and both servers have stopped, and their data is deleted.");
            narrator.line("To have them stay so that you can play, add --keep.");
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
        CondaPackage distribution = source == Source.MYSQL
                ? MySqlServer.distribution(MySqlServer.V8_4)
                : PostgresServer.distribution(PostgresServer.Version.V18);
        if (!distribution.isInstalled() || !OpenSearchServer.DISTRIBUTION.isInstalled()) {
            narrator.line("Installing them from conda-forge. This happens only once.");
        }
        Stopwatch stopwatch = Stopwatch.start();
        CompletableFuture<OpenSearchServer> starting =
                CompletableFuture.supplyAsync(OpenSearchServer::start, task -> new Thread(task, "opensearch").start());
        try (DemoDatabase database = source == Source.MYSQL
                        ? new MySqlDemo(MySqlServer.start())
                        : new PostgresDemo(PostgresServer.start());
                Connection connection = database.loadWorld()) {
            narrator.done(database.server() + " is on port " + database.server().port(), stopwatch);
            execute(
                    connection,
                    List.of(SqlScript.resource(Demo.class, "link-cities.sql")
                            .text()
                            .strip()
                            .split(";\n", -1)));
            narrator.done("It holds the world's countries (Natural Earth) and cities (GeoNames)", stopwatch);
            OpenSearchServer search = starting.join();
            narrator.done(search + " is on port " + search.port() + ", and empty", stopwatch);
            withJob(database, connection, search, ending);
        } finally {
            starting.thenAccept(OpenSearchServer::close)
                    .exceptionally(reportedAbove -> null)
                    .join();
        }
    }

    private void withJob(DemoDatabase database, Connection connection, OpenSearchServer search, Ending ending)
            throws IOException, SQLException {
        try (ScratchFolder folder = ScratchFolder.create("demo")) {
            String text = JOB.formatted(dialect.plugin(), database.url(), dialect.tables(), search.url());
            Path job = Files.writeString(folder.resolve("world.conf"), text);
            narrator.heading("Write a job, world.conf");
            narrator.line(text);

            narrator.heading("Run it: rhumb run world.conf");
            List<Path> classPath = JobJars.classPath();
            String state = folder.resolve("state").toString();
            ProcessBuilder command =
                    Jvm.frugal(512).command(classPath, rhumb.getName(), "run", job.toString(), "--state", state);
            String password = UUID.randomUUID().toString();
            execute(connection, database.syncUser(password));
            command.environment().put("SYNC_PASSWORD", password);
            try (ChildProcess sync = ChildProcess.start("the job", command, folder.resolve("output.log"))) {
                new Tour(narrator, new World(dialect, connection, new JsonHttp(search.url())), sync).give();
                if (ending == Ending.KEEP_RUNNING) {
                    Path shell = Files.writeString(
                            folder.resolve("demo.sh"),
                            SHELL.formatted(
                                    database.url().replaceFirst("/world$", ""), search.url(), database.client()));
                    narrator.heading("Your turn");
                    narrator.line(HOW_TO_PLAY.formatted(
                            shell,
                            dialect.point(new Place("the Azores", -25.7, 37.7)),
                            search.url(),
                            database.url(),
                            job,
                            sync.log(),
                            dialect.name(),
                            database.account()));
                    throw sync.failure("ended with exit code " + sync.awaitExit(Duration.ofDays(36_500)));
                }
            }
        }
    }

    private static void execute(Connection connection, List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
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

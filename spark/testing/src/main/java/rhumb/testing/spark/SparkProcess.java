package rhumb.testing.spark;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rhumb.servers.Cache;
import rhumb.servers.ChildProcess;
import rhumb.servers.Jvm;
import rhumb.servers.Loopback;
import rhumb.servers.ScratchFolder;
import rhumb.testing.MavenJars;

/** One Spark session in a child process, with the extension's jar as users get it. */
public final class SparkProcess implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMinutes(4);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String[] OPENED = Stream.of(
                    "java.lang",
                    "java.lang.invoke",
                    "java.net",
                    "java.nio",
                    "java.util",
                    "java.util.concurrent",
                    "sun.nio.ch",
                    "sun.util.calendar")
            .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
            .toArray(String[]::new);

    private final ScratchFolder folder;
    private final ChildProcess process;
    private int requests;

    /** @param command starts a {@link SessionHost} on the folder */
    public SparkProcess(String name, ScratchFolder folder, ProcessBuilder command) {
        this.folder = folder;
        command.directory(folder.path().toFile()).environment().put("SPARK_LOCAL_IP", Loopback.HOST);
        this.process = ChildProcess.start(name, command, folder.resolve("log"));
    }

    /** Starts Spark 4.3, and returns before it is ready. */
    public static SparkProcess spark43(Jvm jvm, Map<String, String> moreSettings) {
        Path jars = mavenJars("org.apache.spark", "spark-sql_2.13", "4.3.0");
        ScratchFolder folder = ScratchFolder.create("spark");
        Map<String, String> settings = settings(folder);
        settings.putAll(moreSettings);
        String[] properties =
                settings.entrySet().stream().map(setting -> "-D" + setting).toArray(String[]::new);
        return new SparkProcess(
                "Spark 4.3",
                folder,
                jvm.with(OPENED)
                        .with(properties)
                        .with("-Djava.io.tmpdir=" + folder.path())
                        .command(
                                List.of(jars.resolve("*"), extension("4.3"), hostClasses()),
                                SessionHost.class.getName(),
                                folder.path().toString()));
    }

    /** A small local session that listens on the loopback address alone, and keeps its files in the folder. */
    public static Map<String, String> settings(ScratchFolder folder) {
        return new HashMap<>(Map.of(
                "spark.master", "local[2]",
                "spark.sql.extensions", "rhumb.spark.RhumbExtensions",
                "spark.driver.host", Loopback.HOST,
                "spark.driver.bindAddress", Loopback.HOST,
                "spark.ui.enabled", "false",
                "spark.log.level", "WARN",
                "spark.sql.shuffle.partitions", "1",
                "spark.local.dir", folder.resolve("local").toString(),
                "spark.sql.warehouse.dir", folder.resolve("warehouse").toString()));
    }

    /** A folder with the artifact and all that it needs. */
    public static Path mavenJars(String group, String artifact, String version) {
        String pom = """
                <project><modelVersion>4.0.0</modelVersion><groupId>rhumb</groupId><artifactId>jars</artifactId><version>1</version>
                <dependencies><dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency></dependencies></project>
                """.formatted(group, artifact, version);
        return Cache.ofUser().folder(artifact + "-" + version, jars -> MavenJars.copy(pom, jars));
    }

    /** The jar for a line such as {@code 4.3}. */
    public static Path extension(String line) {
        Path jar = hostClasses().resolve("../../../%s/target/rhumb-spark-%s.jar".formatted(line, line));
        if (!Files.exists(jar.normalize())) {
            throw new IllegalStateException(
                    jar.normalize() + " is not built. Run: mvn -pl spark/" + line + " -am package -DskipTests");
        }
        return jar.normalize();
    }

    /** This module's jar or classes, either of which lies directly in its {@code target}. */
    public static Path hostClasses() {
        return Path.of(java.net.URI.create(SparkProcess.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
    }

    /** Runs a statement that must succeed. */
    public Answer sql(String statement) {
        Answer answer = attempt(statement);
        if (!answer.error().isEmpty()) {
            throw new IllegalStateException(statement + "\nfailed: " + answer.error());
        }
        return answer;
    }

    /** Runs {@link DataFrameExample}. */
    public Answer dataFrameExample() {
        return sql(SessionHost.DATAFRAME_EXAMPLE);
    }

    /** Reads files through the DataFrame API. */
    public Answer readParquet(Path path) {
        return sql(SessionHost.READ_PARQUET + path);
    }

    /** The session takes one statement at a time. Hold this object's lock to keep others' out of a series. */
    public synchronized Answer attempt(String statement) {
        Mailbox mailbox = new Mailbox(folder.path());
        Path answer = mailbox.answer(++requests);
        try {
            Mailbox.post(mailbox.request(requests), statement);
            await("answer " + statement, answer);
            return JSON.readValue(answer.toFile(), Answer.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until the process has written the file. */
    public void await(String goal, Path file) {
        process.awaitUntil(goal, TIMEOUT, () -> Files.exists(file));
    }

    public Path folder() {
        return folder.path();
    }

    @Override
    public void close() {
        process.close();
        folder.close();
    }
}

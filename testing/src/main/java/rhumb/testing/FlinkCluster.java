package rhumb.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.servers.ChildProcess;
import rhumb.servers.CondaPackage;
import rhumb.servers.JsonHttp;
import rhumb.servers.Jvm;
import rhumb.servers.Loopback;
import rhumb.servers.ScratchFolder;

/** A session cluster from Flink's own distribution: a JobManager and its TaskManagers, each a process. */
public final class FlinkCluster implements AutoCloseable {
    private static final CondaPackage DISTRIBUTION =
            new CondaPackage("apache-flink-libraries", "2.2.0", CondaPackage.Dependencies.LEFT_OUT);
    private static final Duration TIMEOUT = Duration.ofMinutes(3);
    // Flink's start scripts would work the memory sizes out.
    private static final String SETTINGS = """
            rest.address: 127.0.0.1
            rest.bind-address: 127.0.0.1
            rest.port: REST_PORT
            jobmanager.rpc.address: 127.0.0.1
            jobmanager.bind-host: 127.0.0.1
            jobmanager.rpc.port: RPC_PORT
            taskmanager.host: 127.0.0.1
            taskmanager.bind-host: 127.0.0.1
            io.tmp.dirs: 'FOLDER'
            web.tmpdir: 'FOLDER'
            web.refresh-interval: 200 ms
            taskmanager.load-balance.mode: SLOTS
            heartbeat.interval: 1 s
            taskmanager.numberOfTaskSlots: 4
            taskmanager.cpu.cores: 1
            taskmanager.memory.task.heap.size: 384m
            taskmanager.memory.task.off-heap.size: 0m
            taskmanager.memory.framework.heap.size: 128m
            taskmanager.memory.framework.off-heap.size: 128m
            taskmanager.memory.managed.size: 128m
            taskmanager.memory.network.min: 32m
            taskmanager.memory.network.max: 32m
            taskmanager.memory.jvm-metaspace.size: 256m
            taskmanager.memory.jvm-overhead.min: 192m
            taskmanager.memory.jvm-overhead.max: 192m
            jobmanager.memory.heap.size: 512m
            jobmanager.memory.off-heap.size: 128m
            jobmanager.memory.jvm-metaspace.size: 256m
            jobmanager.memory.jvm-overhead.min: 192m
            jobmanager.memory.jvm-overhead.max: 192m
            """;
    private static final String TLS = """
            security.ssl.rest.enabled: true
            security.ssl.rest.authentication-enabled: true
            security.ssl.rest.keystore: '%1$s'
            security.ssl.rest.keystore-password: %3$s
            security.ssl.rest.key-password: %3$s
            security.ssl.rest.truststore: '%2$s'
            security.ssl.rest.truststore-password: %3$s
            security.ssl.algorithms: TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
            """;

    private static final String LOGGING = """
            rootLogger.level = INFO
            rootLogger.appenderRef.out.ref = out
            appender.out.name = out
            appender.out.type = Console
            """;

    private final Path jars = DISTRIBUTION.install().resolve("pyflink/lib/*");
    private final ScratchFolder folder = ScratchFolder.create("flink");
    private final int port = Loopback.freePort();
    private final JsonHttp rest;
    private final List<ChildProcess> processes = new ArrayList<>();

    private final Map<String, String> environment;
    private final @Nullable SelfSignedCertificate certificate;

    private FlinkCluster(@Nullable SelfSignedCertificate certificate, Map<String, String> environment) {
        this.certificate = certificate;
        this.environment = environment;
        rest = certificate == null
                ? new JsonHttp("http://" + address())
                : new JsonHttp(address(), certificate.sslContext());
    }

    /** Each TaskManager has four slots, and a job is spread over them all. */
    public static FlinkCluster start(int taskManagers) throws IOException {
        return start(new FlinkCluster(null, Map.of()), taskManagers);
    }

    /** With one TaskManager. Its REST endpoint has TLS, and asks clients for the same certificate. */
    public static FlinkCluster startSecured(SelfSignedCertificate certificate, Map<String, String> environment)
            throws IOException {
        return start(new FlinkCluster(certificate, environment), 1);
    }

    private static FlinkCluster start(FlinkCluster cluster, int taskManagers) throws IOException {
        try {
            cluster.launch(taskManagers);
        } catch (IOException | RuntimeException e) {
            cluster.close();
            throw e;
        }
        return cluster;
    }

    private void launch(int taskManagers) throws IOException {
        Files.writeString(folder.resolve("log4j2.properties"), LOGGING);
        Files.writeString(
                folder.resolve("config.yaml"),
                SETTINGS.replace("REST_PORT", Integer.toString(port))
                                .replace("RPC_PORT", Integer.toString(Loopback.freePort()))
                                .replace("FOLDER", folder.path().toString())
                        + (certificate == null
                                ? ""
                                : TLS.formatted(
                                        certificate.keyStore(),
                                        certificate.trustStore(),
                                        SelfSignedCertificate.PASSWORD)));
        launch("JobManager", "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
        IntStream.range(0, taskManagers).forEach(this::addTaskManager);
        processes
                .get(0)
                .awaitUntil(
                        "offer all slots",
                        TIMEOUT,
                        () -> get("/overview").path("slots-total").asInt() == 4 * taskManagers);
    }

    private void addTaskManager(int number) {
        launch(
                "TaskManager-" + number,
                "org.apache.flink.runtime.taskexecutor.TaskManagerRunner",
                "-Dtaskmanager.resource-id=" + number);
    }

    private void launch(String name, String mainClass, String... more) {
        String[] arguments = Stream.concat(
                        Stream.of("--configDir", folder.path().toString()), Stream.of(more))
                .toArray(String[]::new);
        processes.add(
                ChildProcess.start("Flink's " + name, command(mainClass, arguments), folder.resolve(name + ".log")));
    }

    private ProcessBuilder command(String mainClass, String... arguments) {
        ProcessBuilder command = Jvm.frugal(512)
                .with(
                        "-Dlog4j.configurationFile=" + folder.resolve("log4j2.properties"),
                        "--add-opens=java.base/java.util=ALL-UNNAMED",
                        "--add-opens=java.base/java.lang=ALL-UNNAMED")
                .command(List.of(jars), mainClass, arguments);
        command.environment().put("FLINK_CONF_DIR", folder.path().toString());
        command.environment().putAll(environment);
        return command;
    }

    /** For FLINK_CONF_DIR. */
    public Path configFolder() {
        return folder.path();
    }

    public String address() {
        return (certificate == null ? "" : "https://") + Loopback.HOST + ":" + port;
    }

    public JsonNode get(String path) {
        return rest.request("GET", path, null);
    }

    /** Runs Flink's own command line, {@code bin/flink}, and fails unless it succeeds. */
    public void flink(String... arguments) {
        ChildProcess.run(
                "flink " + arguments[0], command("org.apache.flink.client.cli.CliFrontend", arguments), TIMEOUT);
    }

    /** The id of the latest job of that name. */
    public String job(String name) {
        return get("/jobs/overview")
                .path("jobs")
                .valueStream()
                .filter(job -> job.path("name").asText().equals(name))
                .max(Comparator.comparingLong(job -> job.path("start-time").asLong()))
                .orElseThrow()
                .path("jid")
                .asText();
    }

    /** Ends the TaskManager that was started last with SIGKILL. */
    public void killATaskManager() {
        processes.remove(processes.size() - 1).kill();
    }

    @Override
    public void close() {
        processes.forEach(ChildProcess::kill);
        folder.close();
    }
}

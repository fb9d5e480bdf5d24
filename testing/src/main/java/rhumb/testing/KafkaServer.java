package rhumb.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import rhumb.servers.Cache;
import rhumb.servers.ChildProcess;
import rhumb.servers.Jvm;
import rhumb.servers.Loopback;
import rhumb.servers.Server;

/** One Kafka process that is both broker and controller, run from its Maven jars. */
public final class KafkaServer extends Server {
    public static final String VERSION = "4.2.0";

    private static final List<String> FORMATTED_FILES = List.of("meta.properties", "bootstrap.checkpoint");

    private final Jvm jvm;
    private final Map<String, Integer> moreListeners;
    private final List<String> settings;

    private KafkaServer(Jvm jvm, Map<String, Integer> moreListeners, List<String> settings) {
        super("Kafka " + VERSION, "It comes from Maven's org.apache.kafka:kafka_2.13:" + VERSION + ".");
        this.jvm = jvm;
        this.moreListeners = moreListeners;
        this.settings = settings;
    }

    /** Starts a frugal broker, with extra lines for server.properties. */
    public static KafkaServer start(String... settings) {
        return start(Jvm.frugal(512), Map.of(), List.of(settings));
    }

    /** Starts a broker that also listens on the given port for each security protocol, such as {@code SASL_SSL}. */
    public static KafkaServer start(Jvm jvm, Map<String, Integer> moreListeners, List<String> settings) {
        KafkaServer server = new KafkaServer(jvm, Map.copyOf(moreListeners), List.copyOf(settings));
        server.firstStart();
        return server;
    }

    public String bootstrapServers() {
        return Loopback.HOST + ":" + port();
    }

    @Override
    protected void prepare() throws IOException {
        Path installed = install();
        Files.createSymbolicLink(folder().resolve("lib"), installed.resolve("lib"));
        Path data = Files.createDirectory(folder().resolve("data"));
        for (String name : FORMATTED_FILES) {
            Files.copy(installed.resolve("data").resolve(name), data.resolve(name));
        }
        Map<String, Integer> listeners = new HashMap<>(moreListeners);
        listeners.put("PLAINTEXT", port());
        Files.writeString(
                folder().resolve("server.properties"),
                configuration(listeners, Loopback.freePort()) + String.join("\n", settings));
    }

    @Override
    protected ProcessBuilder command() {
        return jvm.with("-Djava.io.tmpdir=" + folder(), "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
                .command(List.of(folder().resolve("lib/*")), "kafka.Kafka", "server.properties");
    }

    /** The broker binds its port before it serves, and accepts the connection only once it does. */
    @Override
    protected boolean isReady() throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port())) {
            socket.setSoTimeout(1000);
            // An ApiVersions request of version 0: its length, key, version, correlation id and no client id.
            socket.getOutputStream().write(HexFormat.of().parseHex("0000000a" + "0012" + "0000" + "00000001" + "ffff"));
            return socket.getInputStream().read() >= 0;
        }
    }

    private static String configuration(Map<String, Integer> listeners, int controllerPort) {
        String addresses = listeners.entrySet().stream()
                .map(listener -> listener.getKey() + "://" + Loopback.HOST + ":" + listener.getValue())
                .collect(Collectors.joining(","));
        return """
                process.roles=broker,controller
                node.id=1
                log.dirs=data
                controller.quorum.voters=1@%2$s
                controller.listener.names=CONTROLLER
                listeners=%1$s,CONTROLLER://%2$s
                advertised.listeners=%1$s
                listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL,SASL_PLAINTEXT:SASL_PLAINTEXT
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                transaction.abort.timed.out.transaction.cleanup.interval.ms=200
                group.initial.rebalance.delay.ms=0
                auto.create.topics.enable=false
                log.cleaner.dedupe.buffer.size=2097152
                num.io.threads=2
                num.network.threads=2
                """.formatted(addresses, Loopback.HOST + ":" + controllerPort);
    }

    /** Returns a folder with {@code lib}, and with {@code data} formatted once for all brokers. */
    private static Path install() throws IOException {
        String pom;
        try (InputStream in = KafkaServer.class.getResourceAsStream("kafka/pom.xml")) {
            pom = new String(requireNonNull(in).readAllBytes(), UTF_8);
        }
        return Cache.ofUser().folder("kafka-" + VERSION + "-" + Integer.toHexString(pom.hashCode()), home -> {
            MavenJars.copy(pom, home.resolve("lib"));
            Files.writeString(
                    home.resolve("format.properties"),
                    configuration(Map.of("PLAINTEXT", Loopback.freePort()), Loopback.freePort()));
            ProcessBuilder format = Jvm.frugal(256)
                    .command(
                            List.of(home.resolve("lib/*")),
                            "kafka.tools.StorageTool",
                            "format",
                            "--cluster-id=rhumbTestsKafkaClusteQ",
                            "--config=format.properties");
            ChildProcess.run("Kafka's storage tool", format.directory(home.toFile()), Duration.ofMinutes(4));
        });
    }
}

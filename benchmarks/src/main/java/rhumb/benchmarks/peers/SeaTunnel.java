package rhumb.benchmarks.peers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.PeerJars;
import rhumb.servers.Jvm;

/** Apache SeaTunnel on its own engine in local mode, listening on loopback only. */
public final class SeaTunnel {
    private static final String VERSION = "2.3.8";
    private static final String COUNT = "Count {}";

    private SeaTunnel() {}

    public static ProcessBuilder cdc(Reading reading) throws IOException {
        return cdc(reading, COUNT);
    }

    /** Its sink sends 10 documents a request unless told otherwise. */
    public static String indexSink(String url, String index) {
        return "Elasticsearch { hosts = [\"%s\"], index = %s, primary_keys = [id], max_batch_size = 5000 }"
                .formatted(url, index);
    }

    public static ProcessBuilder cdc(Reading reading, String sink) throws IOException {
        String start = reading.isSnapshot()
                ? "startup.mode = initial"
                : "startup.mode = specific, startup.specific-offset.file = \"%s\", startup.specific-offset.pos = %s"
                        .formatted(reading.binlogFile(), reading.binlogOffset());
        return command(reading, sink, "STREAMING", """
                MySQL-CDC {
                  base-url = "%s", username = root, password = "", table-names = ["bench.%s"], server-id = 5400
                  snapshot.split.size = %s, exactly_once = false, %s
                  debezium { poll.interval.ms = 5, database.ssl.mode = disabled }
                }""".formatted(
                        Reading.url(reading.port()), reading.table(), reading.chunkRows(), start));
    }

    public static ProcessBuilder jdbc(Reading reading) throws IOException {
        return command(reading, COUNT, "BATCH", """
                Jdbc { url = "%s", driver = com.mysql.cj.jdbc.Driver, user = root, password = "", query = "SELECT * FROM %s" }
                """.formatted(Reading.url(reading.port()), reading.table()));
    }

    private static ProcessBuilder command(Reading reading, String sink, String mode, String source) throws IOException {
        Path home = reading.folder();
        Files.writeString(
                Files.createDirectories(home.resolve("connectors")).resolve("plugin-mapping.properties"), """
                seatunnel.source.MySQL-CDC = connector-cdc-mysql
                seatunnel.source.Jdbc = connector-jdbc
                seatunnel.sink.Elasticsearch = connector-elasticsearch
                seatunnel.sink.Count = rhumb-benchmarks
                """);
        Path job = Files.writeString(home.resolve("job.conf"), """
                env { job.mode = %s, parallelism = 1, checkpoint.interval = 10000, job.retry.times = 0 }
                source { %s }
                sink { %s }
                """.formatted(mode, source, sink));
        Path engine = Files.writeString(home.resolve("seatunnel.yaml"), """
                seatunnel:
                  engine:
                    backup-count: 0
                    slot-service: { dynamic-slot: true }
                    checkpoint: { storage: { type: localfile, plugin-config: { namespace: "%s/" } } }
                """.formatted(home.resolve("checkpoints")));
        int port = freePort();
        Path member = Files.writeString(home.resolve("hazelcast.yaml"), """
                hazelcast:
                  cluster-name: bench
                  network:
                    port: { port: %s }
                    interfaces: { enabled: true, interfaces: [127.0.0.1] }
                    join: { auto-detection: { enabled: false }, multicast: { enabled: false } }
                  properties: { hazelcast.phone.home.enabled: false, hazelcast.socket.bind.any: false }
                """.formatted(port));
        Path client = Files.writeString(home.resolve("hazelcast-client.yaml"), """
                hazelcast-client:
                  cluster-name: bench
                  network: { cluster-members: ["127.0.0.1:%s"], auto-detection: { enabled: false } }
                """.formatted(port));
        Jvm jvm = Bench.JVM.with(
                "-DSEATUNNEL_HOME=" + home,
                "-Dseatunnel.config=" + engine,
                "-Dhazelcast.config=" + member,
                "-Dhazelcast.client.config=" + client,
                "-Djava.net.preferIPv4Stack=true",
                "-D" + SeaTunnelCount.DUE + "=" + reading.due());
        return jvm.command(
                        classPath(),
                        "org.apache.seatunnel.core.starter.seatunnel.SeaTunnelClient",
                        "--config",
                        job.toString(),
                        "--master",
                        "local")
                .directory(home.toFile());
    }

    private static List<Path> classPath() {
        String group = "org.apache.seatunnel:";
        return PeerJars.alone(
                "peer-seatunnel-connectors-" + VERSION,
                group + "seatunnel-starter:" + VERSION,
                "com.mysql:mysql-connector-j:8.0.33",
                group + "connector-jdbc:" + VERSION,
                group + "connector-cdc-mysql:" + VERSION,
                group + "connector-elasticsearch:" + VERSION,
                group + "seatunnel-transforms-v2:" + VERSION,
                group + "seatunnel-hadoop3-3.1.4-uber:" + VERSION + ":optional");
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}

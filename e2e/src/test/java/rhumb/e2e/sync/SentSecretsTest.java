package rhumb.e2e.sync;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Forked;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.Planner;
import rhumb.servers.Jvm;
import rhumb.testing.KafkaClient;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** What goes over the wire to a JobManager. A stand-in takes it, since a real one does not show what it was sent. */
class SentSecretsTest {
    private static final int GRAPH_BYTES = 4 << 20;
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final List<String> submissions = new CopyOnWriteArrayList<>();
    private final SearchClient search = TestServers.openSearch();
    private HttpServer jobManager;

    @TempDir
    Path folder;

    @BeforeEach
    void startJobManager() throws IOException {
        jobManager = HttpServer.create(ANY_PORT, 0);
        jobManager.createContext("/v1/overview", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("""
                    {"taskmanagers": 1, "slots-total": 1, "slots-available": 1, "jobs-running": 0, "jobs-finished": 0,
                     "jobs-cancelled": 0, "jobs-failed": 0, "flink-version": "2.2.0", "flink-commit": "0000000"}
                    """.getBytes(UTF_8));
            exchange.close();
        });
        jobManager.createContext("/v1/jobs", exchange -> {
            // The graph comes before the jars.
            submissions.add(new String(exchange.getRequestBody().readNBytes(GRAPH_BYTES), ISO_8859_1));
            exchange.close();
        });
        jobManager.start();
    }

    @AfterEach
    void stopJobManager() {
        jobManager.stop(0);
    }

    @Test
    void noConnectorsSecretIsInTheSubmittedGraphUnlessItIsAPlainVariable() throws IOException {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute("CREATE TABLE cities (id INT PRIMARY KEY, name TEXT)");
        MySqlClient reader = mysql.newSyncUser();
        KafkaClient kafka = TestServers.kafka();
        Map<String, String> secrets = new HashMap<>(Map.of("MYSQL", reader.password()));
        List.of("SALT", "INDEX", "KAFKA", "PLAIN")
                .forEach(name -> secrets.put(name, UUID.randomUUID().toString()));
        Rhumb job = Rhumb.job(folder, """
                env { job.mode = STREAMING }
                source { MySQL-CDC { url = "%s", username = %s, password = ${secret:env:MYSQL}, table-names = ["%s.cities"] } }
                transform { Sql { query = "SELECT id, MD5(CONCAT('${secret:env:SALT}', name)) AS name FROM cities" } }
                sink {
                  OpenSearch { hosts = ["%s"], index = %s, username = sync, password = ${secret:env:INDEX} }
                  Kafka { %s, topic = %s, format = debezium_json, semantics = EXACTLY_ONCE, kafka.config {
                    sasl.jaas.config = "Login required password='${secret:env:KAFKA}';", ssl.key.password = ${PLAIN} } }
                  Iceberg { iceberg.catalog.config.warehouse = "%s" }
                }
                """.formatted(
                        mysql.url(),
                        reader.user(),
                        mysql.databaseName(),
                        search.url(),
                        search.newIndexName(),
                        kafka.connection(),
                        kafka.newTopicName(),
                        folder.resolve("lake")));
        secrets.forEach(job::withEnvironment);

        Result result =
                job.run("--cluster", "127.0.0.1:" + jobManager.getAddress().getPort());

        assertThat(result.err()).doesNotContain("all the same");
        String sent = submissions.get(0);
        assertThat(sent.indexOf(".jar\"", sent.lastIndexOf("rhumb.engine.secret.Shipped")))
                .as("the end of the graph")
                .isPositive();
        for (String graph : List.of(sent, asFlinkRunSendsIt(job, secrets))) {
            assertThat(secrets.keySet())
                    .filteredOn(name -> graph.contains(secrets.get(name)))
                    .containsExactly("PLAIN");
        }
    }

    private static String asFlinkRunSendsIt(Rhumb job, Map<String, String> secrets) throws IOException {
        try (Plan plan = Planner.plan(JobFile.read(job.file(), new Variables(secrets, Map.of())), Optional.empty())) {
            FlinkJob flink = new FlinkJob(plan);
            StreamGraph graph = flink.graphForCluster(flink.settings());
            graph.serializeUserDefinedInstances();
            return new String(InstantiationUtil.serializeObject(graph), ISO_8859_1);
        }
    }

    @Test
    void aSecretInClearIsRefusedBeyondLoopbackBeforeAnyConnectionUnlessTheJobAllowsIt() throws IOException {
        String text = """
                source { FakeSource { schema.fields.id = int } }
                sink { OpenSearch { hosts = ["%s"], index = %s, username = sync, password = in-clear-9 } }
                """.formatted(search.url(), search.newIndexName());
        Rhumb job = Rhumb.job(folder, text);
        try (ServerSocketChannel listener = ServerSocketChannel.open().bind(ANY_PORT)) {
            listener.configureBlocking(false);

            Result refused = submitByName(job, listener.socket().getLocalPort());

            refused.assertRefused(
                    "would cross the network in clear", "job.conf:2", "cluster.allow_clear_secrets = true");
            assertThat(refused.err()).doesNotContain("in-clear-9");
            assertThat(listener.accept()).as("a connection").isNull();
        }
        submitByName(
                job.edit(text + "env { cluster.allow_clear_secrets = true }"),
                jobManager.getAddress().getPort());
        assertThat(submissions.get(0).contains("in-clear-9")).isTrue();
    }

    /** The name is not loopback's, and only a hosts file of the command's own knows it. So it leads to the test's port or nowhere. */
    private Result submitByName(Rhumb job, int port) throws IOException {
        Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost jobmanager.test\n");
        try (Forked client = job.fork(
                Jvm.frugal(512).with("-Djdk.net.hosts.file=" + hosts), "--cluster", "jobmanager.test:" + port)) {
            return client.awaitEnd();
        }
    }
}

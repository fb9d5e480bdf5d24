package rhumb.e2e.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.servers.Loopback;
import rhumb.testing.KafkaClient;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TcpProxy;
import rhumb.testing.TestServers;

class LagTest {
    private final HttpClient http = HttpClient.newHttpClient();
    private final int port = Loopback.freePort();
    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    @TempDir
    Path folder;

    @Test
    void oneChangeThatAFrozenOrBlockedIndexHasNotAcknowledgedAgesUntilItHas() throws Exception {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        try (TcpProxy proxy = TcpProxy.to(URI.create(search.url()).getPort())) {
            // No checkpoint comes by itself, so only the sink's own word brings the lag back to zero.
            Rhumb job = Rhumb.job(
                    folder, """
                    env { job.mode = STREAMING, checkpoint.interval = 3600000, health.max_lag_seconds = 1 }
                    source { MySQL-CDC { %s, table-names = [%s.t] } }
                    sink { OpenSearch { hosts = ["http://127.0.0.1:%s"], index = %s, max_retry_count = 0 } }
                    """.formatted(Rhumb.connection(mysql), mysql.databaseName(), proxy.port(), index));
            try (Running running = job.start("--metrics", Integer.toString(port))) {
                awaitInStep(running, 1);

                proxy.stall();
                awaitLagOf(running, () -> mysql.execute("INSERT INTO t VALUES (2)"));
                assertThat(health().path("reason").asText()).contains("not acknowledged", "health.max_lag_seconds");
                assertThat(get("/live").statusCode()).isEqualTo(200);
                assertThat(get("/metrics").body()).containsPattern("rhumb_lag_seconds\\{.*} [1-9]");
                assertThat(job.startCommand("status").awaitEnd().out()).containsPattern("lag [1-9]");
                proxy.resume();
                awaitInStep(running, 2);

                search.put("/" + index + "/_settings", "{\"index.blocks.write\": true}");
                mysql.execute("INSERT INTO t VALUES (3)");
                long written = System.currentTimeMillis();
                running.await("the job has restarted", () -> running.err().split("outage: ", -1).length > 2);
                long age = System.currentTimeMillis() - written;
                assertThat(health().path("lagMillis").asLong()).isGreaterThan(age - 2000);
                assertThat(get("/health").statusCode()).isEqualTo(503);
                search.put("/" + index + "/_settings", "{\"index.blocks.write\": false}");
                awaitInStep(running, 3);
            }
        }
    }

    @Test
    void aTopicsRecordAgesWhileTheTaskIsBlockedOrItsFileIsNotCommitted() throws Exception {
        KafkaClient kafka = TestServers.kafka();
        String topic = kafka.newTopic(2);
        kafka.send(topic, "{\"id\":1}");
        try (TcpProxy proxy = TcpProxy.to(URI.create(search.url()).getPort())) {
            Rhumb job = Rhumb.job(
                    folder, """
                    env { job.mode = STREAMING, checkpoint.interval = 100, health.max_lag_seconds = 1 }
                    source { Kafka { %1$s, topic = %2$s, schema { fields { id = int }, primaryKey { columnNames = [id] } } } }
                    sink {
                      OpenSearch { hosts = ["http://127.0.0.1:%3$s"], index = %4$s }
                      Kafka { %1$s, topic = %2$s-copy }
                      LocalFile { path = "%5$s", file_format_type = json }
                    }
                    """.formatted(kafka.connection(), topic, proxy.port(), index, folder.resolve("files")));
            try (Running running = job.start("--metrics", Integer.toString(port))) {
                awaitInStep(running, 1);
                // That lag of 0 may be from before the record was read.
                job.awaitCheckpoint(running);
                awaitInStep(running, 1);
                proxy.stall();
                awaitLagOf(running, () -> kafka.send(topic, "{\"id\":2}"));
                proxy.resume();
                awaitInStep(running, 2);
            }
        }
    }

    private void awaitInStep(Running running, int rows) {
        running.await("the metrics are served", () -> running.err().contains("Metrics are at"));
        running.await("the job is in step", () -> {
            JsonNode health = health();
            return health.path("phase").asText().equals("streaming")
                    && health.path("lagMillis").asLong(-1) == 0
                    && search.count(index) == rows;
        });
    }

    /** Makes a change, and waits until the lag is its age and too great. */
    private void awaitLagOf(Running running, Runnable change) throws Exception {
        long before = System.currentTimeMillis();
        change.run();
        running.await(
                "the lag is past its bound", () -> health().path("lagMillis").asLong() > 1500);
        assertThat(get("/health").statusCode()).isEqualTo(503);
        assertThat(health().path("lagMillis").asLong()).isLessThan(System.currentTimeMillis() - before + 1000);
    }

    private JsonNode health() throws IOException, InterruptedException {
        return SearchClient.json(get("/health").body());
    }

    private HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return http.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}

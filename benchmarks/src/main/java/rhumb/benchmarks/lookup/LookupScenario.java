package rhumb.benchmarks.lookup;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Contestant;
import rhumb.benchmarks.Measurement;
import rhumb.benchmarks.PeerJars;
import rhumb.benchmarks.Scenario;
import rhumb.servers.Jvm;
import rhumb.servers.MySqlServer;
import rhumb.testing.KafkaClient;
import rhumb.testing.KafkaServer;
import rhumb.testing.MySqlClient;

/**
 * Orders that wait in a topic, each joined to one of as many stores, in an order that favours no cache. The checksum is
 * over the order's id and the store's visits.
 */
public final class LookupScenario implements Scenario {
    private static final int ROWS = Integer.getInteger("rhumb.lookup.rows", 1_000_000);
    /** The join that asks MySQL for each fact gets fewer, or it would take minutes. */
    private static final int FEW = ROWS / 10;

    private static final String FLINK = "2.2.1";

    @Override
    public String name() {
        return "lookup";
    }

    @Override
    public void run(Bench bench) throws Exception {
        List<Path> peer = peerClassPath();
        try (MySqlServer server = MySqlServer.start("--innodb-buffer-pool-size=1G");
                KafkaServer broker = KafkaServer.start(Jvm.fullSpeed(512), Map.of(), List.of());
                KafkaClient kafka = KafkaClient.of(broker)) {
            addStores(MySqlClient.of(server));
            String all = orders(kafka, ROWS);
            String few = orders(kafka, FEW);
            String url =
                    "jdbc:mysql://127.0.0.1:" + server.port() + "/bench?sslMode=DISABLED&allowPublicKeyRetrieval=true";
            Peer flinkSql = (jvm, join, topic, facts) -> bench.measure(jvm.command(
                    peer,
                    "rhumb.benchmarks.lookup.FlinkSqlJoin",
                    join,
                    url,
                    kafka.bootstrapServers(),
                    topic,
                    "" + facts,
                    "" + ROWS));

            Timed rhumb = new Timed("Rhumb", ROWS, () -> bench.rhumb(job(url, kafka, all)));
            // It keeps every fact as well, and does so fastest on the heap.
            Timed streamJoin = new Timed(
                    "Flink SQL's stream join, with a 2 GiB heap",
                    ROWS,
                    () -> flinkSql.run(Bench.JVM.with("-Xms2g", "-Xmx2g"), "stream", all, ROWS));
            Timed lookupJoin = new Timed(
                    "Flink SQL's JDBC lookup join, on a tenth of the facts",
                    FEW,
                    () -> flinkSql.run(Bench.JVM, "lookup", few, FEW));
            String size = String.format(Locale.ROOT, "%,d facts joined to %1$,d rows, ", ROWS);
            bench.race(size + "once the rows are loaded", rhumb.run(), streamJoin.run(), lookupJoin.run());
            bench.race(size + "the same runs from the process's start to its end", rhumb.whole(), streamJoin.whole());
        }
    }

    private interface Peer {
        Measurement run(Jvm jvm, String join, String topic, int facts) throws IOException;
    }

    /** Checks each run, and keeps what its whole process took for a second table. */
    private record Timed(String name, int facts, Callable<Measurement> process, Deque<Measurement> wholes) {
        Timed(String name, int facts, Callable<Measurement> process) {
            this(name, facts, process, new ArrayDeque<>());
        }

        Contestant run() {
            long checksum = IntStream.range(0, facts)
                    .mapToLong(order -> order + store(order) % 1000L)
                    .sum();
            return new Contestant(name, () -> {
                long start = System.nanoTime();
                Measurement run = process.call().checked(facts, checksum);
                wholes.add(new Measurement(
                        facts,
                        checksum,
                        System.nanoTime() - start,
                        run.processCpuNanos(),
                        run.processCpuNanos(),
                        run.peakKilobytes()));
                return run;
            });
        }

        Contestant whole() {
            return new Contestant(name, wholes::remove);
        }
    }

    private static int store(int order) {
        return (int) (order * 618_041L % ROWS);
    }

    private static void addStores(MySqlClient mysql) {
        mysql.execute(
                "SET SESSION sql_log_bin = 0",
                "CREATE DATABASE bench",
                "CREATE TABLE bench.stores (id BIGINT PRIMARY KEY, name VARCHAR(40), category VARCHAR(20), visits INT)",
                "SET SESSION cte_max_recursion_depth = " + ROWS,
                """
                INSERT INTO bench.stores WITH RECURSIVE ids(id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM ids WHERE id + 1 < %s)
                SELECT id, CONCAT('Store ', LEFT(MD5(id), 16)), ELT(1 + id MOD 4, 'cafe', 'bakery', 'pharmacy', 'books'), id MOD 1000 FROM ids
                """.formatted(ROWS));
    }

    private static String orders(KafkaClient kafka, int count) {
        String topic = kafka.newTopic(1);
        kafka.send(
                topic,
                count,
                order -> "{\"order_id\":" + order + ",\"store_id\":" + store(order) + ",\"cents\":" + order % 9973
                        + "}");
        return topic;
    }

    private static String job(String url, KafkaClient kafka, String topic) {
        return """
                env { job.mode = STREAMING }
                source {
                  Kafka { plugin_output = orders, %s, topic = %s, schema.fields { order_id = bigint, store_id = bigint, cents = int } }
                  MySQL-CDC { plugin_output = stores, url = "%s", username = root, password = "", table-names = [bench.stores] }
                }
                dynamic_lookup { enriched { fact { input = orders, key = [store_id] }, dimension.input = stores, join.type = INNER } }
                sink { Count { rows = %s, sum = [order_id, visits] } }
                """.formatted(kafka.connection(), topic, url, ROWS);
    }

    private static List<Path> peerClassPath() {
        Stream<String> flink = PeerJars.flinkSql(FLINK);
        Stream<String> connectors = Stream.of(
                "org.apache.flink:flink-connector-kafka:5.0.0-2.2",
                "org.apache.flink:flink-connector-jdbc-mysql:4.1.0-2.2",
                "com.mysql:mysql-connector-j:9.7.0");
        return PeerJars.withDependencies(
                "peer-flink-sql-" + FLINK, Stream.concat(flink, connectors).toArray(String[]::new));
    }
}

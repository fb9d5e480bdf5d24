package rhumb.testing;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import rhumb.servers.Jvm;
import rhumb.servers.MySqlServer;
import rhumb.servers.OpenSearchServer;
import rhumb.servers.PostgresServer;
import rhumb.servers.SearchServer;

/**
 * The servers that all tests of one JVM share. Each starts on first use and ends with the JVM.
 *
 * <p>A test that kills a server or changes its global settings starts its own, and wraps it with {@link
 * MySqlClient#of}, {@link PostgresClient#of} or {@link SearchClient#of}.
 */
public final class TestServers {
    private static final Map<String, CompletableFuture<Object>> SHARED = new ConcurrentHashMap<>();

    private static final ThreadLocal<String> WORKER = new InheritableThreadLocal<>();

    /** It neither waits for the disk nor spins, as nothing kills it and it shares the cores. */
    private static final List<String> FRUGAL_MYSQL = List.of(
            "--innodb-flush-method=nosync",
            "--innodb-doublewrite=OFF",
            "--innodb-log-writer-threads=OFF",
            "--innodb-log-spin-cpu-pct-hwm=0");

    /** No test deletes its indexes. */
    private static final String MANY_INDEXES = "cluster.max_shards_per_node: 10000";

    private TestServers() {}

    /** MySQL 8.4, or the server at RHUMB_TEST_MYSQL_URL. No other class uses the former while this one runs. */
    public static MySqlClient mysql() {
        return variable("RHUMB_TEST_MYSQL_URL")
                .map(url -> shared(
                        url,
                        MySqlClient.class,
                        () -> MySqlClient.at(
                                url,
                                variable("RHUMB_TEST_MYSQL_USER").orElse(MySqlServer.USER),
                                variable("RHUMB_TEST_MYSQL_PASSWORD").orElse(""))))
                .orElseGet(() -> mysql(MySqlServer.V8_4));
    }

    /** That very version, whatever the environment says. See the constants of {@link MySqlServer}. */
    public static MySqlClient mysql(String version) {
        return shared(
                "MySQL " + version + " of " + worker(),
                MySqlClient.class,
                () -> MySqlClient.of(MySqlServer.start(version, FRUGAL_MYSQL)).withoutTls());
    }

    /** PostgreSQL with PostGIS, of {@link #postgresVersion}. No other class uses it while this one runs. */
    public static PostgresClient postgres() {
        return shared(
                "PostgreSQL of " + worker(),
                PostgresClient.class,
                () -> PostgresClient.of(PostgresServer.start(postgresVersion(), List.of())));
    }

    /** 18, or what RHUMB_TEST_POSTGRES_VERSION says. A test that starts its own server passes this. */
    public static PostgresServer.Version postgresVersion() {
        return PostgresServer.Version.valueOf(
                "V" + variable("RHUMB_TEST_POSTGRES_VERSION").orElse("18"));
    }

    /** OpenSearch, or the server at RHUMB_TEST_OPENSEARCH_URL. */
    public static SearchClient openSearch() {
        return search("OpenSearch", "RHUMB_TEST_OPENSEARCH_URL", () -> OpenSearchServer.start(MANY_INDEXES));
    }

    /** Elasticsearch, or the server at RHUMB_TEST_ELASTICSEARCH_URL. */
    public static SearchClient elasticsearch() {
        return search("Elasticsearch", "RHUMB_TEST_ELASTICSEARCH_URL", () -> ElasticsearchServer.start(MANY_INDEXES));
    }

    /** The bootstrap address of a Fluss cluster that takes snapshots often, or RHUMB_TEST_FLUSS_SERVERS. */
    public static String fluss() {
        return variable("RHUMB_TEST_FLUSS_SERVERS")
                .orElseGet(() -> shared(
                                "Fluss",
                                FlussCluster.class,
                                () -> FlussCluster.start(Jvm.frugal(384), "kv.snapshot.interval: 5s"))
                        .bootstrapServers());
    }

    /** OpenSearch and Elasticsearch, for {@code @MethodSource("rhumb.testing.TestServers#searchServers")}. */
    public static List<SearchClient> searchServers() {
        return List.of(openSearch(), elasticsearch());
    }

    /** A Kafka broker with one plain listener. */
    public static KafkaClient kafka() {
        return shared("Kafka", KafkaClient.class, () -> KafkaClient.of(KafkaServer.start()));
    }

    /** An S3 store, at which this JVM's own AWS SDK is pointed from now on. */
    public static S3Server s3() {
        return shared("S3", S3Server.class, () -> S3Server.start().usedByThisJvm());
    }

    private static SearchClient search(String name, String urlVariable, Supplier<SearchServer> starter) {
        return shared(
                name,
                SearchClient.class,
                () -> new SearchClient(
                        name,
                        variable(urlVariable).orElseGet(() -> starter.get().url())));
    }

    /**
     * The thread that JUnit runs the caller's class on. Each has databases of its own, which are cheap to start, so that a
     * job meets no logged changes, locks or data sets of a class that runs beside it.
     */
    private static String worker() {
        String thread = Thread.currentThread().getName();
        if (thread.matches("junit-\\d+-worker-\\d+")) {
            WORKER.set(thread);
        }
        return String.valueOf(WORKER.get());
    }

    /** Different servers can start side by side, and one that failed to start is not tried again for each test. */
    private static <T> T shared(String name, Class<T> type, Supplier<T> starter) {
        return type.cast(SHARED.computeIfAbsent(
                        name,
                        key -> CompletableFuture.supplyAsync(
                                starter::get, task -> new Thread(task, "test-server-starter").start()))
                .join());
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }
}

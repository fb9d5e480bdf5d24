package rhumb.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.e2e.onboard.ExampleShop;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.Planner;
import rhumb.servers.PostgresServer;
import rhumb.testing.Datasets;
import rhumb.testing.MySqlClient;
import rhumb.testing.PostgresClient;
import rhumb.testing.TestServers;

/** Finds every job and fragment in the examples and the manual, and puts it through the checks of a run. */
class ManualJobsTest {
    /** Each needs its plugin, which {@code DistributionTest} or {@code KeyedPluginTest} builds and runs. */
    private static final List<Path> PLUGIN_JOBS = List.of(
            Manual.CHECKOUT.resolve("examples/plugin/tally.conf"),
            Manual.CHECKOUT.resolve("examples/plugin-keyed/shelf.conf"));

    private static final Pattern JOB_TEXT = Pattern.compile("(?m)^ *(env|source|transform|sink) \\{");
    private static final Pattern ADDRESS =
            Pattern.compile("[\\w.-]*[a-z.][\\w-]*:\\d{4,5}\\b|(?<=://)[\\w.-]+(:\\d+)?");

    /** Settings for a server that the tests do not share. Such a job is planned, which contacts no sink. */
    private static final Pattern OTHER_TARGET = Pattern.compile("example\\.com|security\\.protocol");

    private static final String DOCUMENTS_INTO_AN_INDEX = """
            source { Jdbc {
              url = "jdbc:mysql://127.0.0.1:3306", username = sync, password = ${MYSQL_PASSWORD}
              documents.products {
                table = shop.products, one.brand { table = shop.brands }, many.stock { table = shop.stock }
              }
            } }
            sink { OpenSearch { hosts = ["127.0.0.1:9200"], index = products
            %s} }""";

    /** What stands around a fragment, by its first word. */
    private static final Map<String, String> SURROUNDINGS = Map.of(
            "schema", "source { FakeSource {\n%s} }",
            "Sql", "transform {\n%s}",
            "Filter", "transform {\n%s}",
            "Assert", "sink {\n%s}",
            "index_settings", "sink { OpenSearch { hosts = [\"127.0.0.1:9200\"], index = \"${table_name}\"\n%s} }",
            "table_layouts", "sink { OpenSearch { hosts = [\"127.0.0.1:9200\"], index = \"${table_name}\"\n%s} }",
            "mappings", DOCUMENTS_INTO_AN_INDEX,
            "kafka.config", "sink { Kafka { bootstrap.servers = \"127.0.0.1:9092\", topic = stores\n%s} }",
            "iceberg.catalog.config", "sink { Iceberg {\n%s} }");

    private static final String PLAIN_SOURCE = """
            source {
              Jdbc {
                url = "jdbc:mysql://127.0.0.1:3306", username = sync, password = ${MYSQL_PASSWORD}
                table_list = [{ table_path = shop.stores }, { table_path = shop.staff }, { table_path = shop.customers },
                  { table_path = shop.customers_eu }]
              }
            }
            """;

    @TempDir
    static Path folder;

    private static MySqlClient shop;
    private static Map<String, String> servers;
    private static long lakeFilled;

    @BeforeAll
    static void makeWhatTheJobsRead() {
        TestServers.mysql().run(Datasets.world());
        MySqlClient database = ExampleShop.create();
        database.execute(
                "ALTER TABLE stock ADD attributes JSON",
                "ALTER TABLE stores ADD (region TEXT, country TEXT, founded DATE, is_open BOOLEAN,"
                        + " password_hash TEXT, details JSON, site POINT SRID 4326)",
                "ALTER TABLE customers ADD (region TEXT, country TEXT, founded DATE, is_open BOOLEAN,"
                        + " details JSON, site POINT SRID 4326, location POINT SRID 4326)");
        for (String table : List.of("depots", "zones", "orders", "staff", "customers_eu")) {
            database.execute("CREATE TABLE " + table + " (id BIGINT PRIMARY KEY, name TEXT, region TEXT, country TEXT,"
                    + " founded DATE, is_open BOOLEAN, password_hash TEXT, email TEXT, details JSON, site POINT SRID 4326,"
                    + " location POINT SRID 4326)");
        }
        shop = database.newSyncUser();
        TestServers.kafka().createTopic("pings", 1);
        TestServers.kafka().createTopic("orders", 1);
        Rhumb.command(
                        "query",
                        "--warehouse",
                        folder.resolve("lake").toString(),
                        "CREATE TABLE world.cities AS SELECT 1 AS id; CREATE TABLE world.countries AS SELECT 1 AS id")
                .assertDone();
        lakeFilled = System.currentTimeMillis();
        // With the names and the password that the jobs get for MySQL.
        PostgresClient postgres = TestServers.postgres();
        postgres.execute(
                "CREATE ROLE " + shop.user() + " LOGIN REPLICATION PASSWORD '" + shop.password() + "'",
                "CREATE DATABASE " + shop.databaseName() + " OWNER " + shop.user() + " TEMPLATE "
                        + PostgresServer.POSTGIS_TEMPLATE + " STRATEGY FILE_COPY");
        postgres.database(shop.databaseName())
                .execute(
                        "CREATE TABLE IF NOT EXISTS stores (id bigint PRIMARY KEY, name text, location geometry(Point, 4326))",
                        "ALTER TABLE stores OWNER TO " + shop.user());
        servers = Map.of(
                "127.0.0.1:5432",
                postgres.host() + ":" + postgres.port(),
                "127.0.0.1:3306",
                shop.host() + ":" + shop.port(),
                "127.0.0.1:9200",
                TestServers.openSearch().url().replaceFirst("^.*//", ""),
                "127.0.0.1:9092",
                TestServers.kafka().bootstrapServers(),
                "127.0.0.1:9123",
                TestServers.fluss());
    }

    static Stream<Named<String>> jobs() {
        return Stream.concat(
                Manual.files("examples", ".conf").stream()
                        .filter(file -> !PLUGIN_JOBS.contains(file))
                        .map(file -> Named.of(Manual.CHECKOUT.relativize(file).toString(), Manual.read(file))),
                Manual.pages().stream().flatMap(ManualJobsTest::jobsOf));
    }

    /** A block counts by its text too, so that one whose language is not named is not left out. */
    private static Stream<Named<String>> jobsOf(Path page) {
        String text = Manual.read(page);
        return Manual.BLOCK
                .matcher(text)
                .results()
                .filter(block -> block.group(1).equals("hocon")
                        || JOB_TEXT.matcher(block.group(2)).find())
                .map(block -> Named.of(
                        Manual.CHECKOUT.relativize(page) + ":"
                                + text.substring(0, block.start(2)).lines().count(),
                        block.group(2)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("jobs")
    void nothingWouldStopTheJob(String text) {
        String job = atTheTestServers(completed(text));
        Map<String, String> secrets = Pattern.compile("\\$\\{([A-Z_]+)}")
                .matcher(job)
                .results()
                .collect(Collectors.toMap(name -> name.group(1), name -> shop.password(), (first, same) -> first));
        Rhumb rhumb = Rhumb.job(folder, job);

        if (OTHER_TARGET.matcher(job).find()) {
            assertThat(text).as("planning would contact its source").doesNotContain("source {");
            try (Plan plan =
                    Planner.plan(JobFile.read(rhumb.file(), new Variables(secrets, Map.of())), Optional.empty())) {
                assertThat(plan.sinks()).hasSize(1);
            }
        } else {
            assertThat(ADDRESS.matcher(job).results().map(MatchResult::group))
                    .as("the addresses in%n%s", job)
                    .isSubsetOf(servers.values());
            secrets.forEach(rhumb::withEnvironment);
            Result check = rhumb.startCommand("check").awaitEnd();
            assertThat(check.exitCode())
                    .as("%s%n%s%s", job, check.out(), check.err())
                    .isZero();
            assertThat(check.err()).as(job).doesNotContain("is ignored");
        }
    }

    private static String completed(String text) {
        String job = SURROUNDINGS.getOrDefault(text.split("\\s", 2)[0], "%s").replace("%s", text);
        return (job.contains("source {") ? "" : PLAIN_SOURCE)
                + job
                + (job.contains("sink {") ? "" : "\nsink { Console {} }");
    }

    /** With each variable at its default, and then the manual's servers, names and folders replaced by the test's. */
    private static String atTheTestServers(String text) {
        String job = text.replaceAll("(?m)^#.*", "")
                .replaceAll("\\$\\{[A-Z_]+:([^}]*)}", "$1")
                .replaceAll("\\bshop\\b", shop.databaseName())
                .replaceAll("\\bsync\\b", shop.user())
                .replaceAll("(?<=use_snapshot_timestamp = )\\d+", Long.toString(lakeFilled))
                .replace("/data/lake", folder.resolve("lake").toString())
                .replaceAll(
                        "(examples/)?harbours\\.csv",
                        Matcher.quoteReplacement(
                                Manual.CHECKOUT.resolve("examples/harbours.csv").toString()));
        return ADDRESS.matcher(job).replaceAll(address -> servers.getOrDefault(address.group(), address.group()));
    }
}

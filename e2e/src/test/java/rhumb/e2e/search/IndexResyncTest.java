package rhumb.e2e.search;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.e2e.search.SearchJobs.json;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.SearchProxy;
import rhumb.testing.TestServers;

/** Whole jobs whose indexes end equal to MySQL's own answer, whatever happened to the tables or the indexes. */
class IndexResyncTest {
    @TempDir
    private Path folder;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();
    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    private String source(String name, String... tables) {
        return "MySQL-CDC { plugin_output = %s, %s, schema-changes.enabled = true, table-names = [%s] }\n"
                .formatted(
                        name,
                        Rhumb.connection(mysql),
                        Stream.of(tables)
                                .map(table -> "\"%s.%s\"".formatted(mysql.databaseName(), table))
                                .collect(Collectors.joining(", ")));
    }

    /** The query gives each row's id and its {@code v}. */
    private void assertEqual(String name, String query) {
        Map<String, String> expected = mysql.query(query).stream()
                .collect(Collectors.toMap(row -> String.valueOf(row.get(0)), row -> String.valueOf(row.get(1))));
        Map<String, String> found = search.documents(name).entrySet().stream()
                .filter(document -> !document.getValue().has("by hand"))
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        document -> document.getValue().path("v").asText()));
        assertThat(found).as(name).isNotEmpty().isEqualTo(expected);
    }

    private void assertAllEqual() {
        for (String table : List.of("swapped", "added", "widened")) {
            assertEqual(index + "-" + table, "SELECT id, v FROM " + table);
        }
        assertEqual(index + "-states", "SELECT CONCAT(shop, '_', state), v FROM states");
        assertEqual(index + "-codes", "SELECT code, v FROM codes");
        assertEqual(index + "-prices", "SELECT id, v FROM prices WHERE price > 10.2");
    }

    @Test
    void swapsRewritesAndAStartFromScratchLeaveNoOldDocumentAndNoEmptyIndex() {
        mysql.execute(
                "CREATE TABLE swapped (id INT PRIMARY KEY, v INT)",
                "INSERT INTO swapped WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 300) SELECT n, n FROM s",
                "CREATE TABLE states (shop INT, state ENUM('new', 'old'), v INT, PRIMARY KEY (shop, state))",
                "INSERT INTO states VALUES (1, 'new', 1), (1, 'old', 2)",
                "CREATE TABLE added (id INT PRIMARY KEY) SELECT 1 AS id",
                "CREATE TABLE widened (id INT PRIMARY KEY, v INT) SELECT 1 AS id, 1 AS v",
                "CREATE TABLE codes (id INT PRIMARY KEY, code DECIMAL(5, 1), v INT) SELECT 1 AS id, 1.5 AS code, 1 AS v",
                "CREATE TABLE prices (id INT PRIMARY KEY, price DECIMAL(5, 1), v INT)",
                "INSERT INTO prices VALUES (1, 10.4, 1), (2, 10.6, 2), (3, 9, 3)");
        String each = index + "-${table_name}";
        Rhumb job = Rhumb.job(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 200, parallelism = 2 }
                source { %s }
                transform { Sql { plugin_input = prices, plugin_output = dear, query = "SELECT * FROM dual WHERE price > 10.2" } }
                sink { %s Console { plugin_input = plain, log.print.data = false } }
                """.formatted(
                        source("plain", "swapped", "states", "added", "widened")
                                + source("codes", "codes")
                                + source("prices", "prices")
                                // Rows with no key make their sink one that appends, which must not cost its other
                                // tables their resync.
                                + "FakeSource { plugin_output = log, row.num = 1, schema.fields.n = int }",
                        SearchJobs.sink(search, each, "plugin_input = [plain, dear, log], data_save_mode = APPEND_DATA")
                                + SearchJobs.sink(search, each, "plugin_input = codes, primary_keys = [code]")));
        job.runUntilCaughtUp().assertDone();
        search.put("/" + index + "-swapped/_doc/1000", json("{'by hand': true}"));

        mysql.execute(
                "CREATE TABLE fresh LIKE swapped",
                "INSERT INTO fresh SELECT id, -v FROM swapped WHERE id > 50",
                "RENAME TABLE swapped TO old, fresh TO swapped",
                "ALTER TABLE states MODIFY state ENUM('NEW', 'OLD')",
                "ALTER TABLE added ADD v INT NOT NULL DEFAULT 5",
                "ALTER TABLE widened MODIFY id BIGINT",
                "INSERT INTO widened VALUES (5000000000, 2)",
                "ALTER TABLE codes MODIFY code DECIMAL(6, 2)",
                "ALTER TABLE prices MODIFY price DECIMAL(5, 0)");
        assertThat(job.runUntilCaughtUp().assertDone().err()).contains("keeps 1 document that a person");
        assertAllEqual();

        mysql.execute("DELETE FROM swapped WHERE id > 200");
        LongSummaryStatistics seen = new LongSummaryStatistics();
        try (Running running = job.start("--from-scratch")) {
            running.await("the deleted rows are gone", () -> {
                seen.accept(search.count(index + "-swapped"));
                return seen.getMin() <= 151;
            });
            assertThat(running.stop().assertDone().err()).doesNotContain("already holds rows");
        }
        assertThat(seen.getMin()).isEqualTo(151);
        assertAllEqual();
        assertThat(search.document(index + "-swapped", "1000")).isPresent();
    }

    @Test
    void anIndexThatWasDeletedOrMadeAgainIsRefusedUntilAStartFromScratchFillsIt() throws IOException {
        mysql.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT, p POINT SRID 4326)",
                "INSERT INTO t VALUES (1, 1, NULL), (2, 2, NULL)");
        Rhumb job = SearchJobs.streaming(folder, mysql, "", SearchJobs.sink(search, index, ""));
        try (Running running = job.start()) {
            running.await(
                    "the rows are there", () -> search.document(index, "2").isPresent());
            job.awaitCheckpoint(running);
            mysql.execute("INSERT INTO t VALUES (3, 3, NULL)");
            running.await(
                    "the writer is open", () -> search.document(index, "3").isPresent());
            job.awaitCheckpoint(running);
            search.delete("/" + index);
            mysql.execute("INSERT INTO t VALUES (4, 4, ST_SRID(POINT(1, 2), 4326))");
            running.awaitEnd().assertFailed("was deleted while the job ran", "--from-scratch");
        }
        job.runUntilCaughtUp().assertRefused("cannot resume", "--from-scratch");
        job.run("--from-scratch", "--until-caught-up").assertDone();
        assertEqual(index, "SELECT id, v FROM t");
        assertThat(search.mapping(index).at("/p/type").asText()).isEqualTo("geo_point");

        search.delete("/" + index);
        search.put("/" + index, json("{'mappings': {'properties': {'p': {'type': 'geo_point'}}}}"));
        job.runUntilCaughtUp().assertRefused("is not the one that earlier runs filled");
        // Release 2a93946 noted no identity.
        FileUtils.deleteDirectory(job.state().resolve("steps").toFile());
        job.runUntilCaughtUp().assertRefused("is not the one that earlier runs filled");
    }

    @Test
    void aTableWithNoKeyIsThereOnceAfterARestart() throws IOException {
        mysql.execute(
                "CREATE TABLE t WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 200) SELECT n % 7 AS v FROM s");
        AtomicInteger bulks = new AtomicInteger();
        try (SearchProxy front = SearchProxy.before(search)) {
            front.onBulk(
                    bulk -> bulks.incrementAndGet() == 6 ? new SearchProxy.Response(503, "") : front.forward(bulk));
            Rhumb job = SearchJobs.batch(
                    folder,
                    mysql,
                    List.of("t"),
                    SearchJobs.sink(search, index, "max_batch_size = 20, max_retry_count = 0")
                            .replace(search.url(), front.url()));
            job.run().assertDone();
            job.run().assertRefused("rows could be there twice");
        }
        assertThat(bulks).hasValueGreaterThan(15);
        assertThat(search.documents(index).values())
                .extracting(document -> document.get("v").asLong())
                .containsExactlyInAnyOrderElementsOf(mysql.column(Long.class, "SELECT v FROM t"));
    }
}

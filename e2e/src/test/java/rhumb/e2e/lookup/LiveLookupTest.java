package rhumb.e2e.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.geometry.Geometry;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.spi.error.OutageException;
import rhumb.testing.Await;
import rhumb.testing.jobs.Collected;

/** Facts from Kafka, and a dimension from MySQL. */
class LiveLookupTest {
    @TempDir
    Path folder;

    private final Collected results = new Collected();
    private final Collected dimension = new Collected();

    @AfterEach
    void closeSinks() {
        results.close();
        dimension.close();
    }

    private Rhumb job(Shop shop, String env) {
        return Rhumb.job(folder, text(shop, env));
    }

    private String text(Shop shop, String env) {
        return shop.job(env, "", results.appendingSink() + ", " + dimension.sink("plugin_input = stores"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void noWaitingFactMissesTheSnapshotOrAChangeMadeDuringIt(int parallelism) {
        int count = Shop.FULL ? 1_000_000 : 1000;
        Shop shop = new Shop(count, 0);
        // The last store first, as the snapshot reads it last. Store 0 opens during the snapshot.
        shop.order(count + 1, order -> count - order);
        AtomicInteger read = new AtomicInteger();
        dimension.beforeEach(event -> {
            dimension.clear();
            if (read.incrementAndGet() == count / 2) {
                shop.mysql.execute("INSERT INTO stores (id, name) VALUES (0, 'store 0')");
            }
        });

        Rhumb.job(
                        folder,
                        text(shop, "parallelism = " + parallelism)
                                .replace("table-names", "snapshot.split.size = " + count / 10 + ", table-names"))
                .runUntilCaughtUp()
                .assertDone();

        List<Row> rows = results.rows();
        assertThat(rows.stream()
                        .filter(row -> !("store " + row.get(1)).equals(row.get(2)))
                        .limit(5))
                .isEmpty();
        assertThat(rows.stream().map(row -> row.get(0)).distinct().count())
                .isEqualTo(rows.size())
                .isEqualTo(count + 1);
    }

    @Test
    void factsSeeEachChangeWholeAndWaitForThoseMadeWhileTheJobWasDown() throws Exception {
        int count = 1000;
        Shop shop = new Shop(count, 0);
        Rhumb job = job(shop, "parallelism = 2, checkpoint.interval = 200");
        try (Running running = job.start()) {
            awaitName(shop, running, 7, "store 7");
            assertThat(results.rows().get(0).get(3))
                    .isEqualTo(
                            new Geometry(4326, HexFormat.of().parseHex("01010000000000000000001c400000000000001440")));

            try (Connection connection = shop.mysql.connect();
                    Statement statement = connection.createStatement()) {
                for (int version = 1; version <= 10; version++) {
                    statement.execute("UPDATE stores SET name = 'version " + version + "' WHERE id = 7");
                    shop.order(100, order -> 7);
                }
            }
            awaitName(shop, running, 7, "version 10");
            running.await("all orders are through", () -> results.rows().size() > 1000);
            assertThat(results.rows()).allMatch(row -> row.get(2) != null);

            shop.mysql.execute(
                    "DELETE FROM stores WHERE id = 8",
                    "ALTER TABLE stores ADD COLUMN floor INT FIRST, DROP COLUMN note",
                    "UPDATE stores SET name = 'altered' WHERE id = 9");
            awaitName(shop, running, 8, null);
            awaitName(shop, running, 9, "altered");

            AtomicBoolean failed = new AtomicBoolean();
            results.beforeEach(event -> {
                if (((Row) event).get(1).equals((long) count) && !failed.getAndSet(true)) {
                    shop.mysql.execute("UPDATE stores SET name = 'after the failure'");
                    throw new OutageException("the target is away");
                }
            });
            shop.order(1, order -> count);
            running.await(
                    "the last store's order is through", () -> !namesOf(count).isEmpty());
            assertThat(namesOf(count)).containsOnly("after the failure");
            running.stop().assertDone();
        }

        // The binlog now has rows of an older schema than the one that the next run plans.
        shop.mysql.execute("UPDATE stores SET name = 'while down'", "ALTER TABLE stores ADD COLUMN wing INT FIRST");
        shop.order(1, order -> count);
        results.clear();
        dimension.clear();
        try (Running resumed = job.start()) {
            resumed.await("the order is through", () -> !namesOf(count).isEmpty());
            assertThat(namesOf(count)).containsExactly("while down");
            assertThat(dimension.rows()).extracting(Row::kind).containsOnly(RowKind.UPDATE_AFTER);

            shop.mysql.execute("ALTER TABLE stores DROP COLUMN name");
            resumed.awaitEnd().assertFailed("lookup \"enriched\" cannot follow", "there is no column \"name\"");
        }
    }

    @Test
    void aResyncThatIsResumedAtAnotherParallelismRemovesTheRowsThatASwapLost() {
        int count = 300;
        Shop shop = new Shop(count, 0);
        Rhumb job = job(shop, "parallelism = 2");
        job.runUntilCaughtUp().assertDone();
        shop.mysql.execute(
                "CREATE TABLE new LIKE stores",
                "INSERT INTO new SELECT * FROM stores WHERE id % 3 > 0",
                "RENAME TABLE stores TO old, new TO stores");

        dimension.clear();
        try (Running slow = job.edit(text(shop, "parallelism = 3, read_limit.rows_per_second = 20"))
                .start()) {
            slow.await("the table is being read again", () -> dimension.rows().size() > 5);
            slow.stop().assertDone();
        }
        assertThat(dimension.rows()).hasSizeLessThan(200);
        shop.order(count, order -> order + 1);
        job.edit(text(shop, "parallelism = 2")).runUntilCaughtUp().assertDone();

        assertThat(results.rows().stream().filter(row -> row.get(2) != null).map(row -> List.of(row.get(2))))
                .containsExactlyInAnyOrderElementsOf(shop.mysql.query("SELECT name FROM stores"));
    }

    /** The two inputs have no order between them, so it asks until the change has arrived. */
    private void awaitName(Shop shop, Running running, int store, String name) {
        running.await("store " + store + " is named " + name, () -> {
            shop.order(1, order -> store);
            return namesOf(store).contains(name);
        });
    }

    private List<Object> namesOf(long store) {
        return results.rows().stream()
                .filter(row -> row.get(1).equals(store))
                .map(row -> row.get(2))
                .toList();
    }

    @Test
    void planningWarnsOfACaseInsensitiveKeyAndRefusesTruncation() {
        Shop shop = new Shop(0, 0);
        shop.mysql.execute("ALTER TABLE stores MODIFY id VARCHAR(9) COLLATE utf8mb4_0900_ai_ci");
        String text = shop.job("", "", "Console {}").replace("store_id = bigint", "store_id = string");
        Rhumb job = Rhumb.job(folder, text);
        assertThat(job.plan().assertDone().err()).contains("compares keys exactly", "utf8mb4_0900_ai_ci");

        shop.mysql.execute("ALTER TABLE stores MODIFY id VARCHAR(9) COLLATE utf8mb4_bin");
        assertThat(job.plan().assertDone().err()).doesNotContain("compares keys");

        job.edit(text.replace("schema-changes.enabled = true", "on_truncate = apply"))
                .run()
                .assertRefused("its dimension may be truncated");
    }

    @Test
    void theExamplesRun() throws IOException {
        Path examples = Path.of(System.getProperty("rhumb.checkout"), "examples");
        assertThat(Rhumb.job(folder, Files.readString(examples.resolve("lookup.conf")))
                        .run()
                        .assertDone()
                        .out())
                .hasLineCount(3)
                .contains("\"store\":\"Nadi\"", "\"store\":null");

        Shop shop = new Shop(0, 0);
        shop.mysql.execute(
                "CREATE TABLE cities (id INT PRIMARY KEY, name TEXT, location POINT SRID 4326)",
                "INSERT INTO cities VALUES (292223, 'Dubai', ST_SRID(POINT(55, 25), 4326))");
        shop.kafka.send(shop.orders, "{\"order_id\": 1, \"city_id\": 292223}");
        Rhumb.job(folder, Files.readString(examples.resolve("lookup-kafka.conf")))
                .withEnvironment("KAFKA_ADDRESS", shop.kafka.bootstrapServers())
                .withEnvironment("TOPIC", shop.orders)
                .withEnvironment("MYSQL_ADDRESS", shop.mysql.host() + ":" + shop.mysql.port())
                .withEnvironment("MYSQL_DATABASE", shop.mysql.databaseName())
                .withEnvironment("MYSQL_USER", shop.mysql.user())
                .withEnvironment("MYSQL_PASSWORD", shop.mysql.password())
                .runUntilCaughtUp()
                .assertDone();
        Await.eventually(
                "the commit shows",
                () -> assertThat(shop.kafka.values(shop.orders + "-with-city"))
                        .containsExactly(
                                "{\"order_id\":1,\"city\":\"Dubai\",\"location\":{\"type\":\"Point\",\"coordinates\":[55.0,25.0]}}"));
    }
}

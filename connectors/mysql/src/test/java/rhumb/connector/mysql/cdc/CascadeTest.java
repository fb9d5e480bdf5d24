package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.event.Row;
import rhumb.core.table.TableId;
import rhumb.servers.MySqlServer;
import rhumb.spi.ResyncRequests;
import rhumb.spi.StepFolder;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;
import rhumb.testing.cdc.SourceJob;
import rhumb.testing.jobs.Collected;

@Tag("server")
class CascadeTest {
    private static final String[] SHOP = {
        "CREATE TABLE shops (id INT PRIMARY KEY)",
        "CREATE TABLE orders (id INT PRIMARY KEY, shop INT, FOREIGN KEY (shop) REFERENCES shops (id) ON DELETE CASCADE ON UPDATE CASCADE)",
        "CREATE TABLE items (ord INT, n INT, note VARCHAR(20), PRIMARY KEY (ord, n), FOREIGN KEY (ord) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE)",
        "CREATE TABLE reviews (id INT PRIMARY KEY, ord INT, FOREIGN KEY (ord) REFERENCES orders (id) ON DELETE SET NULL ON UPDATE SET NULL)",
        "INSERT INTO shops VALUES (1), (2), (3)",
        "INSERT INTO orders VALUES (10, 1), (20, 2), (30, 3)",
        "INSERT INTO items VALUES (10, 1, 'a'), (10, 2, 'b'), (20, 1, 'c'), (30, 1, 'd')",
        "INSERT INTO reviews VALUES (1, 10), (2, 20)"
    };

    @ParameterizedTest
    @ValueSource(strings = {MySqlServer.V8_0, MySqlServer.V8_4, MySqlServer.V9})
    void eachCascadeArrivesOnceAndInOrderThroughTablesThatAreNotCopied(String version) {
        try (Scene scene = new Scene(TestServers.mysql(version))) {
            scene.db.execute(SHOP);
            SourceJob job = scene.appending("table-names = [items, reviews]");
            assertThat(job.runUntilCaughtUp().messages()).doesNotContain("arning");
            assertThat(scene.got.takeEvents()).hasSize(6);

            scene.db.execute(
                    "DELETE FROM shops WHERE id = 1",
                    "UPDATE orders SET id = 21 WHERE id = 20",
                    "UPDATE items SET note = 'later' WHERE ord = 21",
                    "SET foreign_key_checks = 0",
                    "DELETE FROM shops WHERE id = 3");
            job.runUntilCaughtUp();

            assertThat(scene.got.takeEvents())
                    .containsExactly(
                            "-items[10, 1, a]",
                            "-items[10, 2, b]",
                            "~reviews[1, 10][1, null]",
                            "~items[20, 1, c][21, 1, c]",
                            "~reviews[2, 20][2, null]",
                            "~items[21, 1, c][21, 1, later]");
            assertThat(!Files.exists(job.folder()))
                    .as("nothing is kept where MySQL logs cascades")
                    .isEqualTo(version.equals(MySqlServer.V9));
            if (version.equals(MySqlServer.V8_4)) {
                assertThat(job.folder()
                                .toFile()
                                .renameTo(job.folder().resolveSibling("lost").toFile()))
                        .isTrue();
                job.assertRefused("is missing or cut off", "--from-scratch");
            }
        }
    }

    @Test
    void cascadesAreFollowedThroughChangesToTheTablesAndTheirKeys() {
        try (Scene scene = new Scene();
                Collected appended = new Collected()) {
            scene.db.execute(SHOP);
            scene.db.execute(
                    "CREATE TABLE late (id INT PRIMARY KEY, shop INT, twice INT AS (2 * shop))",
                    "INSERT INTO late (id, shop) VALUES (1, 2), (2, 3)");
            SourceJob job = scene.keyedAndAppending(
                    "schema-changes.enabled = true, table-names = [items, reviews, late]", appended);
            job.runUntilCaughtUp();
            appended.clear();

            scene.db.execute(
                    "ALTER TABLE items ADD price INT NOT NULL DEFAULT 5, RENAME COLUMN note TO remark",
                    "RENAME TABLE shops TO stores",
                    "ALTER TABLE orders RENAME COLUMN id TO number",
                    "ALTER TABLE late ADD FOREIGN KEY (shop) REFERENCES stores (id) ON DELETE CASCADE ON UPDATE CASCADE",
                    "UPDATE orders SET number = 11 WHERE number = 10",
                    "DELETE FROM stores WHERE id = 3");
            job.runUntilCaughtUp();
            assertThat(appended.rows("items"))
                    .map(Row::values)
                    .containsExactly(List.of(11, 1, "a", 5), List.of(11, 2, "b", 5), List.of(30, 1, "d", 5));

            scene.db.execute(
                    "UPDATE stores SET id = 7 WHERE id = 2", "TRUNCATE reviews", "DELETE FROM stores WHERE id = 1");
            job.edit(scene.options(
                    "on_truncate = apply, schema-changes.enabled = true, table-names = [items, reviews, late]"));
            assertThat(job.runUntilCaughtUp().messages()).doesNotContain("again");
            List.of("items", "reviews", "late").forEach(scene::assertMirrors);
        }
    }

    @Test
    void changesAndCascadesArriveWhileALinkedTableIsGainedAndResynced() {
        int rows = 70_000;
        try (Scene scene = new Scene()) {
            scene.table("plain", 1);
            scene.table("shops", 10);
            scene.db.execute(
                    "CREATE TABLE orders (id INT PRIMARY KEY, shop INT, n INT, FOREIGN KEY (shop) REFERENCES shops (id) ON DELETE SET NULL)",
                    "INSERT INTO orders SELECT n, IF(n % 1000 < 10, 1 + n % 1000, NULL), 0 FROM "
                            + Scene.numbers(rows));
            SourceJob job = scene.keyed("table-names = [plain]").runUntilCaughtUp();
            job.edit(scene.options("table-names = [plain, orders], snapshot.split.size = 3000"))
                    .start();

            for (int shop = 1; shop <= 2; shop++) {
                long before = scene.got.rows("orders").size();
                job.awaitRows(100);
                scene.db.execute("DELETE FROM shops WHERE id = " + shop, "UPDATE plain SET v = " + shop);
                while (scene.got.rows("plain").size() <= shop) {
                    job.awaitRows(2000).checkpoint();
                }
                assertThat(scene.got.rows("orders").size() - before).isLessThan(rows);
                job.crash().runUntilCaughtUp();
                scene.assertMirrors("orders");

                scene.db.execute(
                        "SET sql_log_bin = 0",
                        "UPDATE orders SET n = n + 1 WHERE shop IS NOT NULL",
                        "DELETE FROM orders WHERE shop = 9 AND id < " + shop * 5000);
                new ResyncRequests(new StepFolder(job.folder()))
                        .add(TableId.of(scene.db.databaseName(), "orders"), "it was asked for");
                job.start();
            }
            job.awaitCaughtUp().stop();
            scene.db.execute("DELETE FROM shops WHERE id = 9");
            job.runUntilCaughtUp();

            scene.assertMirrors("orders");
        }
    }

    @Test
    void aJobThatStartsAtTheLatestChangeFollowsCascadesIntoRowsThatItNeverSent() {
        try (Scene scene = new Scene()) {
            scene.db.execute(SHOP);
            SourceJob job = scene.appending("startup.mode = latest, table-names = [items]");
            job.runUntilCaughtUp();
            scene.db.execute("DELETE FROM shops WHERE id = 2");
            job.runUntilCaughtUp();
            assertThat(scene.got.takeEvents()).containsExactly("-items[20, 1, c]");
        }
    }

    @Test
    void aStopInsideTheSnapshotOrInsideACascadeSendsNoRowTwice() {
        try (Scene scene = new Scene()) {
            scene.db.execute(SHOP);
            scene.db.execute("INSERT INTO items SELECT 20, n + 1, 'many' FROM " + Scene.numbers(3000));
            SourceJob job = scene.appending("table-names = [items]");
            for (int rows : List.of(3004, 6005)) {
                job.start().awaitRows(100).stop();
                assertThat(scene.got.rows()).hasSizeLessThan(rows);
                job.runUntilCaughtUp();
                assertThat(scene.got.rows()).hasSize(rows);
                scene.got.assertEachChangeCameOnce("items");
                scene.db.execute("DELETE FROM shops WHERE id = 2");
            }
            scene.assertMirrors("items");
        }
    }

    @Test
    void aParentThatTheUserMayNotReadIsRefusedWithItsGrant() {
        try (Scene scene = new Scene()) {
            scene.db.execute(SHOP);
            MySqlClient user = scene.db.newUser("REPLICATION SLAVE, REPLICATION CLIENT");
            scene.db.execute("GRANT SELECT ON items TO " + user.user());
            SourceJob job = scene.keyed("").edit(scene.options(user, "table-names = [items]"));
            for (String parent : List.of("orders", "shops")) {
                String grant =
                        "GRANT SELECT ON `" + scene.db.databaseName() + "`.`" + parent + "` TO '" + user.user() + "'";
                job.assertRefused(grant);
                scene.db.execute(grant);
            }
            assertThat(job.plan().getProducedCatalogTables()).hasSize(1);
        }
    }
}

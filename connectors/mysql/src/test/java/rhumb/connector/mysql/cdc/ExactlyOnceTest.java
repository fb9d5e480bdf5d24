package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.core.event.Row;
import rhumb.testing.cdc.SourceJob;

@Tag("server")
class ExactlyOnceTest {
    private static final int ROWS = 600;

    /** @param key SQL for the key that stands for the number {@code #}, in an order unlike Java's where it is text */
    private record Table(String name, String type, String key) {
        String keyOf(Object number) {
            return key.replace("#", number.toString());
        }
    }

    private static final List<Table> TABLES = List.of(
            new Table("numbered", "BIGINT", "# * #"),
            new Table(
                    "worded",
                    "VARCHAR(20) COLLATE utf8mb4_0900_ai_ci",
                    "CONCAT(ELT(1 + # % 6, 'a', 'B', 'é', 'Z', '_', 'c'), #)"),
            new Table("hashed", "VARBINARY(16)", "UNHEX(MD5(#))"));

    @AutoClose
    private final Scene scene = new Scene();

    @Test
    void sendsEachChangeOnceWhileKeysMoveBetweenRangesAndTheJobIsStopped() throws Exception {
        for (Table table : TABLES) {
            scene.db.execute(
                    "CREATE TABLE " + table.name + " (id " + table.type + " PRIMARY KEY, v INT)",
                    "INSERT INTO " + table.name + " SELECT " + table.keyOf("n") + ", 0 FROM " + Scene.numbers(ROWS));
        }
        SourceJob job = scene.appending("snapshot.split.size = 50, snapshot.fetch.size = 7")
                .withParallelism(3);
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> write(writing));
        try {
            job.start().awaitRows(200).stop();
            job.start().awaitRows(800).stop();
            job.withParallelism(2).start().awaitCaughtUp().awaitRows(600).stop();
        } finally {
            writing.set(false);
            writer.get();
        }
        job.runUntilCaughtUp();
        for (Table table : TABLES) {
            assertThat(scene.got.rows(table.name)).anyMatch(Row::changesKey);
            scene.got.assertEachChangeCameOnce(table.name);
            scene.assertMirrors(table.name);
        }
    }

    private void write(AtomicBoolean writing) {
        Random random = new Random(7);
        try (Connection connection = scene.db.connect();
                Statement statement = connection.createStatement()) {
            while (writing.get()) {
                statement.execute("BEGIN");
                for (Table table : TABLES) {
                    String key = table.keyOf(1 + random.nextInt(ROWS));
                    String other = table.keyOf(1 + random.nextInt(4 * ROWS));
                    statement.execute(
                            switch (random.nextInt(4)) {
                                case 0 -> "DELETE FROM " + table.name + " WHERE id = " + key;
                                case 1 -> "INSERT IGNORE INTO " + table.name + " VALUES (" + key + ", 0)";
                                case 2 -> "UPDATE IGNORE " + table.name + " SET id = " + other + " WHERE id = " + key;
                                default -> "UPDATE " + table.name + " SET v = v + 1 WHERE id >= " + key + " LIMIT 5";
                            });
                }
                statement.execute("COMMIT");
                statement.execute("DO SLEEP(0.002)");
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aTableWithoutAKeyIsSentOnceOrNotResumed() {
        scene.db.execute("CREATE TABLE t (v INT)", "INSERT INTO t SELECT 1 FROM " + Scene.numbers(500));
        SourceJob job = scene.appending("").start().awaitRows(1).stop();
        job.assertRefused("no unique key tells which rows were sent");
        scene.got.clear();
        job.fromScratch().runUntilCaughtUp();
        assertThat(scene.got.rows()).hasSize(500);
    }

    @Test
    void ddlDuringTheSnapshotSendsNoRowTwiceToASinkThatAppends() {
        scene.table("t", 400);
        SourceJob job = scene.appending("snapshot.split.size = 20, schema-changes.enabled = true");
        job.afterRows(
                30,
                row -> scene.db.execute(
                        "DELETE FROM t WHERE id IN (1, 399)",
                        "ALTER TABLE t RENAME COLUMN v TO w",
                        "UPDATE t SET id = 1000 WHERE id = 2",
                        "UPDATE t SET id = 0 WHERE id = 398"));
        job.runUntilCaughtUp();
        scene.got.assertEachChangeCameOnce("t");
        scene.assertMirrors("t");
        assertThat(scene.got.takeEvents()).containsOnlyOnce("schema t[id, w]", "-t[1, v1]", "+t[0, v398]");
    }
}

package rhumb.e2e.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.event.Row;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.spi.error.OutageException;

/** What the source does only under the real Flink and the real engine. */
class CdcJobTest {
    @AutoClose
    private final Scene scene = new Scene();

    @Test
    void readsTablesThenChangesAndTakesInATableAddedToTheJob() {
        scene.table("a_1", 500);
        scene.table("a_2", 0);
        scene.table("b", 2);
        // An interval of an hour shows that the source asks for the checkpoints that it waits for.
        String env = "parallelism = 3, checkpoint.interval = 3600000";
        Rhumb job = scene.job(
                scene.text(env, "table-pattern = \".*[.]a_.*\", snapshot.split.size = 40", scene.got.keyedSink()));
        job.runUntilCaughtUp().assertDone();
        scene.assertMirrors("a_1");
        assertThat(scene.got.takeEvents()).hasSize(500);

        scene.db.execute(
                "UPDATE a_1 SET id = 1000, v = 'moved' WHERE id = 1",
                "INSERT INTO a_2 VALUES (1, 'no longer read')",
                "DELETE FROM b WHERE id = 1",
                "ALTER TABLE b ADD w INT DEFAULT 7",
                "DELETE FROM a_1 WHERE id = 2");
        job.edit(scene.text(env, "table-names = [a_1, b]", scene.got.keyedSink()));
        assertThat(job.runUntilCaughtUp().assertDone().err()).contains("a_2 is no longer in the job");
        assertThat(scene.got.rows("a_1").get(0).changesKey()).isTrue();
        assertThat(scene.got.takeEvents())
                .containsExactlyInAnyOrder("~a_1[1, v1][1000, moved]", "-a_1[2, v2]", "+b[2, v2, 7]");
    }

    @Test
    void resumesInsideARangeAndInsideATransactionWithoutSendingARowTwice() {
        scene.table("t", 3000);
        scene.table("u", 0);
        String options = "snapshot.split.size = 1000, snapshot.fetch.size = 64";
        String slowly = scene.text("parallelism = 2, read_limit.rows_per_second = 200", options, scene.got.keyedSink());
        String quickly = scene.text("parallelism = 1", options, scene.got.keyedSink());
        Rhumb job = scene.job(slowly);
        stopAfter(job, 50, 3000);
        job.edit(quickly).runUntilCaughtUp().assertDone();
        assertThat(scene.got.rows()).hasSize(3000);

        scene.db.execute(
                "BEGIN",
                "INSERT INTO u VALUES (1, 'first')",
                "UPDATE t SET v = 'changed'",
                "INSERT INTO u VALUES (2, 'last')",
                "COMMIT");
        stopAfter(job.edit(slowly), 3050, 6000);
        job.edit(quickly).runUntilCaughtUp().assertDone();
        assertThat(scene.got.rows()).hasSize(6002);
        for (String table : List.of("t", "u")) {
            scene.got.assertEachChangeCameOnce(table);
            scene.assertMirrors(table);
        }
    }

    private void stopAfter(Rhumb job, int rows, int fewerThan) {
        try (Running running = job.start()) {
            running.await("some rows arrive", () -> scene.got.rows().size() >= rows);
            running.stop().assertDone();
        }
        assertThat(scene.got.rows()).hasSizeLessThan(fewerThan);
    }

    @Test
    void aStartThatCannotWorkIsRefusedAndLeavesTheStateAsItWas() {
        scene.table("t", 1);
        Rhumb job = scene.keyed("");
        job.runUntilCaughtUp().assertDone();

        job.edit(scene.text("", "table-names-config = [{table = t, primaryKeys = [v]}]", scene.got.keyedSink()));
        job.runUntilCaughtUp().assertRefused("its primaryKeys in table-names-config were [] and are now [v]");
        job.edit(scene.text(
                "",
                "startup.mode = specific, startup.specific-offset.file = \"gone.000001\", startup.specific-offset.pos = 4",
                scene.got.keyedSink()));
        job.run("--from-scratch").assertRefused("job.conf:", "the server has no binlog gone.000001");

        job.edit(scene.text("", "", scene.got.keyedSink())).runUntilCaughtUp().assertDone();
        assertThat(scene.got.takeEvents()).containsExactly("+t[1, v1]");
    }

    private Rhumb batch(String options) {
        return scene.job(scene.text("job.mode = BATCH, parallelism = 2", options, scene.got.appendingSink()));
    }

    @Test
    void aBoundedSourceEndsItsJob() {
        scene.table("t", 2);
        for (String bounds : List.of("startup.mode = snapshot-only", "stop.mode = latest")) {
            batch(bounds).run().assertDone();
            assertThat(scene.got.takeEvents()).containsExactly("+t[1, v1]", "+t[2, v2]");
        }
    }

    @Test
    void whatNoSinkSeesIsNotKeptInClearAndAChangeOfPasswordLosesNothing() {
        scene.db.execute(
                "CREATE TABLE teams (id INT PRIMARY KEY)",
                "CREATE TABLE users (id INT PRIMARY KEY, team INT, name TEXT, email TEXT, pin TEXT, FOREIGN KEY (team) REFERENCES teams (id) ON DELETE SET NULL)",
                "INSERT INTO teams VALUES (1), (2)",
                "INSERT INTO users VALUES (1, 1, 'plain-name', 'hashed-mail', 'dropped-pin'), (2, 2, 'n', 'e', 'p')");
        String transform = "transform { Sql { query = \"SELECT id, team, name, MD5(email) AS digest FROM users\" } }";
        String text = scene.text("", "table-names = [users]", scene.got.keyedSink()) + transform;
        Rhumb job = scene.job(text);
        job.runUntilCaughtUp().assertDone();
        assertThat(keptBytes(job)).contains("plain-name").doesNotContain("hashed-mail", "dropped-pin");

        scene.db.execute("DELETE FROM teams WHERE id = 1");
        assertThat(job.runUntilCaughtUp().assertDone().err()).doesNotContain("again");
        scene.db.execute("ALTER USER " + scene.user.user() + " IDENTIFIED BY 'another'", "DELETE FROM teams");
        job.edit(text.replace(scene.user.password(), "another"))
                .runUntilCaughtUp()
                .assertDone();

        assertThat(scene.got.table("users").values())
                .map(Row::values)
                .containsExactlyInAnyOrderElementsOf(scene.db.query("SELECT id, team, name, MD5(email) FROM users"));
    }

    private static String keptBytes(Rhumb job) {
        try (Stream<Path> files = Files.walk(job.state())) {
            StringBuilder all = new StringBuilder();
            for (Path file : files.filter(each -> each.getFileName().toString().startsWith("links-"))
                    .toList()) {
                all.append(Files.readString(file, StandardCharsets.ISO_8859_1));
            }
            return all.toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void aKeyedTargetEqualsTheTableAfterRestartsAmidWritesAndDdl() throws Exception {
        scene.table("t", 1000);
        Random faults = new Random(5);
        AtomicInteger outages = new AtomicInteger();
        scene.got.beforeEach(event -> {
            if (faults.nextInt(400) == 0 && outages.incrementAndGet() <= 3) {
                throw new OutageException("the target is away");
            }
        });
        Rhumb job = scene.job(scene.text(
                "parallelism = 4, read_limit.rows_per_second = 2000",
                "schema-changes.enabled = true\n" + "snapshot.split.size = 100",
                scene.got.keyedSink()));
        List<String> ddl = List.of("ADD a INT DEFAULT %s", "RENAME COLUMN a TO b", "DROP b");
        Random random = new Random(6);
        try (Running running = job.start()) {
            for (int step = 0; outages.get() <= 3 && running.isRunning(); step++) {
                scene.db.execute(
                        "UPDATE IGNORE t SET id = " + random.nextInt(1500) + " WHERE id = " + random.nextInt(1500),
                        "DELETE FROM t WHERE id = " + random.nextInt(1500),
                        "REPLACE INTO t (id, v) VALUES (" + random.nextInt(1500) + ", 'step " + step + "')",
                        step % 20 == 19
                                ? "ALTER TABLE t " + ddl.get(step / 20 % 3).formatted(step)
                                : "DO SLEEP(0.02)");
            }
            running.stop().assertDone();
        }
        job.edit(scene.text("", "schema-changes.enabled = true\n", scene.got.keyedSink()))
                .runUntilCaughtUp()
                .assertDone();
        scene.assertMirrors("t");
    }

    @Test
    void aValueThatCannotBeReadBecomesADeadLetter(@TempDir Path letters) throws IOException {
        scene.db.execute("CREATE TABLE t (id INT PRIMARY KEY, flag TINYINT(1))", "INSERT INTO t VALUES (1, 0)");
        scene.table("other", 1);
        Rhumb job = scene.job(scene.text("dead_letter { path = \"" + letters + "\" }", "", scene.got.keyedSink()));
        job.runUntilCaughtUp().assertDone();
        scene.db.execute("UPDATE t SET flag = 2 WHERE id = 1", "INSERT INTO other VALUES (2, 'later')");
        job.runUntilCaughtUp().assertDone();
        scene.assertMirrors("other");
        assertThat(Files.readAllLines(letters.resolve("letters.jsonl")))
                .singleElement()
                .asString()
                .contains("\"id\":1", "holds 2");

        scene.db.execute("UPDATE t SET flag = 1 WHERE id = 1");
        job.runUntilCaughtUp().assertDone();
        assertThat(scene.got.table("t").values()).map(Row::values).containsExactly(List.of(1, true));
    }
}

package rhumb.e2e.fluss;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.FlussDatabase;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

class MySqlToFlussTest {
    private static final String WRITE = """
            INSERT INTO places (id, name, shape) WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < 9)
            SELECT ? + n, CONCAT('place ', n), ST_SRID(IF(n % 2, POINT(n / 7, -n / 9), LINESTRING(POINT(179, n / 11), POINT(-179, 1))), 4326) FROM s
            """;

    @TempDir
    Path folder;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();

    @Test
    void strictFollowsAColumnAddedWhileTheJobWasDownAndStopsTwiceAtADroppedOne() {
        FlussDatabase fluss = FlussDatabase.fresh();
        mysql.execute("CREATE TABLE places (id INT PRIMARY KEY, name TEXT)", "INSERT INTO places VALUES (1, 'a')");
        Rhumb job = job(fluss, "schema-validation-mode = strict");
        job.runUntilCaughtUp().assertDone();
        mysql.execute("ALTER TABLE places ADD COLUMN stars INT", "INSERT INTO places VALUES (2, 'b', 5)");

        try (Running running = job.start()) {
            awaitEqual(running, fluss, "*");
            mysql.execute("ALTER TABLE places DROP COLUMN stars", "INSERT INTO places VALUES (3, 'c')");
            running.awaitEnd().assertFailed("stars", "not in the input");
        }
        job.runUntilCaughtUp().assertRefused("stars", "not in the input");
        assertThat(fluss.rows("places")).hasSize(2);

        job.edit(text(fluss, "schema-validation-mode = target-superset"));
        assertThat(job.runUntilCaughtUp().assertDone().err()).contains("Fluss cannot drop one");
        assertThat(fluss.rows("places"))
                .containsExactlyInAnyOrder(
                        Arrays.asList(1, "a", null), Arrays.asList(2, "b", null), Arrays.asList(3, "c", null));
    }

    @Test
    void aPartitionedTableFollowsASwapAWiderKeyARenameATruncationAndAStartFromScratch() {
        FlussDatabase fluss = FlussDatabase.fresh();
        mysql.execute(
                "CREATE TABLE places (zone VARCHAR(9), id INT, name TEXT, PRIMARY KEY (zone, id))",
                "INSERT INTO places VALUES ('a', 1, 'p'), ('a', 2, 'q'), ('a', 3, 'r'), ('b', 4, 's'), ('b', 5, 't')");
        Rhumb job = job(fluss, "partition_keys = [zone], bucket.num = 2");
        try (Running running = job.start()) {
            awaitEqual(running, fluss, "*");
            mysql.execute(
                    "CREATE TABLE new LIKE places",
                    "INSERT INTO new SELECT * FROM places WHERE id % 2 = 1",
                    "RENAME TABLE places TO old, new TO places",
                    "ALTER TABLE places MODIFY id BIGINT",
                    "INSERT INTO places VALUES ('c', 6, 'u')");
            awaitEqual(running, fluss, "*");
            mysql.execute("ALTER TABLE places RENAME COLUMN name TO title");
            awaitEqual(running, fluss, "zone, id, NULL, title");
            job.awaitCheckpoint(running);
            mysql.execute("TRUNCATE places", "INSERT INTO places VALUES ('a', 2, 'again'), ('b', 7, 'v')");
            awaitEqual(running, fluss, "zone, id, NULL, title");
            running.stop().assertDone();
        }

        mysql.execute("DELETE FROM places WHERE id = 7");
        job.run("--from-scratch", "--until-caught-up").assertDone();
        assertThat(fluss.rows("places")).containsExactly(Arrays.asList("a", 2, null, "again"));
    }

    @Test
    void noTableIsMadeUntilAllHavePassedAndAColumnThatIsDroppedIsWarnedOfOnce() {
        FlussDatabase fluss = FlussDatabase.fresh();
        fluss.create("narrow", FlussDatabase.layout("id INT"));
        String source = """
                source { FakeSource { tables_configs = [
                  { schema { table = absent, fields { id = int } } }
                  { schema { table = narrow, fields { id = int, name = string } }, rows = [{ fields = [1, a] }] } ] } }
                """;
        Rhumb.job(folder, source + fluss.sink("")).run().assertRefused("narrow", "<- expected STRING");
        assertThat(fluss.exists("absent")).isFalse();

        String err = Rhumb.job(folder, source + fluss.sink("schema-validation-mode = permissive"))
                .run()
                .assertDone()
                .err();
        assertThat(err).containsOnlyOnce("dropped: name");
        assertThat(fluss.rows("narrow")).containsExactly(List.of(1));
    }

    @Test
    void theLogExampleRuns() {
        Path example = Path.of(System.getProperty("rhumb.checkout"), "examples/fluss-log.conf");

        Rhumb.command("run", example.toString(), "--state", folder.toString(), "-i", "FLUSS=" + TestServers.fluss())
                .assertDone();

        FlussDatabase fleet = new FlussDatabase(TestServers.fluss(), "fleet");
        assertThat(fleet.rows("sightings")).extracting(row -> row.get(1)).contains("Aurora", "Moana");
        assertThat(fleet.info("sightings").getBucketKeys()).containsExactly("ship");
        assertThat(fleet.info("sightings").getTableConfig().getLogTTLMs())
                .isEqualTo(Duration.ofDays(30).toMillis());
    }

    @Test
    void theExampleRuns() {
        mysql.execute("CREATE TABLE places (id INT PRIMARY KEY, name TEXT, shape GEOMETRY SRID 4326)");
        mysql.update(WRITE, 0);
        MySqlClient user = mysql.newSyncUser();

        Rhumb.command(
                        "run",
                        Path.of(System.getProperty("rhumb.checkout"), "examples/fluss.conf")
                                .toString(),
                        "--state",
                        folder.toString(),
                        "--until-caught-up",
                        "-i",
                        "MYSQL_URL=" + user.url(),
                        "-i",
                        "MYSQL_USER=" + user.user(),
                        "-i",
                        "MYSQL_PASSWORD=" + user.password(),
                        "-i",
                        "DATABASE=" + mysql.databaseName(),
                        "-i",
                        "FLUSS=" + TestServers.fluss())
                .assertDone();

        assertThat(new FlussDatabase(TestServers.fluss(), mysql.databaseName()).rows("places"))
                .containsExactlyInAnyOrderElementsOf(
                        mysql.query("SELECT id, name, HEX(SUBSTRING(shape, 5)) FROM places"));
    }

    /** As text, since Fluss keeps an INT that MySQL has widened. */
    private void awaitEqual(Running job, FlussDatabase fluss, String columns) {
        List<String> expected = texts(mysql.query("SELECT " + columns + " FROM places"));
        job.await("Fluss equals MySQL", () -> fluss.exists("places") && expected.equals(texts(fluss.rows("places"))));
    }

    private static List<String> texts(List<List<Object>> rows) {
        return rows.stream().map(String::valueOf).sorted().toList();
    }

    private Rhumb job(FlussDatabase fluss, String sinkOptions) {
        return Rhumb.job(folder, text(fluss, sinkOptions));
    }

    private String text(FlussDatabase fluss, String sinkOptions) {
        return """
                env { job.mode = STREAMING, parallelism = 2, checkpoint.interval = 200, job.retry.interval.seconds = 1 }
                source { MySQL-CDC { %s, table-names = ["%s.places"], snapshot.split.size = 100, schema-changes.enabled = true, on_truncate = apply } }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName()) + fluss.sink(sinkOptions);
    }
}

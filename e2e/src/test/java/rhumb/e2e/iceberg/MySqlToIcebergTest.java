package rhumb.e2e.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.table.TableId;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

class MySqlToIcebergTest {
    private static final String ADD_PLACES = """
            INSERT INTO places (id, zone, shape)
            WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < 119)
            SELECT ? + n, CONCAT('z', n % 3), ST_SRID(IF(n % 2, POINT(n / 3, 1), LINESTRING(POINT(0, n), POINT(5, 5))), 3857)
            FROM s
            """;

    @TempDir
    Path folder;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();

    @Test
    void theTablesEndEqualThroughChangesOfRowsColumnsAndKeysASwapAndAStartFromScratch() {
        mysql.execute(
                "CREATE TABLE places (id INT PRIMARY KEY, zone VARCHAR(9) NOT NULL, shape GEOMETRY SRID 3857, old INT)",
                "CREATE TABLE tags (id INT PRIMARY KEY, zone VARCHAR(9) NOT NULL)",
                "INSERT INTO tags VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')");
        mysql.update(ADD_PLACES, 0);
        Rhumb job = job("iceberg.table.partition-keys = zone, schema-validation-mode = strict");
        try (Running first = job.start()) {
            first.await("the snapshot is committed", () -> stored("places").size() == 120);
            change(1000);
            mysql.execute(
                    "ALTER TABLE places RENAME COLUMN shape TO outline, DROP COLUMN old, ADD COLUMN stars INT AFTER id",
                    "ALTER TABLE places RENAME COLUMN outline TO shape, MODIFY stars BIGINT",
                    "CREATE TABLE tags_new LIKE tags",
                    "INSERT INTO tags_new SELECT * FROM tags WHERE id <> 2",
                    "RENAME TABLE tags TO tags_old, tags_new TO tags",
                    "DROP TABLE tags_old",
                    "ALTER TABLE tags DROP PRIMARY KEY, ADD PRIMARY KEY (zone)",
                    "UPDATE tags SET id = 1");
            Set<List<Object>> tags = Set.copyOf(mysql.query("SELECT * FROM tags"));
            first.await("tags are read again", () -> stored("tags").size() == 3 && tags.containsAll(stored("tags")));
            first.stop().assertDone();
        }
        change(2000);
        mysql.execute(
                "UPDATE places SET stars = id WHERE id % 9 = 0",
                "TRUNCATE tags", "INSERT INTO tags VALUES (3, 'b'), (5, 'e')");
        job.runUntilCaughtUp().assertDone();
        assertThat(stored("places"))
                .containsExactlyInAnyOrderElementsOf(
                        mysql.query("SELECT id, stars, zone, HEX(SUBSTRING(shape, 5)) FROM places"));
        assertThat(stored("tags")).containsExactlyInAnyOrder(List.of(3, "b"), List.of(5, "e"));

        mysql.execute("DELETE FROM tags WHERE id = 5");
        job.run("--from-scratch", "--until-caught-up").assertDone();
        assertThat(stored("tags")).containsExactly(List.of(3, "b"));
    }

    @Test
    void theExampleKeepsMySqlsHardestValuesAndVerifyMendsWhatWasChangedBehindIt() throws IOException {
        mysql.execute(
                "CREATE TABLE places (id SMALLINT PRIMARY KEY, span TIME(2), huge DECIMAL(65,2), most BIGINT UNSIGNED, site POINT SRID 4326)",
                "INSERT INTO places (id) VALUES (2), (3)",
                "INSERT INTO places VALUES (1, '-838:59:59', 1e60, 18446744073709551615, ST_SRID(POINT(13, 52.5), 4326))");
        assertThat(runExample().assertDone().err()).doesNotContain("warning");
        List<List<Object>> synced = stored("places");
        assertThat(synced)
                .hasSize(3)
                .contains(List.of(
                        1,
                        "-838:59:59",
                        "1" + "0".repeat(60) + ".00",
                        new BigDecimal("18446744073709551615"),
                        "01010000000000000000002A400000000000404A40"));

        mysql.execute("INSERT INTO places (id) VALUES (5)");
        Rhumb job = job("");
        try (Running running = job.start()) {
            running.await("the rows are read again", () -> stored("places").size() == 4);
            job.awaitCheckpoint(running);
            lake().warehouse()
                    .append(
                            id("places"),
                            List.of(new Object[] {2, "x", null, null, null}, new Object[] {9, null, null, null, null})
                                    .iterator());
            mysql.execute("SET sql_log_bin = 0", "INSERT INTO places (id) VALUES (4)");
            mysql.execute("INSERT INTO places (id) VALUES (6)");

            JsonNode found = new ObjectMapper()
                    .readTree(job.startCommand("verify", "--json")
                            .awaitEnd()
                            .assertFailed()
                            .out());
            assertThat(Stream.of("missing", "extra", "different")
                            .map(count -> found.get(count).asInt()))
                    .containsExactly(1, 1, 1);
            job.startCommand("verify", "--repair", "--delete-others").awaitEnd().assertDone();
            running.stop().assertDone();
        }
        assertThat(stored("places")).hasSize(6).containsAll(synced);
    }

    @Test
    void theRemediesForAColumnWithNoDeclaredSridWork() {
        mysql.execute(
                "CREATE TABLE places (id INT PRIMARY KEY, g POINT)", "INSERT INTO places VALUES (1, POINT(13, 52))");
        assertThat(job("").runUntilCaughtUp().err()).contains("CAST(g AS GEOMETRY(0))", "ST_SetSRID(g, 4326)");

        Rhumb.job(folder, """
                        env { job.mode = STREAMING }
                        source { MySQL-CDC { %s, table-names = ["%s.places"] } }
                        transform { Sql { query = "SELECT id, CAST(g AS GEOMETRY(0)) AS a, ST_SetSRID(g, 4326) AS b FROM places" } }
                        sink { %s }
                        """.formatted(Rhumb.connection(mysql), mysql.databaseName(), lake().block("")))
                .runUntilCaughtUp()
                .assertDone();
        assertThat(stored("places"))
                .isEqualTo(mysql.query("SELECT id, HEX(ST_AsBinary(g)) a, HEX(ST_AsBinary(g)) b FROM places"));
    }

    /** One key changes several times, and rows move between keys and between partitions. */
    private void change(int firstId) {
        mysql.update(ADD_PLACES, firstId);
        mysql.execute(
                "UPDATE places SET zone = 'z%s' WHERE id %% 5 = 0".formatted(firstId),
                "UPDATE places SET shape = NULL, zone = 'none' WHERE id % 10 = 0",
                "UPDATE places SET id = id + 500 WHERE id >= %s AND id %% 4 = 0".formatted(firstId),
                "DELETE FROM places WHERE id %% 19 = %s".formatted(firstId / 1000));
    }

    private Result runExample() {
        return Rhumb.command(
                "run",
                Path.of(System.getProperty("rhumb.checkout"), "examples/iceberg.conf")
                        .toString(),
                "--until-caught-up",
                "--state",
                folder.resolve("state").toString(),
                "-i",
                "MYSQL_URL=" + mysql.url(),
                "-i",
                "MYSQL_USER=" + mysql.user(),
                "-i",
                "MYSQL_PASSWORD=" + mysql.password(),
                "-i",
                "DATABASE=" + mysql.databaseName(),
                "-i",
                "WAREHOUSE=" + lake().folder());
    }

    private Rhumb job(String sinkOptions) {
        return Rhumb.job(
                folder, """
                env { job.mode = STREAMING, parallelism = 2, checkpoint.interval = 500 }
                source { MySQL-CDC { %s, database-names = [%s], snapshot.split.size = 100
                  schema-changes.enabled = true, on_truncate = apply } }
                sink { %s }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName(), lake().block(sinkOptions)));
    }

    private Lake lake() {
        return new Lake(folder.resolve("lake"));
    }

    private TableId id(String table) {
        return TableId.of(mysql.databaseName(), table);
    }

    private List<List<Object>> stored(String table) {
        return lake().rows(id(table));
    }
}

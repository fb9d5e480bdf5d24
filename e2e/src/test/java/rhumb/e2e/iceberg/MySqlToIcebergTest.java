package rhumb.e2e.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.e2e.Forked;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

class MySqlToIcebergTest {
    private static final String ADD_PLACES = """
            INSERT INTO places (id, zone, shape)
            WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < 399)
            SELECT ? + n, CONCAT('z', n % 3), ST_SRID(IF(n % 2, POINT(n / 3, 1), LINESTRING(POINT(0, n), POINT(5, 5))), 3857)
            FROM s
            """;

    @TempDir
    Path folder;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();

    @Test
    void theTablesEndEqualThroughChangesOfRowsAndColumnsAndAKill() {
        mysql.execute(
                "CREATE TABLE places (id INT PRIMARY KEY, zone VARCHAR(9) NOT NULL, shape GEOMETRY SRID 3857, old INT)",
                "CREATE TABLE tags (id INT, zone VARCHAR(9), PRIMARY KEY (zone, id))",
                "INSERT INTO tags VALUES (1, 'a'), (2, 'a')");
        mysql.update(ADD_PLACES, 0);
        Rhumb job = job("", "iceberg.table.partition-keys = zone, schema-validation-mode = strict");

        try (Forked first = job.fork()) {
            first.await("the snapshot is committed", () -> stored("places").size() == 400);
            change(1000);
            first.await(
                    "changes are committed",
                    () -> stored("places").stream().anyMatch(row -> row.get(0).equals(1001)));
            change(2000);
            mysql.execute(
                    "ALTER TABLE places RENAME COLUMN shape TO outline, DROP COLUMN old, ADD COLUMN stars INT AFTER id",
                    "ALTER TABLE places RENAME COLUMN outline TO shape, MODIFY stars BIGINT");
            first.await(
                    "the table is altered",
                    () -> lake().warehouse()
                            .findTable(id("places"))
                            .orElseThrow()
                            .table()
                            .column("stars")
                            .isPresent());
            first.kill();
        }
        change(3000);
        mysql.execute(
                "UPDATE places SET stars = id WHERE id % 9 = 0", "TRUNCATE tags", "INSERT INTO tags VALUES (3, 'b')");
        job.runUntilCaughtUp().assertDone();

        assertThat(stored("places"))
                .hasSizeGreaterThan(1000)
                .containsExactlyInAnyOrderElementsOf(
                        mysql.query("SELECT id, stars, zone, HEX(SUBSTRING(shape, 5)) FROM places"));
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
        Rhumb job = job("", "");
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
    void aShapeOfAnySridIsRefusedAndARowThatDoesNotFitBecomesADeadLetter() throws IOException {
        mysql.execute("CREATE TABLE places (id INT PRIMARY KEY, n BIGINT, shape POINT)");
        job("", "").plan().assertRefused("column \"shape\" is GEOMETRY(ANY)", "CAST(shape AS GEOMETRY(4326))");

        mysql.execute("ALTER TABLE places DROP COLUMN shape", "INSERT INTO places VALUES (1, 1), (2, 1 << 40)");
        List<Column> narrow = List.of(Column.of("id", BasicType.INT), Column.of("n", BasicType.INT));
        lake().warehouse()
                .create(new CatalogTable("test", id("places"), narrow, List.of(), null), Collections.emptyIterator());
        Path letters = folder.resolve("letters");
        job("dead_letter { path = \"%s\" }".formatted(letters), "")
                .runUntilCaughtUp()
                .assertDone();

        assertThat(stored("places")).containsExactly(List.of(1, 1));
        StringBuilder kept = new StringBuilder();
        try (Stream<Path> files = Files.walk(letters)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                kept.append(Files.readString(file));
            }
        }
        assertThat(kept).contains("1099511627776 does not fit INT");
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

    @Test
    void aSwapAChangeOfKeyAndAStartFromScratchEachLeaveOnlyTheRowsThatMySqlHas() {
        mysql.execute(
                "CREATE TABLE tags (id INT PRIMARY KEY, code INT NOT NULL)",
                "INSERT INTO tags VALUES (1, 10), (2, 20), (3, 30), (4, 40)");
        Rhumb job = job("", "");
        job.runUntilCaughtUp().assertDone();

        mysql.execute(
                "CREATE TABLE tags_new LIKE tags",
                "INSERT INTO tags_new SELECT * FROM tags WHERE id <> 2",
                "RENAME TABLE tags TO tags_old, tags_new TO tags",
                "DROP TABLE tags_old",
                "ALTER TABLE tags DROP PRIMARY KEY, ADD PRIMARY KEY (code)",
                "UPDATE tags SET id = 1");
        job.runUntilCaughtUp().assertDone();
        assertThat(stored("tags")).hasSize(3).containsExactlyInAnyOrderElementsOf(mysql.query("SELECT * FROM tags"));

        mysql.execute("DELETE FROM tags WHERE code = 30");
        job.run("--from-scratch", "--until-caught-up").assertDone();
        assertThat(stored("tags")).containsExactlyInAnyOrderElementsOf(mysql.query("SELECT * FROM tags"));
    }

    private Rhumb job(String env, String sinkOptions) {
        return Rhumb.job(
                folder, """
                env { job.mode = STREAMING, parallelism = 2, checkpoint.interval = 500
                  %s
                }
                source { MySQL-CDC { %s, database-names = [%s], snapshot.split.size = 100
                  schema-changes.enabled = true, on_truncate = apply } }
                sink { %s }
                """.formatted(env, Rhumb.connection(mysql), mysql.databaseName(), lake().block(sinkOptions)));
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

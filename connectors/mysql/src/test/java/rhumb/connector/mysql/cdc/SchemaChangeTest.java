package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.core.event.SchemaChange;
import rhumb.testing.cdc.SourceJob;

@Tag("server")
class SchemaChangeTest {
    private static final String FOLLOW = "schema-changes.enabled = true, table-names = [t]\n";

    @AutoClose
    private final Scene scene = new Scene();

    @Test
    void decodesEachChangeWithTheSchemaOfItsTimeAfterARestart() {
        scene.table("t", 1);
        SourceJob job = scene.appending("table-names = [t]");
        job.runUntilCaughtUp();
        scene.db.execute(
                "CREATE TABLE other (p POINT NOT NULL SRID 4326)",
                "CREATE PROCEDURE p() BEGIN DELETE FROM t; END",
                "ALTER TABLE t ADD INDEX (v), COMMENT 'no column changes'",
                "INSERT INTO t VALUES (2, 'b')",
                "ALTER TABLE t ADD s SET('x', 'y') AFTER id",
                "INSERT INTO t VALUES (3, 'y', 'c')",
                "ALTER TABLE t MODIFY s SET('w', 'x', 'y')",
                "INSERT INTO t VALUES (4, 'w,y', 'd')",
                "ALTER TABLE t DROP v",
                "CREATE TABLE shadow LIKE t",
                "ALTER TABLE shadow ADD extra INT",
                "INSERT INTO shadow SELECT *, NULL FROM t",
                "RENAME TABLE t TO old, shadow TO t",
                "DROP TABLE old",
                "INSERT INTO t VALUES (5, '', 9)");

        job.assertFails("its columns changed", "ADD s SET", "schema-changes.enabled = true");
        job.edit(scene.options(FOLLOW));
        job.runUntilCaughtUp();
        assertThat(scene.got.takeEvents())
                .containsExactly(
                        "+t[1, v1]",
                        "+t[2, b]",
                        "schema t[id, s, v]",
                        "+t[3, y, c]",
                        "schema t[id, s, v]",
                        "+t[4, w,y, d]",
                        "schema t[id, s]",
                        "schema t[id, s, extra]",
                        "+t[5, , 9]");
    }

    @Test
    void aKeyedTargetEqualsTheTableAfterDdlDuringAndAfterTheSnapshot() {
        scene.table("t", 400);
        SourceJob job = scene.keyed(FOLLOW + "snapshot.split.size = 20")
                .withParallelism(2)
                .afterRows(
                        30,
                        sent -> scene.db.execute(
                                "ALTER TABLE t ADD a INT DEFAULT 5", "DELETE FROM t WHERE id = " + sent.get(0)));
        job.start().awaitCaughtUp().checkpoint();
        scene.assertMirrors("t");
        scene.db.execute(
                "ALTER TABLE t DROP v",
                "UPDATE t SET id = id + 1000 WHERE id < 50",
                "ALTER TABLE t RENAME COLUMN a TO b",
                "CREATE TABLE shadow (id INT PRIMARY KEY, b INT, c VARCHAR(9))",
                "INSERT INTO shadow SELECT id, b, 'copied' FROM t",
                "RENAME TABLE t TO old, shadow TO t");
        scene.awaitMirror(job, "t");
        assertThat(scene.got.events())
                .filteredOn(SchemaChange.class::isInstance)
                .map(event -> ((SchemaChange) event).renamedColumns())
                .containsExactly(Map.of(), Map.of(), Map.of("a", "b"), Map.of());
    }

    @Test
    void truncateStopsTheJobUntilItSaysWhatToDo() {
        scene.table("t", 3);
        scene.db.execute(
                "CREATE TABLE parted (id INT PRIMARY KEY) PARTITION BY RANGE (id)"
                        + " (PARTITION low VALUES LESS THAN (2), PARTITION high VALUES LESS THAN MAXVALUE)",
                "INSERT INTO parted VALUES (1), (2)");
        SourceJob job = scene.keyed("");
        job.runUntilCaughtUp();
        scene.db.execute("TRUNCATE t", "INSERT INTO t VALUES (9, 'z')", "ALTER TABLE parted DROP PARTITION low");
        job.assertFails("it was truncated", "on_truncate = apply");

        job.edit(scene.options("on_truncate = apply"));
        job.runUntilCaughtUp();
        scene.assertMirrors("t");
        scene.assertMirrors("parted");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALTER TABLE t DROP PRIMARY KEY                          | its key changes from [id] to []
            ALTER TABLE t MODIFY p POINT SRID 4326                  | its spatial column "p" changes
            DROP TABLE `t`                                          | it was dropped
            """)
    void aChangeThatCannotBeFollowedStopsTheJobAfterAllThatCameBefore(String ddl, String reason) {
        scene.db.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT NOT NULL, p POINT)", "INSERT INTO t VALUES (1, 1, NULL)");
        SourceJob job = scene.keyed(FOLLOW).start().awaitCaughtUp();
        scene.db.execute("INSERT INTO t VALUES (2, 2, NULL)", ddl);

        assertThatThrownBy(() -> job.awaitRows(2)).hasMessageContainingAll("cannot follow", reason, ddl);
        scene.got.rows().forEach(row -> assertThat(row.size()).isEqualTo(3));
        assertThat(scene.got.table("t")).hasSize(2);
    }
}

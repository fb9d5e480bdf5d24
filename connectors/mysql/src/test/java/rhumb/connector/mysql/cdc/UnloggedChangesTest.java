package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.core.event.Row;
import rhumb.servers.MySqlServer;
import rhumb.testing.TestServers;
import rhumb.testing.cdc.SourceJob;

/** Rows that change with no trace in the binlog, or with a trace that cannot be read. */
@Tag("server")
class UnloggedChangesTest {
    @AutoClose
    private final Scene scene = new Scene(TestServers.mysql(MySqlServer.V8_4));

    @Test
    void aKeyedTargetEqualsEachTableAfterWhateverRewritesIt() throws IOException {
        scene.db.execute(
                "CREATE TABLE listed (id INT PRIMARY KEY) PARTITION BY LIST (id) (PARTITION p VALUES IN (1, 2), PARTITION q VALUES IN (3))",
                "INSERT INTO listed VALUES (1), (2), (3)",
                "CREATE TABLE numbered (id INT PRIMARY KEY, v INT)",
                "INSERT INTO numbered VALUES (0, 1)",
                "CREATE TABLE computed (id INT PRIMARY KEY, a VARCHAR(9), g INT AS (a = 'X'))",
                "INSERT INTO computed (id, a) VALUES (1, 'x')",
                "CREATE TABLE rekeyed (id INT PRIMARY KEY, v INT NOT NULL)",
                "INSERT INTO rekeyed VALUES (1, 5), (2, 6)");
        List.of("triggered", "remade", "imported").forEach(table -> scene.table(table, 3));
        scene.db.execute(
                "CREATE TABLE visits (id INT)",
                "CREATE TRIGGER counted AFTER INSERT ON visits FOR EACH ROW DELETE FROM triggered WHERE id = NEW.id");
        List<String> tables = List.of("listed", "numbered", "computed", "rekeyed", "remade", "imported", "triggered");
        SourceJob job = scene.keyed("schema-changes.enabled = true, table-names = " + tables);
        job.runUntilCaughtUp();

        scene.db.execute(
                "ALTER TABLE listed REORGANIZE PARTITION p INTO (PARTITION p VALUES IN (1))",
                "ALTER TABLE numbered MODIFY id INT AUTO_INCREMENT",
                "ALTER TABLE computed MODIFY a VARCHAR(9) COLLATE utf8mb4_bin",
                "ALTER TABLE rekeyed DROP PRIMARY KEY, ADD PRIMARY KEY (v)",
                "DROP TABLE remade");
        scene.table("remade", 1);
        importOtherRows("imported");
        job.runUntilCaughtUp();
        tables.forEach(scene::assertMirrors);

        scene.db.execute("SET binlog_format = STATEMENT", "INSERT INTO visits VALUES (2)");
        job.runUntilCaughtUp();
        scene.assertMirrors("triggered");
    }

    private void importOtherRows(String table) throws IOException {
        scene.table("exported", 1);
        Path files = Path.of(scene.db.value(String.class, "SELECT @@datadir"), scene.db.databaseName());
        scene.db.execute("ALTER TABLE " + table + " DISCARD TABLESPACE");
        try (Connection connection = scene.db.connect();
                Statement session = connection.createStatement()) {
            session.execute("FLUSH TABLES exported FOR EXPORT");
            Files.copy(files.resolve("exported.ibd"), files.resolve(table + ".ibd"));
            session.execute("UNLOCK TABLES");
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        scene.db.execute("ALTER TABLE " + table + " IMPORT TABLESPACE");
    }

    @Test
    void aVirtualColumnReadsTheSameWhateverTheWritersZoneAndAChecksumStopsNothing() {
        scene.db.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, ts TIMESTAMP, v INT AS (HOUR(ts)))",
                "INSERT INTO t (id, ts) VALUES (1, FROM_UNIXTIME(1700000000))",
                "CREATE TABLE checksums (db CHAR(64), tbl CHAR(64), chunk INT, chunk_time FLOAT, chunk_index VARCHAR(200), lower_boundary TEXT, upper_boundary TEXT,"
                        + " this_crc CHAR(40), this_cnt INT, master_crc CHAR(40), master_cnt INT, ts TIMESTAMP, PRIMARY KEY (db, tbl, chunk))");
        SourceJob job = scene.appending("table-names = [t]");
        job.runUntilCaughtUp();
        scene.db.execute(
                "SET time_zone = '+05:00'",
                "INSERT INTO t (id, ts) VALUES (2, FROM_UNIXTIME(1700000000))",
                "SET time_zone = '-08:00'",
                "UPDATE t SET id = 3 WHERE id = 1",
                "SET binlog_format = STATEMENT",
                "REPLACE INTO checksums (db, tbl, chunk, chunk_index, lower_boundary, upper_boundary, this_cnt, this_crc)"
                        + " SELECT 'd', 't', 1, NULL, NULL, NULL, COUNT(*), BIT_XOR(CRC32(id)) FROM t");
        job.runUntilCaughtUp();
        assertThat(scene.got.rows()).map(row -> row.get(2)).containsExactly(22, 22, 22);
    }

    @Test
    void aValueThatCannotBeReadHoldsTheJobOnlyUntilItIsCorrected() {
        SourceJob job = flags();
        scene.db.execute("UPDATE t SET flag = 2 WHERE id = 1", "INSERT INTO other VALUES (2, 'later')");
        job.assertFails("key id=1", "\"flag\"", "correct the value, and run the same command again");

        scene.db.execute("UPDATE t SET flag = 1 WHERE id = 1");
        job.runUntilCaughtUp();
        assertThat(scene.got.table("t").values()).map(Row::values).containsExactly(List.of(1, true));
        scene.assertMirrors("other");
    }

    private SourceJob flags() {
        scene.db.execute("CREATE TABLE t (id INT PRIMARY KEY, flag TINYINT(1))", "INSERT INTO t VALUES (1, 0)");
        scene.table("other", 1);
        SourceJob job = scene.keyed("");
        job.runUntilCaughtUp();
        return job;
    }
}

package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.event.Row;
import rhumb.servers.MySqlServer;
import rhumb.testing.TestServers;
import rhumb.testing.cdc.SourceJob;

@Tag("server")
class BinlogFormsTest {
    /** These tests make the job search its binlog file, which other tests may have made large. */
    @BeforeAll
    static void beginANewFile() {
        TestServers.mysql().execute("FLUSH BINARY LOGS");
    }

    @ParameterizedTest
    @ValueSource(strings = {MySqlServer.V8_0, MySqlServer.V8_4, MySqlServer.V9})
    void readsJustTheCommittedRowsOfEveryFormOfTransaction(String version) {
        try (Scene scene = new Scene(TestServers.mysql(version))) {
            scene.table("t", 1);
            String xid = "'" + scene.db.databaseName() + "'";
            scene.db.execute(
                    "CREATE TABLE j (id INT PRIMARY KEY, n INT, doc JSON)",
                    "INSERT INTO j VALUES (1, 1, JSON_OBJECT('a', 1, 'text', 'long enough to make a diff worthwhile'))");
            scene.db.execute(prepare(xid + ", 'early'", "INSERT INTO t VALUES (2, 'prepared before the start')"));
            scene.db.execute("FLUSH BINARY LOGS");
            SourceJob job = scene.appending("table-names = [t, j], schema-changes.enabled = true");
            job.runUntilCaughtUp();
            assertThat(scene.got.takeEvents()).hasSize(2);

            scene.db.execute(prepare(xid + ", 'undone'", "INSERT INTO t VALUES (3, 'rolled back')"));
            scene.db.execute(prepare(xid + ", 'late'", "INSERT INTO t VALUES (4, 'two phases')"));
            scene.db.execute(
                    "SET binlog_transaction_compression = ON",
                    "INSERT INTO t VALUES (5, REPEAT('z', 40))",
                    "SET binlog_transaction_compression = OFF",
                    "FLUSH BINARY LOGS",
                    "XA ROLLBACK " + xid + ", 'undone'",
                    "XA COMMIT " + xid + ", 'late'",
                    "XA COMMIT " + xid + ", 'early'",
                    "XA START " + xid,
                    "INSERT INTO t VALUES (6, 'one phase')",
                    "XA END " + xid,
                    "XA COMMIT " + xid + " ONE PHASE",
                    "BEGIN",
                    "INSERT INTO t VALUES (7, 'before the savepoint')",
                    "SAVEPOINT s",
                    "INSERT INTO t VALUES (8, 'undone')",
                    "ROLLBACK TO s",
                    "INSERT INTO t VALUES (9, 'after it')",
                    "COMMIT",
                    "SET binlog_row_value_options = PARTIAL_JSON, binlog_rows_query_log_events = ON",
                    "UPDATE j SET n = 2, doc = JSON_SET(doc, '$.a', 2)",
                    "CREATE TABLE copied AS SELECT * FROM t",
                    "ALTER TABLE t ADD w INT",
                    "DELETE FROM t WHERE id = 1");
            job.runUntilCaughtUp();
            String document = "{\"a\": %d, \"text\": \"long enough to make a diff worthwhile\"}";
            assertThat(scene.got.takeEvents())
                    .containsExactly(
                            "+t[5, " + "z".repeat(40) + "]",
                            "+t[4, two phases]",
                            "+t[2, prepared before the start]",
                            "+t[6, one phase]",
                            "+t[7, before the savepoint]",
                            "+t[9, after it]",
                            "~j[1, 1, " + document.formatted(1) + "][1, 2, " + document.formatted(2) + "]",
                            "schema t[id, v, w]",
                            "-t[1, v1, null]");
        }
    }

    private static String[] prepare(String xid, String change) {
        return new String[] {"XA START " + xid, change, "XA END " + xid, "XA PREPARE " + xid};
    }

    @Test
    void readsAnEventLargerThanAPacketInAnXaTransactionTooLargeToHold() {
        try (Scene scene = new Scene()) {
            scene.db.execute("CREATE TABLE t (id INT PRIMARY KEY, v LONGTEXT)");
            String from = scene.here("startup");
            scene.db.execute(
                    "XA START 'large'",
                    "INSERT INTO t VALUES (1, 'a')",
                    "INSERT INTO t VALUES (2, CONCAT(REPEAT('0123456789abcdef', 1100000), 'end'))",
                    "XA END 'large'",
                    "XA COMMIT 'large' ONE PHASE",
                    "INSERT INTO t VALUES (3, 'c')");
            scene.appending(from).runUntilCaughtUp();
            List<Row> rows = scene.got.rows();
            assertThat(rows).map(row -> row.get(0)).containsExactly(1, 2, 3);
            assertThat(("0123456789abcdef".repeat(1_100_000) + "end")
                            .equals(rows.get(1).get(1)))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            binlog_format = STATEMENT  | logged as a statement | binlog_format = 'ROW'
            binlog_row_image = MINIMAL | the transaction at    | binlog_row_image
            """)
    void aSessionThatLogsLessThanWholeRowsStopsTheJob(String setting, String cause, String remedy) {
        try (Scene scene = new Scene();
                Scene other = new Scene()) {
            scene.table("t", 1);
            other.table("other", 1);
            String from = scene.here("startup");
            other.db.execute("SET " + setting, "UPDATE other SET v = 'harmless'");
            scene.db.execute("INSERT INTO t VALUES (2, 'b')", "SET " + setting, "UPDATE t SET v = 'private'");
            String err = scene.keyed(from + "table-names = [t]").assertFails(cause, remedy);
            assertThat(err).doesNotContain("private");
            assertThat(scene.got.takeEvents()).containsExactly("+t[2, b]");
        }
    }
}

package rhumb.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.table.TableId;
import rhumb.e2e.Rhumb;
import rhumb.e2e.documents.Products;
import rhumb.e2e.iceberg.Lake;
import rhumb.engine.status.AuditStatus.State;
import rhumb.engine.status.AuditStatus.TargetAudit;
import rhumb.testing.FlussDatabase;
import rhumb.testing.MySqlClient;
import rhumb.testing.PostgresClient;
import rhumb.testing.TestServers;

/** The standing audit with other sources and targets than one table and its index. */
class AuditTargetsTest {
    @TempDir
    Path folder;

    @Test
    void documentsAreMendedInFlussAndIceberg() {
        Products products = new Products();
        FlussDatabase fluss = FlussDatabase.fresh();
        Lake lake = new Lake(folder.resolve("lake"));
        Rhumb job = Rhumb.job(
                folder,
                Audited.quick("")
                        + """
                source { %s }
                sink {
                  Fluss { bootstrap.servers = "%s", database = %s }
                  %s
                }
                """.formatted(
                                products.source("MySQL-CDC", ""), TestServers.fluss(), fluss.name(), lake.block("")));
        try (Audited audit = Audited.start(job)) {
            audit.awaitProof();
            products.mysql.execute(
                    "SET sql_log_bin = 0",
                    "UPDATE stock SET store_id = 1 WHERE product_id = 4 AND store_id = 2",
                    "UPDATE products SET hidden = 1 WHERE id = 1");
            audit.awaitProof();
            assertThat(audit.status().targets())
                    .extracting(TargetAudit::repairedInAll)
                    .containsExactly(2L, 2L);
            audit.running().stop().assertDone();
        }
        assertThat(Products.shown(fluss.rows("products"))).isEqualTo(products.expected());
        assertThat(Products.shown(lake.rows(TableId.of("products")))).isEqualTo(products.expected());
    }

    @Test
    void aCopyOfPostgresInMySqlIsMendedAndOthersRowsMayStay() {
        MySqlClient copy = TestServers.mysql().newDatabase();
        try (PostgresClient postgres = TestServers.postgres().newDatabase()) {
            postgres.execute(
                    "CREATE TABLE notes (id int PRIMARY KEY, text text)",
                    "INSERT INTO notes SELECT n, 'note ' || n FROM generate_series(1, 12000) n");
            Rhumb job = Rhumb.job(
                    folder,
                    Audited.quick("")
                            + """
                    source { Postgres-CDC { %s, table-names = ["%s.public.notes"] } }
                    sink { Jdbc { %s, unowned_rows = KEEP } }
                    """.formatted(
                                            Rhumb.connection(postgres.newSyncUser()),
                                            postgres.databaseName(),
                                            Rhumb.connection(copy)));
            try (Audited audit = Audited.start(job)) {
                audit.awaitProof();
                copy.execute(
                        "DELETE FROM notes WHERE id = 11000",
                        "UPDATE notes SET text = 'edited' WHERE id = 2",
                        "INSERT INTO notes VALUES (-1, 'of another program')");
                audit.awaitProof();
                assertThat(audit.only().rows()).isEqualTo(12000);
                assertThat(audit.findings())
                        .containsExactlyInAnyOrder("missing key id=11000 mended", "different key id=2 [text] mended");
                audit.running().stop().assertDone();
            }
        }
        assertThat(copy.column(String.class, "SELECT text FROM notes WHERE id IN (-1, 2, 11000) ORDER BY id"))
                .containsExactly("of another program", "note 2", "note 11000");
    }

    @Test
    void aKeyThatBreaksThePromiseOfDisjointKeysIsReportedAndItsRowLeftAlone() {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        MySqlClient copy = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE a (id INT PRIMARY KEY, name TEXT)",
                "CREATE TABLE b LIKE a",
                "INSERT INTO a VALUES (1, 'first')");
        Rhumb job = Rhumb.job(
                folder,
                Audited.quick("")
                        + """
                source { MySQL-CDC { %s, database-names = [%s] } }
                transform { TableMerge { table = merged } }
                sink { Jdbc { %s, disjoint_keys = true } }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName(), Rhumb.connection(copy)));
        try (Audited audit = Audited.start(job)) {
            audit.awaitProof();
            mysql.execute("INSERT INTO b VALUES (1, 'second')");
            audit.awaitCheck();
            audit.awaitCheck();
            assertThat(audit.awaitCheck().repairedInAll()).isZero();
            assertThat(audit.findings()).isNotEmpty().allMatch(finding -> finding.startsWith("different key id=1"));
            assertThat(audit.running().stop().assertDone().err()).contains("the audit of");
        }
        assertThat(copy.column(String.class, "SELECT name FROM merged")).containsExactly("second");
    }

    @Test
    void neitherASmallTableNorAStopWaitsForALargeTable() throws SQLException {
        MySqlClient mysql = Jobs.places();
        mysql.execute(
                "CREATE TABLE many (id INT PRIMARY KEY)",
                "INSERT INTO many SELECT a.id * 1000 + b.id FROM places a, places b WHERE a.id <= 180",
                "CREATE TABLE stamped (id INT PRIMARY KEY)");
        MySqlClient copy = TestServers.mysql().newDatabase();
        Rhumb job = Rhumb.job(
                folder,
                Audited.quick("")
                        + """
                source { MySQL-CDC { %s, database-names = [%s] } }
                transform { Sql { table_match_regex = ".*stamped", query = "SELECT id, NOW() AS seen FROM dual" } }
                sink { Jdbc { %s } }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName(), Rhumb.connection(copy)));
        try (Audited audit = Audited.start(job);
                Connection session = mysql.connect();
                Statement locker = session.createStatement()) {
            audit.awaitAll("a first round", target -> target.state() == State.EQUAL || target.state() == State.SKIPPED);
            assertThat(audit.status().targets())
                    .extracting(
                            TargetAudit::large,
                            TargetAudit::rows,
                            target -> target.note() != null && target.note().contains("NOW()"))
                    .containsExactlyInAnyOrder(
                            tuple(true, 54_000L, false), tuple(false, 300L, false), tuple(false, 0L, true));

            locker.execute("LOCK TABLES many WRITE");
            audit.running()
                    .await(
                            "the large table's check is held up",
                            () -> !mysql.query(
                                            "SELECT 1 FROM information_schema.processlist WHERE state = 'Waiting for table metadata lock'")
                                    .isEmpty());
            copy.execute("DELETE FROM places WHERE id = 1");
            audit.running()
                    .await(
                            "the small one is mended",
                            () -> copy.value(Long.class, "SELECT COUNT(*) FROM places") == Jobs.PLACES);
            audit.running().stop().assertDone();
        }
    }
}

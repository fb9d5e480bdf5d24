package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.servers.MySqlServer;
import rhumb.testing.Await;
import rhumb.testing.MySqlClient;
import rhumb.testing.SelfSignedCertificate;
import rhumb.testing.TcpProxy;
import rhumb.testing.cdc.SourceJob;

/** Faults that need a server of their own, which has no GTIDs. */
@Tag("server")
class ServerFaultsTest {
    private static final SelfSignedCertificate CERTIFICATE = SelfSignedCertificate.forLoopback();

    @AutoClose
    private static MySqlServer server;

    @AutoClose
    private final Scene scene = new Scene(MySqlClient.of(server));

    @BeforeAll
    static void startServer() {
        server = MySqlServer.start(
                MySqlServer.V8_4,
                Stream.concat(CERTIFICATE.mysqldOptions().stream(), Stream.of("--binlog-row-metadata=FULL"))
                        .toList());
    }

    @BeforeEach
    void makeTable() {
        scene.table("t", 1);
    }

    @Test
    void theSnapshotWaitsForATransactionThatIsLoggedAndNotYetVisible() throws Exception {
        SlowCommit.assertIsAwaited(scene);
    }

    @Test
    void goesOnAfterCutAndHalfOpenConnectionsAndAKilledServerBesideAJobWithItsServerId() {
        try (TcpProxy proxy = TcpProxy.to(server.port());
                Scene twin = new Scene(MySqlClient.of(server))) {
            twin.table("t", 1);
            SourceJob job = scene.keyed("")
                    .edit(scene.options(scene.user.onPort(proxy.port()), "server-id = 5400, connect.timeout.ms = 2000"))
                    .start()
                    .awaitCaughtUp();
            change(job, 2);
            twin.keyed("server-id = 5400").runUntilCaughtUp();
            int connections = proxy.acceptedConnections();
            change(job, 3);
            assertThat(proxy.acceptedConnections()).isEqualTo(connections);

            proxy.cut();
            change(job, 4);
            proxy.abandon();
            change(job, 5);
            server.kill();
            server.restart();
            change(job, 6);
            assertThat(job.stop().messages()).contains("outage");
        }
    }

    private void change(SourceJob job, int id) {
        scene.db.execute("INSERT INTO t VALUES (" + id + ", 'new')", "DELETE FROM t WHERE id = " + (id - 1));
        scene.awaitMirror(job, "t");
    }

    @Test
    void movesOnWhileItsTablesAreIdleAndNeverSkipsAPurgedOrResetBinlog() {
        scene.table("other", 0);
        SourceJob job = scene.keyed("table-names = [t], startup.mode = latest");
        job.runUntilCaughtUp();
        // This also begins a new file, whose events have no checksums.
        scene.db.execute("INSERT INTO other VALUES (1, 'a')", "SET GLOBAL binlog_checksum = NONE");
        job.runUntilCaughtUp();
        purge();
        scene.db.execute("INSERT INTO t VALUES (2, 'b')");
        job.runUntilCaughtUp();
        assertThat(scene.got.takeEvents()).containsExactly("+t[2, b]");

        String read = scene.binlogEnd().get(0);
        scene.db.execute("INSERT INTO t VALUES (3, 'c')", "SET GLOBAL binlog_checksum = CRC32");
        purge();
        job.assertRefused(read + " is purged", "--from-scratch");

        // A file is told from another of its name by the second in which it was made.
        scene.db.execute(
                "DO SLEEP(1)",
                "RESET BINARY LOGS AND GTIDS TO " + Integer.parseInt(read.replaceAll("\\D", "")),
                "DROP TABLE t",
                "CREATE TABLE t (id INT PRIMARY KEY)",
                "INSERT INTO t VALUES (1)",
                "ALTER TABLE t ADD v INT",
                "INSERT INTO t VALUES (2, 2)");
        job.assertRefused("it was reset", "--from-scratch");
        scene.keyed("table-names = [t], startup.mode = earliest, schema-changes.enabled = true")
                .runUntilCaughtUp();
        assertThat(scene.got.takeEvents()).containsExactly("+t[1]", "schema t[id, v]", "+t[2, 2]");
    }

    /** A file stays for as long as a finished job's connection lingers on it. */
    private void purge() {
        Await.await("old binlogs are purged", () -> {
            scene.db.execute("PURGE BINARY LOGS TO '" + scene.binlogEnd().get(0) + "'");
            return scene.db.query("SHOW BINARY LOGS").size() == 1;
        });
    }

    @Test
    void refusesSettingsThatLoseData() {
        scene.db.execute("SET GLOBAL binlog_format = MIXED, GLOBAL binlog_row_image = NOBLOB");
        try {
            scene.keyed("").assertRefused("SET PERSIST binlog_format = 'ROW'", "SET PERSIST binlog_row_image = 'FULL'");
        } finally {
            scene.db.execute("SET GLOBAL binlog_format = ROW, GLOBAL binlog_row_image = FULL");
        }
    }

    @Test
    void everyConnectionVerifiesTheCertificate() {
        scene.db.execute("ALTER USER " + scene.user.user() + " REQUIRE SSL");
        scene.keyed(trusting(SelfSignedCertificate.forLoopback()))
                .assertRefused("the TLS certificate was not accepted");
        SourceJob job = scene.keyed(trusting(CERTIFICATE)).start();
        change(job, 2);
        change(job, 3);
    }

    private static String trusting(SelfSignedCertificate certificate) {
        return """
                properties {
                  sslMode = VERIFY_IDENTITY, useCompression = true
                  trustCertificateKeyStoreUrl = "%s", trustCertificateKeyStorePassword = "%s"
                }
                """.formatted(certificate.trustStore().toUri(), SelfSignedCertificate.PASSWORD);
    }
}

package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.servers.MySqlServer;
import rhumb.testing.MySqlClient;
import rhumb.testing.cdc.SourceJob;

@Tag("server")
class GtidTest {
    @AutoClose
    private static MySqlServer primary;

    @AutoClose
    private final Scene scene = new Scene(withoutHistory());

    @BeforeAll
    static void startServer() {
        primary = start(1);
    }

    private static MySqlServer start(int id) {
        return MySqlServer.start("--gtid-mode=ON", "--enforce-gtid-consistency=ON", "--server-id=" + id);
    }

    /** Each test starts on a server whose earlier history is purged. */
    private static MySqlClient withoutHistory() {
        MySqlClient root = MySqlClient.of(primary);
        root.execute("FLUSH BINARY LOGS", "PURGE BINARY LOGS BEFORE NOW() + INTERVAL 1 DAY");
        return root;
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
    void startsAfterAGtidSet() {
        String executed = executed(scene.db);
        scene.db.execute("INSERT INTO t VALUES (2, 'b')");
        String earlier = executed(scene.db);
        scene.db.execute("INSERT INTO t VALUES (3, 'left out')");
        String third = scene.db.value(String.class, "SELECT GTID_SUBTRACT(@@gtid_executed, ?)", earlier);
        scene.db.execute("INSERT INTO t VALUES (4, 'd')");
        String set = (executed + "," + third).replace("\n", "");
        scene.keyed("startup.mode = specific, startup.specific-offset.gtid-set = \"" + set + "\"")
                .runUntilCaughtUp();
        assertThat(scene.got.takeEvents()).containsExactly("+t[2, b]", "+t[4, d]");
    }

    @Test
    void aJobStartedAtAFilePositionMovesToAReplicaOrNamesWhatThatLacks() {
        scene.table("large", 3000);
        try (MySqlServer second = start(2)) {
            MySqlClient replica = MySqlClient.of(second);
            replica.execute(
                    "RESET BINARY LOGS AND GTIDS TO 700",
                    "SET GLOBAL gtid_purged = '" + scene.db.value(String.class, "SELECT @@gtid_purged") + "'",
                    "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = " + primary.port()
                            + ", SOURCE_USER = '" + scene.user.user() + "', SOURCE_PASSWORD = '"
                            + scene.user.password() + "', SOURCE_SSL = 1, SOURCE_AUTO_POSITION = 1",
                    "START REPLICA");
            awaitReplication(replica);
            replica.execute("STOP REPLICA");

            assertAnExactSnapshotStaysOnItsServer(second.port());
            assertASnapshotForgetsWhatTheReplicaNeverGot(second.port());
            String from = scene.here("startup");
            scene.db.execute("SET gtid_next = 'AUTOMATIC:tagged'", "INSERT INTO t VALUES (2, 'b')");
            SourceJob job = scene.appending(from);
            job.runUntilCaughtUp();
            scene.db.execute("INSERT INTO t VALUES (3, 'c')");

            job.edit(scene.options(scene.user.onPort(second.port()), from + "connect.timeout.ms = 2000"));
            job.assertRefused("lacks the transactions", ":tagged:1");

            replica.execute("START REPLICA");
            awaitReplication(replica);
            replica.database(scene.db.databaseName()).execute("STOP REPLICA", "INSERT INTO t VALUES (4, 'promoted')");
            job.runUntilCaughtUp();
            assertThat(scene.got.takeEvents()).containsExactly("+t[2, b]", "+t[3, c]", "+t[4, promoted]");
        }
    }

    private void assertASnapshotForgetsWhatTheReplicaNeverGot(int replicaPort) {
        String options = "table-names = [large], snapshot.split.size = 50";
        SourceJob job = scene.keyed(options)
                .afterRows(1, row -> scene.db.execute("UPDATE large SET v = 'lost' WHERE id = 201"));
        job.start().awaitRows(250).stop();
        assertThat(scene.got.rows()).anyMatch(row -> "lost".equals(row.get(1)));
        job.edit(scene.options(scene.user.onPort(replicaPort), options)).runUntilCaughtUp();
        assertThat(scene.got.table("large").values())
                .hasSize(3000)
                .allMatch(row -> row.get(1).equals("v" + row.get(0)));
        scene.got.clear();
    }

    private void assertAnExactSnapshotStaysOnItsServer(int otherPort) {
        String options = "table-names = [large]";
        SourceJob job = scene.appending(options).start().awaitRows(1).stop();
        job.edit(scene.options(scene.user.onPort(otherPort), options));
        job.assertRefused("the exactly_once snapshot depends on the first one's log");
        scene.got.clear();
    }

    private void awaitReplication(MySqlClient replica) {
        assertThat(replica.value(Long.class, "SELECT WAIT_FOR_EXECUTED_GTID_SET(?, 60)", executed(scene.db)))
                .isZero();
    }

    private static String executed(MySqlClient mysql) {
        return mysql.value(String.class, "SELECT @@gtid_executed");
    }
}

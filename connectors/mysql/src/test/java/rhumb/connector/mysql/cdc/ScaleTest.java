package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.servers.MySqlServer;
import rhumb.testing.Await;
import rhumb.testing.MySqlClient;
import rhumb.testing.cdc.SourceJob;

/** On a server of its own, since its tables and binlog would slow every later test. */
@Tag("server")
class ScaleTest {
    @AutoClose
    private static MySqlServer server;

    @AutoClose
    private final Scene scene = new Scene(MySqlClient.of(server));

    @BeforeAll
    static void startServer() {
        server = MySqlServer.start("--innodb-file-per-table=OFF");
    }

    @Test
    void aStalledSinkStopsTheReadingAndADroppedConnectionLosesNothing() {
        scene.db.execute("CREATE TABLE t (id INT PRIMARY KEY, v TEXT)");
        SourceJob job = scene.keyed(scene.here("startup"));
        scene.db.execute("INSERT INTO t SELECT n, REPEAT('x', 20000) FROM " + Scene.numbers(3000));
        job.start().awaitRows(1);

        // Nothing polls the source meanwhile.
        Await.await(
                "the server cannot send",
                () -> dumps("state = 'Sending to client'").size() == 1);
        scene.db.execute("KILL " + dumps("TRUE").get(0));
        job.awaitCaughtUp().stop();

        assertThat(scene.got.table("t")).hasSize(3000);
        assertThat(job.messages()).contains("outage");
    }

    @Test
    void fiveHundredTablesShareOneBinlogConnection() {
        scene.db.execute(IntStream.range(0, 500)
                .boxed()
                .flatMap(n -> Stream.of(
                        "CREATE TABLE t" + n + " (id INT PRIMARY KEY, v INT)", "INSERT INTO t" + n + " VALUES (1, 0)"))
                .toArray(String[]::new));
        SourceJob job = scene.appending("").withParallelism(2).start().awaitCaughtUp();
        scene.db.execute(IntStream.range(0, 500)
                .mapToObj(n -> "UPDATE t" + n + " SET v = 1")
                .toArray(String[]::new));
        job.awaitRows(500);
        assertThat(dumps("TRUE")).hasSize(1);
        job.stop();

        assertThat(scene.got.takeEvents()).hasSize(1000).doesNotHaveDuplicates().contains("~t499[1, 0][1, 1]");
    }

    private List<Long> dumps(String condition) {
        return scene.db.column(
                Long.class,
                "SELECT id FROM information_schema.processlist WHERE command = 'Binlog Dump' AND user = ? AND "
                        + condition,
                scene.user.user());
    }
}

package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.connector.mysql.cdc.binlog.BinlogQueries;
import rhumb.connector.mysql.cdc.binlog.Visibility;
import rhumb.testing.Await;

/** Holds a transaction between its write to the binlog and its commit, as a semi-synchronous replica that is away does. */
final class SlowCommit {
    private SlowCommit() {}

    static void assertIsAwaited(Scene scene) throws Exception {
        scene.db.execute(
                "SET sql_log_bin = 0",
                "CREATE TABLE slow (id INT PRIMARY KEY)",
                "INSTALL PLUGIN rpl_semi_sync_source SONAME 'semisync_source.so'",
                "SET GLOBAL rpl_semi_sync_source_timeout = 120000, GLOBAL rpl_semi_sync_source_enabled = ON");
        try (Connection connection = scene.user.connect()) {
            BinlogQueries queries = new BinlogQueries(connection);
            BinlogOffset before = queries.end();
            CompletableFuture<Void> insert =
                    CompletableFuture.runAsync(() -> scene.db.execute("INSERT INTO slow VALUES (1)"));
            Await.await("the insert is in the binlog", () -> before.isBefore(queries.end()));
            assertThat(scene.db.query("SELECT * FROM slow")).isEmpty();

            long asked = questions(scene);
            CompletableFuture<Integer> rowsSeen = new CompletableFuture<>();
            new Thread(() -> {
                        try {
                            new Visibility(queries).awaitEnd();
                            rowsSeen.complete(
                                    scene.user.query("SELECT * FROM slow").size());
                        } catch (SQLException | InterruptedException e) {
                            rowsSeen.completeExceptionally(e);
                        }
                    })
                    .start();
            Await.await("it has asked many times", () -> rowsSeen.isDone() || questions(scene) > asked + 10);
            scene.db.execute("SET GLOBAL rpl_semi_sync_source_enabled = OFF");
            assertThat(rowsSeen.get()).isEqualTo(1);
            insert.get();
        } finally {
            scene.db.execute(
                    "SET sql_log_bin = 0",
                    "SET GLOBAL rpl_semi_sync_source_enabled = OFF",
                    "UNINSTALL PLUGIN rpl_semi_sync_source");
        }
    }

    private static long questions(Scene scene) {
        return Long.parseLong(scene.db.value(
                String.class,
                "SELECT variable_value FROM performance_schema.status_by_user WHERE user = ? AND variable_name = 'Questions'",
                scene.user.user()));
    }
}

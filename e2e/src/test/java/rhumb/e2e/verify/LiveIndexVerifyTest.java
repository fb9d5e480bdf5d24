package rhumb.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.engine.status.StatusReader;
import rhumb.engine.verify.Verification;
import rhumb.testing.Await;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TcpProxy;
import rhumb.testing.TestServers;

class LiveIndexVerifyTest {
    @TempDir
    Path folder;

    private final MySqlClient mysql = Jobs.places();
    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    @Test
    void rowsInFlightAreNeverReportedAndRealDifferencesAmongThemAre() {
        Rhumb job = job();
        try (TcpProxy binlog = TcpProxy.to(mysql.port());
                Running running =
                        job.start("-i", "URL=" + mysql.onPort(binlog.port()).url())) {
            awaitSnapshot(job, running);
            aRepairLeavesAChangeAloneThatTheJobWroteAfterTheRepairHadRead(job, running);
            try (SteadyWrites unused = new SteadyWrites(mysql)) {
                Report.of(job).assertClean();
                search.delete("/" + index + "/_doc/1");
                search.put("/" + index + "/_doc/9999", "{}");
                Report.of(job, "--repair", "--delete-others").assertFound(0, "missing 1", "extra 9999");
                Report.of(job).assertClean();
            }

            binlog.stall();
            mysql.execute(
                    "UPDATE places SET name = 'late' WHERE id <= 10",
                    "DELETE FROM places WHERE id = 11",
                    "INSERT INTO places (id) VALUES (9000)");
            Report behind = Report.of(job, "--wait", "1", "--repair").assertFound(1);
            assertThat(behind.count("undecided")).isGreaterThanOrEqualTo(12);
            assertThat(search.document(index, "9000")).isEmpty();

            search.delete("/" + index + "/_doc/20");
            long gets = gets();
            CompletableFuture<Report> waiting =
                    CompletableFuture.supplyAsync(() -> Report.of(job), task -> new Thread(task).start());
            Await.await("the suspects are looked at again", () -> gets() > gets + 100 || waiting.isDone());
            binlog.resume();
            assertThat(waiting.join().assertFound(1, "missing 20").count("inFlight"))
                    .isGreaterThanOrEqualTo(12);
            running.stop().assertDone();
        }

        mysql.execute("UPDATE places SET name = 'after the stop' WHERE id = 30");
        Report.of(job).assertFound(1, "missing 20", "different 30 name");
    }

    private void aRepairLeavesAChangeAloneThatTheJobWroteAfterTheRepairHadRead(Rhumb job, Running running) {
        search.put("/" + index + "/_doc/41", "{}");
        search.delete("/" + index + "/_doc/42");
        // As if the job had missed a delete.
        long version = search.get("/" + index + "/_doc/3").required("_version").asLong();
        search.put("/" + index + "/_doc/9998?version_type=external&version=" + version, "{}");
        // The end of the binlog is then one that no transaction has.
        mysql.execute("FLUSH BINARY LOGS");
        Runnable assertNewest = () -> {
            assertThat(search.source(index, "41").orElseThrow()).contains("newer");
            assertThat(search.document(index, "42")).isEmpty();
            assertThat(search.source(index, "9998").orElseThrow()).contains("newer");
        };

        Verification repair = Race.repair(
                job,
                () -> {
                    mysql.execute(
                            "UPDATE places SET name = 'newer' WHERE id = 41",
                            "DELETE FROM places WHERE id = 42",
                            "INSERT INTO places (id, name) VALUES (9998, 'newer')");
                    running.await(
                            "the job has written",
                            () -> search.source(index, "9998").orElseThrow().contains("newer"));
                    job.awaitCheckpoint(running);
                },
                assertNewest);

        assertThat(repair.total().repaired()).isEqualTo(3);
        assertNewest.run();
    }

    private Rhumb job() {
        return Jobs.streaming(folder, mysql, Jobs.index(search, index, "index_settings { refresh_interval = -1 }"));
    }

    private void awaitSnapshot(Rhumb job, Running running) {
        running.await(
                "the snapshot is read",
                () -> StatusReader.read(job.state())
                        .filter(status -> !status.positions().isEmpty())
                        .isPresent());
    }

    private long gets() {
        return search.get("/" + index + "/_stats/get")
                .at("/_all/total/get/total")
                .asLong();
    }
}

package rhumb.e2e.sync;

import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Forked;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.servers.Jvm;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TcpProxy;
import rhumb.testing.TestServers;

class StalledTargetTest {
    private static final int ROWS = 1500;
    /** An update holds the row twice. */
    private static final int CHANGED_ROWS = ROWS / 2;

    private static final int HEAP_MEGABYTES = 128;

    @TempDir
    Path folder;

    /** The table, and then the changes to it, are each larger than the heap. */
    @Test
    void whileTheTargetStallsTheJobStopsReadingAndStaysWithinASmallHeap() throws Exception {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE scans (id INT PRIMARY KEY, version INT, image MEDIUMBLOB)",
                "SET cte_max_recursion_depth = " + ROWS,
                "SET sql_log_bin = 0",
                "INSERT INTO scans WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " + ROWS
                        + ") SELECT i, 1, REPEAT('x', 100000) FROM n");
        SearchClient search = TestServers.openSearch();
        String index = search.newIndexName();
        // The image is read and queued, and left out only when its row is written.
        search.put("/" + index, """
                {"mappings": {"dynamic": false, "properties": {"id": {"type": "long"}, "version": {"type": "long"}}}}""");
        try (TcpProxy proxy = TcpProxy.to(URI.create(search.url()).getPort())) {
            Rhumb job = Rhumb.job(folder, """
                    env { job.mode = STREAMING, checkpoint.interval = 200, read_limit.rows_per_second = 1000 }
                    source { MySQL-CDC { %s, table-names = [%s.scans] } }
                    sink { OpenSearch { hosts = ["http://127.0.0.1:%s"], index = %s, schema-validation-mode = permissive } }
                    """.formatted(
                            Rhumb.connection(mysql.newSyncUser()), mysql.databaseName(), proxy.port(), index));
            try (Forked running = job.fork(Jvm.frugal(HEAP_MEGABYTES).with("-XX:MaxDirectMemorySize=256m"))) {
                running.await("the snapshot has begun", () -> search.count(index) > 0);
                proxy.stall();
                awaitSilence(mysql, running);
                proxy.resume();
                running.await("the snapshot is indexed", () -> search.count(index) == ROWS);

                proxy.stall();
                mysql.execute("UPDATE scans SET version = 2 WHERE id <= " + CHANGED_ROWS);
                awaitSilence(mysql, running);
                proxy.resume();
                running.await(
                        "the changes are indexed",
                        () -> search.ids(index, "{\"term\": {\"version\": 2}}").size() == CHANGED_ROWS);
                running.stop().assertDone();
            }
        }
        mysql.execute("DROP TABLE scans");
    }

    /** Waits until MySQL has sent next to nothing for a second. */
    private static void awaitSilence(MySqlClient mysql, Running running) {
        String sent =
                "SELECT CAST(VARIABLE_VALUE AS SIGNED) FROM performance_schema.global_status WHERE VARIABLE_NAME = 'Bytes_sent'";
        running.await("the job stops reading", () -> {
            long before = mysql.value(Long.class, sent);
            Thread.sleep(1000);
            return mysql.value(Long.class, sent) - before < 100_000;
        });
    }
}

package rhumb.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.api.Job;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.MySqlClient;
import rhumb.testing.PostgresClient;
import rhumb.testing.SearchClient;
import rhumb.testing.SqlClient;
import rhumb.testing.TestServers;

/** What is done to one table of a job, while the others are left alone. */
class OneTableTest {
    @TempDir
    Path folder;

    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    @Test
    void oneTableIsVerifiedAndResyncedBesideTheJob() {
        MySqlClient db = TestServers.mysql().newDatabase();
        Rhumb job = Rhumb.job(folder, jobOf(mysql(db, "a", "b"), ""));
        job.startCommand("resync").awaitEnd().assertRefused("no state");

        try (Running running = job.start()) {
            running.await("the first load", () -> has("a", 2) && has("b", 2));
            job.awaitCheckpoint(running);
            for (String table : List.of("a", "b")) {
                db.execute(
                        "SET sql_log_bin = 0",
                        "DELETE FROM " + table + " WHERE id = 1",
                        "UPDATE " + table + " SET v = 9",
                        "SET sql_log_bin = 1");
            }
            job.startCommand("resync", "--table", "c").awaitEnd().assertRefused("\"c\"");

            assertThat(job.startCommand("resync", "--table", "a")
                            .awaitEnd()
                            .assertDone()
                            .out())
                    .contains("Resynced.");

            assertThat(search.documents(index + "-a").values())
                    .containsExactly(SearchClient.json("{\"id\":2,\"v\":9}"));
            assertThat(search.count(index + "-b")).isEqualTo(2);
            job.startCommand("verify", "--table", "a").awaitEnd().assertDone();
            assertThat(job.startCommand("verify", "--table", db.databaseName() + ".b")
                            .awaitEnd()
                            .assertFailed()
                            .out())
                    .contains("1 extra, 1 different")
                    .doesNotContain(index + "-a");
            running.stop().assertDone();
        }

        Job api = Job.of(job.file()).withState(job.state());
        assertThat(api.resync(List.of("b"))).isFalse();
        assertThat(api.runUntilCaughtUp()).isEqualTo(1);
        assertThat(search.documents(index + "-b").values()).containsExactly(SearchClient.json("{\"id\":2,\"v\":9}"));
        assertThat(api.runUntilCaughtUp()).isZero();
    }

    @Test
    void aDocumentIsResyncedAndRebuiltAlone() {
        MySqlClient db = TestServers.mysql().newDatabase();
        table(db, "parts");
        String source = mysql(db, "a", "b")
                .replace(
                        "database-names",
                        "table-names = [a], documents.whole { table = b, many.parts { table = parts, on.id = v, value = id } }, database-names");
        Rhumb job = Rhumb.job(folder, jobOf(source, ""));
        try (Running running = job.start()) {
            running.await("the first load", () -> has("a", 2) && has("whole", 2));
            job.awaitCheckpoint(running);
            db.execute("SET sql_log_bin = 0", "DELETE FROM b WHERE id = 1", "UPDATE parts SET v = 2", "DELETE FROM a");

            job.startCommand("resync", "--table", "whole").awaitEnd().assertDone();

            assertThat(search.documents(index + "-whole").values())
                    .containsExactly(SearchClient.json("{\"id\":2,\"v\":2,\"parts\":[1,2]}"));
            running.stop().assertDone();
        }
        db.execute("SET sql_log_bin = 0", "DELETE FROM parts WHERE id = 1");

        job.startCommand("rebuild", "--table", "whole", "--until-caught-up")
                .awaitEnd()
                .assertDone();

        assertThat(search.documents(index + "-whole").values())
                .containsExactly(SearchClient.json("{\"id\":2,\"v\":2,\"parts\":[2]}"));
        assertThat(search.count(index + "-a")).isEqualTo(2);
    }

    @Test
    void anEditedTransformResyncsItsTableAloneAndThePlanSaysSo() {
        MySqlClient db = TestServers.mysql().newDatabase();
        String source = mysql(db, "a", "b");
        String edit =
                "transform { Sql { table_path = b, query = \"SELECT id, v * 10 AS tenfold FROM dual WHERE id > 1\" } }";
        Rhumb job = Rhumb.job(folder, jobOf(source, ""));
        job.runUntilCaughtUp().assertDone();

        job.edit(jobOf(source, edit));
        db.execute("ANALYZE TABLE b");
        assertThat(job.plan().assertDone().out())
                .contains(".b is resynced, since its transform has changed: about 2 rows to read")
                .doesNotContain(".a is resynced");
        assertThat(SearchClient.json(job.plan("--json").out()).get("rowsToRead"))
                .isEqualTo(SearchClient.json("{\"" + db.databaseName() + ".b\": 2}"));
        assertThat(SearchClient.json(job.plan("--json").out()).get("resyncedTables"))
                .isEqualTo(SearchClient.json("[\"" + db.databaseName() + ".b\"]"));
        Result resumed = job.runUntilCaughtUp().assertDone();

        assertThat(resumed.err()).contains(".b again: its transform has changed", "Caught up: 2 rows");
        assertThat(search.documents(index + "-b").values())
                .containsExactly(SearchClient.json("{\"id\":2,\"tenfold\":20}"));
        assertThat(job.plan().assertDone().out()).doesNotContain("resynced");
        job.edit(jobOf(source, edit.replace("v * 10", "ST_Point(v, v)"))).plan().assertRefused("tenfold");
    }

    @Test
    void oneTableIsRebuiltBesideTheJobAndTheOthersGoOnFromTheirState() {
        MySqlClient db = TestServers.mysql().newDatabase();
        rebuildsOneTable(db, mysql(db, "a", "b"));
    }

    @Test
    void soIsOneOfPostgresWhichLeavesNoSlotBehind() {
        try (PostgresClient db = TestServers.postgres().newDatabase().newSyncUser()) {
            table(db, "a");
            table(db, "b");
            rebuildsOneTable(db, "Postgres-CDC { " + Rhumb.connection(db) + ", schema-names = [public] }");
            assertThat(db.query("SELECT slot_name FROM pg_replication_slots WHERE database = current_database()"))
                    .hasSize(1);
        }
    }

    private void rebuildsOneTable(SqlClient db, String source) {
        Rhumb job = Rhumb.job(folder, jobOf(source, ""));
        job.startCommand("rebuild", "--table", "b").awaitEnd().assertRefused("no state");
        try (Running old = job.start()) {
            old.await("the first load", () -> has("a", 2) && has("b", 2));
            job.awaitCheckpoint(old);
            String edit =
                    "transform { Sql { table_path = b, query = \"SELECT id, ST_Point(v, v, 4326) AS v FROM dual\" } }";
            job.edit(jobOf(source, edit));
            job.startCommand("rebuild", "--table", "a").awaitEnd().assertRefused(index + "-b");
            assertThat(search.get(index + "*")).hasSize(2);

            try (Running rebuild = job.startCommand("rebuild", "--table", "b", "--allow-shrink")) {
                int[] last = {2};
                rebuild.await("the swap, amid writes", () -> {
                    String row = " VALUES (" + ++last[0] + ", 5)";
                    db.execute("INSERT INTO a" + row, "INSERT INTO b" + row);
                    return rebuild.err().contains("now serves");
                });
                assertThat(old.awaitEnd().assertDone().err()).contains("A rebuild takes this job over");
                db.execute("INSERT INTO a VALUES (0, 0)", "INSERT INTO b VALUES (0, 0)");
                rebuild.await("both are followed", () -> has("a", 0) && has("b", 0));
                String said = rebuild.stop().assertDone().err();
                assertThat(said).doesNotContain(index + "-a", ".b again", "Resuming");
                assertThat(search.count(index + "-a")).isEqualTo(last[0] + 1);
                assertThat(search.count(index + "-b")).isEqualTo(last[0] + 1);
            }
        }
        assertThat(search.documents(index + "-b").values())
                .allMatch(document -> document.get("v").isObject());
        assertThat(search.get(index + "-a*").fieldNames()).toIterable().containsExactly(index + "-a");
        assertThat(job.plan().assertDone().out()).doesNotContain("resynced");
    }

    @Test
    void aNewTableJoinsARunningJobAndLeavesItWhenItIsDropped() {
        MySqlClient db = TestServers.mysql().newDatabase();
        try (Running running = Rhumb.job(folder, jobOf(mysql(db, "a"), "")).start()) {
            running.await("the first load", () -> has("a", 2));
            table(db, "_a_gho");
            db.execute("CREATE TABLE b (v INT)");
            running.await(
                    "it says why not", () -> running.err().contains("goes on without " + db.databaseName() + ".b:"));
            db.execute("DROP TABLE _a_gho");
            table(db, "c");
            running.await("a fit table joins all the same", () -> has("c", 2));
            db.execute("INSERT INTO b VALUES (1), (2)", "ALTER TABLE b ADD id INT AUTO_INCREMENT PRIMARY KEY");
            joinsAndLeaves(db, running);
            assertThat(running.err()).doesNotContain("_a_gho joins");
        }
    }

    @Test
    void soDoesOneOfPostgres() {
        try (PostgresClient db = TestServers.postgres().newDatabase().newSyncUser()) {
            table(db, "a");
            String source = "Postgres-CDC { " + Rhumb.connection(db) + ", schema-names = [public] }";
            try (Running running = Rhumb.job(folder, jobOf(source, "")).start()) {
                running.await("the first load", () -> has("a", 2));
                table(db, "b");
                joinsAndLeaves(db, running);
            }
        }
    }

    private void joinsAndLeaves(SqlClient db, Running running) {
        running.await("the new table is read", () -> has("b", 2));
        db.execute("INSERT INTO a (id, v) VALUES (3, 3)", "INSERT INTO b (id, v) VALUES (3, 3)");
        running.await("both are followed", () -> has("a", 3) && has("b", 3));
        db.execute("DROP TABLE b");
        running.await("it has left", () -> running.err().contains("b is no longer in the job"));
        db.execute("INSERT INTO a (id, v) VALUES (4, 4)");
        running.await("the other goes on", () -> has("a", 4));
        assertThat(running.stop().assertDone().err()).contains("b joins the job.");
    }

    private boolean has(String table, int id) {
        return search.document(index + "-" + table, Integer.toString(id)).isPresent();
    }

    private static String mysql(MySqlClient db, String... tables) {
        for (String table : tables) {
            table(db, table);
        }
        return "MySQL-CDC { " + Rhumb.connection(db.newSyncUser()) + ", database-names = [" + db.databaseName() + "] }";
    }

    private static void table(SqlClient db, String name) {
        db.execute(
                "CREATE TABLE " + name + " (id INT PRIMARY KEY, v INT)",
                "INSERT INTO " + name + " VALUES (1, 1), (2, 2)");
    }

    private String jobOf(String source, String transform) {
        return """
                env { job.mode = STREAMING, checkpoint.interval = 100 }
                source { %s }
                %s
                sink { OpenSearch { hosts = ["%s"], index = "%s-${table_name}" } }
                """.formatted(source, transform, search.url(), index);
    }
}

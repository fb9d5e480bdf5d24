package rhumb.e2e.transform;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.MySqlClient;
import rhumb.testing.PostgresClient;
import rhumb.testing.SearchClient;
import rhumb.testing.SqlClient;
import rhumb.testing.TestServers;

/** Keys that come to be in two shards, or go from one to another, after a job's first start. */
class ShardKeysTest {
    private static final String MERGE = "TableMerge { table = users }";

    private final MySqlClient source = TestServers.mysql().newDatabase();
    private final MySqlClient target = TestServers.mysql().newDatabase();
    private final String jdbc = "Jdbc { %s }".formatted(Rhumb.connection(target));

    @TempDir
    Path folder;

    @Test
    void aKeyThatAnotherShardHasStopsTheJobBeforeItsRowIsOverwritten() {
        createShards(source);
        Rhumb job = job("schema-changes.enabled = true", MERGE, jdbc);
        try (Running running = job.start()) {
            job.awaitCheckpoint(running);
            source.execute("INSERT INTO user_2 VALUES (2, 'May')");
            running.await("the row is there", () -> copied().contains("2 May"));
            source.execute(
                    "ALTER TABLE user_1 MODIFY id BIGINT, ADD level INT",
                    "ALTER TABLE user_2 MODIFY id BIGINT",
                    "INSERT INTO user_1 VALUES (5000000000, 'Kin', 1)");
            running.await("the wide row is there", () -> copied().contains("5000000000 Kin"));
            source.execute("UPDATE user_2 SET id = 5000000000");
            running.awaitEnd()
                    .assertFailed("user_1 and", "user_2 into users", "key id=5000000000", "delete one of the two");
        }
        assertThat(copied()).containsExactly("1 Joy", "2 May", "5000000000 Kin");

        source.execute("DELETE FROM user_2");
        job.runUntilCaughtUp().assertDone();
        assertThat(copied()).containsExactly("1 Joy", "5000000000 Kin");
    }

    @Test
    void aKeyThatPostgresHadTwiceForAWhileKeepsTheRowThatIsLeft() {
        SearchClient search = TestServers.openSearch();
        String index = search.newIndexName();
        try (PostgresClient postgres = TestServers.postgres().newDatabase()) {
            createShards(postgres);
            Rhumb job = Rhumb.job(folder, """
                    env { job.mode = STREAMING, checkpoint.interval = 200 }
                    source { Postgres-CDC { %s, table-names = ["%2$s.public.user_1", "%2$s.public.user_2"] } }
                    transform { %3$s }
                    sink { OpenSearch { hosts = ["%4$s"], index = "%5$s" } }
                    """.formatted(
                    Rhumb.connection(postgres.newSyncUser()), postgres.databaseName(), MERGE, search.url(), index));
            job.runUntilCaughtUp().assertDone();

            postgres.execute("INSERT INTO user_2 VALUES (1, 'Twin')");
            job.runUntilCaughtUp().assertFailed("key id=1", "primary_keys = [tenant, shard, id]");
            assertThat(search.document(index, "1").orElseThrow().get("name").asText())
                    .isEqualTo("Joy");

            postgres.execute("DELETE FROM user_2");
            job.runUntilCaughtUp().assertDone();
            assertThat(search.document(index, "1").orElseThrow().get("name").asText())
                    .isEqualTo("Joy");
        }
    }

    @Test
    void aNewDocumentIsCheckedToo() {
        createShards(source);
        String documents =
                "documents { a { table = %1$s.user_1 }, b { table = %1$s.user_2 } }".formatted(source.databaseName());
        Rhumb job = Rhumb.job(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 200 }
                source { MySQL-CDC { %s, %s } }
                transform { %s }
                sink { %s }
                """.formatted(Rhumb.connection(source.newSyncUser()), documents, MERGE, jdbc));
        job.runUntilCaughtUp().assertDone();

        source.execute("INSERT INTO user_2 VALUES (1, 'Twin')");
        job.runUntilCaughtUp().assertFailed("key id=1");
        assertThat(copied()).containsExactly("1 Joy");
    }

    @Test
    void aCopyOnItsWayAndARowThatIsFilteredOutStopNothing() {
        createShards(source);
        source.execute("INSERT INTO user_1 VALUES (2, 'gone')");
        String transforms = """
                Sql { query = "SELECT * FROM dual WHERE name <> 'gone'" }
                Metadata { metadata_fields { Table = shard } }
                """ + MERGE;
        Rhumb job = job("", transforms, jdbc);
        job.runUntilCaughtUp().assertDone();

        source.execute("INSERT INTO user_2 VALUES (1, 'Joy'), (2, 'May')");
        assertThat(job.runUntilCaughtUp().assertDone().err()).doesNotContain("not looked for");
        source.execute("UPDATE user_1 SET name = 'Stale' WHERE id = 1", "DELETE FROM user_1");
        job.runUntilCaughtUp().assertDone();

        assertThat(target.column(String.class, "SELECT CONCAT_WS(' ', id, name, shard) FROM users ORDER BY id"))
                .containsExactly("1 Joy user_2", "2 May user_2");
    }

    @Test
    void aRowThatIsReadAheadOfTheLogBringsNoColumnThatWasLeftOut() {
        createShards(source);
        source.execute("ALTER TABLE user_2 ADD password TEXT");
        Rhumb job = job("schema-changes.enabled = true", "Filter { exclude_secrets = true }\n" + MERGE, jdbc);
        job.runUntilCaughtUp().assertDone();

        source.execute(
                "INSERT INTO user_2 VALUES (1, 'Moved', 'hunter2')",
                "DELETE FROM user_1",
                // Enough that the moved row is written before the job gets to the rename.
                "INSERT INTO user_1 WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 250)"
                        + " SELECT a.i * 1000 + b.i, 'Al' FROM n a, n b",
                "ALTER TABLE user_2 RENAME COLUMN password TO credential");
        job.runUntilCaughtUp().assertFailed("credential");

        assertThat(target.query("SELECT * FROM users WHERE id = 1").toString())
                .contains("Moved")
                .doesNotContain("hunter2");
    }

    @Test
    void shardsThatTheKeyTellsApartAreNotAsked() {
        createShards(source);
        Rhumb job =
                job("", "Metadata { metadata_fields { Table = shard }, primary_keys = [shard, id] }\n" + MERGE, jdbc);
        job.runUntilCaughtUp().assertDone();
        long before = readsOf("user_1");

        source.execute("INSERT INTO user_2 VALUES (1, 'Twin')");
        job.runUntilCaughtUp().assertDone();

        assertThat(copied()).containsExactly("1 Joy", "1 Twin");
        assertThat(readsOf("user_1")).isEqualTo(before).isPositive();
    }

    @Test
    void rowsThatMoveBetweenShardsStayAtAnyParallelism() {
        createShards(source);
        source.execute("CREATE TABLE user_3 LIKE user_1", "CREATE TABLE user_4 LIKE user_1");
        source.execute(IntStream.rangeClosed(2, 400)
                .mapToObj("INSERT INTO user_1 VALUES (%s, 'Al')"::formatted)
                .toArray(String[]::new));
        Rhumb job = job("", "", jdbc.replace(" }", ", table = users, disjoint_keys = true, parallelism = 4 }"));
        job.runUntilCaughtUp().assertDone();

        for (int from = 1; from < 4; from++) {
            source.execute(
                    "INSERT INTO user_%s SELECT id, 'in %1$s' FROM user_%s".formatted(from + 1, from),
                    "DELETE FROM user_" + from);
            job.runUntilCaughtUp().assertDone();
            assertThat(copied())
                    .isEqualTo(source.column(
                            String.class, "SELECT CONCAT(id, ' ', name) FROM user_%s ORDER BY id".formatted(from + 1)));
        }
    }

    private static void createShards(SqlClient database) {
        database.execute(
                "CREATE TABLE user_1 (id INT PRIMARY KEY, name VARCHAR(9))",
                "CREATE TABLE user_2 (id INT PRIMARY KEY, name VARCHAR(9))",
                "INSERT INTO user_1 VALUES (1, 'Joy')");
    }

    private Rhumb job(String sourceOptions, String transforms, String sink) {
        return Rhumb.job(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 200 }
                source { MySQL-CDC { %s, database-names = [%s]
                  %s } }
                transform { %s }
                sink { %s }
                """.formatted(
                Rhumb.connection(source.newSyncUser()), source.databaseName(), sourceOptions, transforms, sink));
    }

    private List<String> copied() {
        return target.column(String.class, "SELECT CONCAT(id, ' ', name) FROM users ORDER BY id, name");
    }

    private long readsOf(String table) {
        return source.value(
                Long.class,
                "SELECT CAST(COUNT_READ AS SIGNED) FROM performance_schema.table_io_waits_summary_by_table WHERE OBJECT_SCHEMA = ? AND OBJECT_NAME = ?",
                source.databaseName(),
                table);
    }
}

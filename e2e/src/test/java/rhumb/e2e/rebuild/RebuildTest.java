package rhumb.e2e.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.api.Job;
import rhumb.e2e.Forked;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.Await;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class RebuildTest {
    private static final int ROWS = 1000;

    @TempDir
    Path folder;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();
    private final SearchClient search = TestServers.openSearch();
    private final String prefix = search.newIndexName();
    private final String towns = prefix + "towns";
    private final String roads = prefix + "roads";

    @BeforeEach
    void createTables() {
        mysql.execute(
                "CREATE TABLE towns (id INT PRIMARY KEY, name VARCHAR(20))",
                "CREATE TABLE roads (id INT PRIMARY KEY, name VARCHAR(20))",
                "INSERT INTO towns WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " + ROWS
                        + ") SELECT i, i FROM n",
                "INSERT INTO roads VALUES (1, '66'), (2, 'Ring')");
    }

    @Test
    void aReaderSeesWholeIndexesThroughAKilledRebuildAndItsTakingOverOfTheRunningJob() {
        for (String alias : List.of(towns, roads)) {
            search.put(alias + "-old", Map.of("aliases", Map.of(alias, Map.of())));
        }
        search.put(towns + "-old/_alias/" + prefix + "first", "{\"filter\": {\"term\": {\"id\": 1}}}");
        Rhumb job = Rhumb.job(folder, job("", ""));

        try (Running old = job.start()) {
            old.await("the old indexes are full", () -> search.count(towns) == ROWS && search.count(roads) == 2);
            search.put(towns + "/_doc/stray", Map.of("id", 0));
            job.edit(job("", "mappings { name { type = keyword } }"));
            job.startCommand("rebuild").awaitEnd().assertRefused("1 is not known to be this job's", "--leave-others");
            try (AliasReader reader = new AliasReader(search, towns + "," + roads, ROWS + 2)) {
                try (Forked killed = job.forkCommand("rebuild", "--leave-others", "-i", "rate=10")) {
                    killed.await("the new index has rows", () -> search.count(towns + "-2*") > 0);
                    job.startCommand("rebuild").awaitEnd().assertRefused("another rebuild");
                    killed.kill();
                }
                Running stopped = job.startCommand("rebuild", "--leave-others", "-i", "rate=10");
                stopped.await("it fills again", () -> stopped.err().contains("Filling"));
                stopped.stop().assertFailed("Stopped before the swap");
                String begun = indexOf(towns + "-2*");
                mysql.execute("UPDATE towns SET name = 'meanwhile' WHERE id = 1");
                old.await("the old index is still kept fresh", () -> nameOf(1).equals("meanwhile"));

                try (Running rebuild = job.startCommand("rebuild", "--leave-others")) {
                    AtomicInteger writes = new AtomicInteger();
                    rebuild.await("the swap, amid writes", () -> {
                        mysql.execute("UPDATE towns SET name = 'write " + writes.incrementAndGet() + "' WHERE id = 2");
                        return indexOf(towns).equals(begun);
                    });
                    assertThat(old.awaitEnd().assertDone().err()).contains("A rebuild takes this job over");
                    mysql.execute("INSERT INTO towns VALUES (0, 'after')");
                    rebuild.await("it goes on streaming", () -> nameOf(0).equals("after"));
                    // Only changes to one document keep their order.
                    rebuild.await("the last write is there", () -> nameOf(2).equals("write " + writes.get()));
                    assertThat(rebuild.stop().assertDone().err()).contains("Verified 1,002 rows", "rhumb run resumes");
                }
                reader.assertSawNoFault();
            }
        }
        assertThat(search.mapping(towns).at("/name/type").asText()).isEqualTo("keyword");
        assertThat(search.document(towns, "stray")).isEmpty();
        assertThat(search.document(towns + "-old", "stray")).isPresent();
        assertThat(indexOf(prefix + "first")).isEqualTo(indexOf(towns));
        assertThat(search.count(prefix + "first")).isEqualTo(1);

        job.startCommand("verify").awaitEnd().assertDone();
    }

    @Test
    void plainIndexesBecomeAliasesAndARunFinishesAHandOverThatWasCutShort() throws IOException {
        Path letters = folder.resolve("letters.jsonl");
        String env = "dead_letter.path = \"" + letters + "\"";
        Rhumb job = Rhumb.job(folder, job(env, ""));
        job.runUntilCaughtUp().assertDone();
        // The hand-over's first step after the swap is to replace this folder, which a file of its name prevents.
        Path obstacle = job.state().resolve("set-aside");
        FileUtils.deleteDirectory(obstacle.toFile());
        Files.writeString(obstacle, "");

        job.edit(job("", "mappings { name { type = text, fields.number.type = integer } }"));
        job.startCommand("rebuild", "--until-caught-up").awaitEnd().assertFailed("Ring");
        assertThat(indexOf(towns)).isEqualTo(towns);

        job.edit(job(env, "mappings { name { type = keyword, fields.number.type = integer } }"));
        assertThat(job.startCommand("rebuild", "--until-caught-up", "--allow-shrink")
                        .awaitEnd()
                        .assertFailed("state folder")
                        .err())
                .contains("The job has changed", "1 are set aside", "is kept as");
        assertThat(search.get(prefix + "*").size()).isEqualTo(4);
        assertThat(search.count(towns + "-before-*")).isEqualTo(ROWS);
        assertThat(indexOf(towns)).startsWith(towns + "-2");
        assertThat(search.count(towns)).isEqualTo(ROWS);

        Files.delete(obstacle);
        mysql.execute("INSERT INTO towns VALUES (0, '0')");
        assertThat(job.runUntilCaughtUp().assertDone().err()).contains("Finishing the rebuild", "Caught up: 1 row ");
        assertThat(search.count(towns)).isEqualTo(ROWS + 1);
        assertThat(Files.readAllLines(letters)).singleElement().asString().contains("Ring");
    }

    @Test
    void aSwapThatLosesMoreThanATenthIsHeldUntilAllowedAndThenTakesOverAJobThatJavaStarted() throws Exception {
        String text = job("", "") + "transform { Sql { query = \"SELECT * FROM towns WHERE id > %d\" } }";
        Rhumb job = Rhumb.job(folder, text.replace("%d", "0"));
        AtomicBoolean testEnded = new AtomicBoolean();
        FutureTask<Long> old =
                new FutureTask<>(() -> Job.of(job.file()).withState(job.state()).runUntil(testEnded::get));
        new Thread(old, "job-of-a-program").start();
        try {
            Await.await("the old index is full", () -> search.count(towns) == ROWS);

            job.edit(text.replace("%d", "5000"));
            job.startCommand("rebuild", "--until-caught-up")
                    .awaitEnd()
                    .assertFailed("has 1,000 documents, and would have 0", "--allow-shrink");
            assertThat(indexOf(towns)).isEqualTo(towns);
            assertThat(search.count(towns)).isEqualTo(ROWS);

            assertThat(old).isNotDone();

            assertThat(job.startCommand("rebuild", "--until-caught-up", "--allow-shrink")
                            .awaitEnd()
                            .assertDone()
                            .err())
                    .contains("Going on with what the last rebuild had filled", "Done: rebuilt and caught up")
                    .doesNotContain("Caught up:", "Resuming");
            assertThat(old.get()).isEqualTo(ROWS + 2);
        } finally {
            testEnded.set(true);
        }
        assertThat(search.count(towns)).isZero();
        assertThat(search.count(towns + "-before-*")).isEqualTo(ROWS);

        String served = indexOf(towns);
        search.delete(served);
        search.put(served, Map.of("aliases", Map.of(towns, Map.of())));
        job.plan().assertRefused("cannot resume", "--from-scratch");
    }

    @Test
    void aBatchJobThatMayNotMakeAnIndexCopiesTheOldOnesLayoutOnElasticsearch() {
        SearchClient elasticsearch = TestServers.elasticsearch();
        elasticsearch.put(towns, """
                {"settings": {"number_of_shards": 2}, "mappings": {"properties": {"id": {"type": "long"}, "name": {"type": "keyword"}}}}""");
        Rhumb job = Rhumb.job(
                folder, """
                source { Jdbc { %s, table_path = "%s.towns" } }
                sink { Elasticsearch { hosts = ["%s"], index = %s, schema_save_mode = ERROR_WHEN_SCHEMA_NOT_EXIST
                  mappings.id.type = integer, index_settings.codec = best_compression } }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName(), elasticsearch.url(), towns));

        elasticsearch.put(towns + "/_doc/stray", Map.of("id", 0));

        job.startCommand("rebuild", "--leave-others").awaitEnd().assertDone();

        assertThat(elasticsearch.count(towns + "-before-*")).isEqualTo(1);
        assertThat(elasticsearch.get(towns + "/_count").get("count").asInt()).isEqualTo(ROWS);
        assertThat(elasticsearch.get(towns).fieldNames().next()).startsWith(towns + "-2");
        assertThat(elasticsearch.get(towns).findValue("number_of_shards").asInt())
                .isEqualTo(2);
        assertThat(elasticsearch.mapping(towns).at("/name/type").asText()).isEqualTo("keyword");
        assertThat(elasticsearch.mapping(towns).at("/id/type").asText()).isEqualTo("integer");
        assertThat(elasticsearch.get(towns).findValue("codec").asText()).isEqualTo("best_compression");
    }

    @Test
    void aBatchJobRebuildsOneOfItsTables() {
        Rhumb job =
                Rhumb.job(folder, """
                source { Jdbc { %s, table_list = [{ table_path = "%s.roads" }, { table_path = "%2$s.towns" }] } }
                sink { OpenSearch { hosts = ["%s"], index = "%s${table_name}" } }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName(), search.url(), prefix));

        Job.of(job.file()).withState(job.state()).rebuildUntilCaughtUp(List.of("roads"));

        assertThat(search.count(roads)).isEqualTo(2);
        assertThat(search.get(prefix + "*")).hasSize(1);
    }

    @Test
    void aJobThatBeginsWithARebuildHasAnAliasFromTheStart() {
        rebuild("""
                source { Jdbc { %s, table_path = "%s.roads" } }
                sink { OpenSearch { hosts = ["%s"], index = unused, table_indexes { "%s.roads" = %s } } }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName(), search.url(), mysql.databaseName(), roads))
                .assertDone();

        assertThat(indexOf(roads)).startsWith(roads + "-2");
        assertThat(search.count(roads)).isEqualTo(2);
    }

    @Test
    void theSampleNoteOfFormatOneHasItsSwapFinishedAndCannotBeDiscarded() throws IOException {
        Rhumb job =
                Rhumb.job(folder, """
                source { Jdbc { %s, table_path = "%s.roads" } }
                sink { OpenSearch { hosts = ["%s"], index = %s } }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName(), search.url(), roads));
        Path note = Files.copy(
                Path.of(
                        System.getProperty("rhumb.checkout"),
                        "engine/src/test/resources/rhumb/engine/handover/rebuild-v1.json"),
                Files.createDirectories(job.state().resolve("rebuild")).resolve("rebuild.json"));
        search.put(roads + "-20260102-030405", "{}");

        job.startCommand("rebuild", "--from-scratch").awaitEnd().assertRefused("interrupted at its swap");
        job.startCommand("rebuild").awaitEnd().assertDone();

        assertThat(indexOf(roads)).isEqualTo(roads + "-20260102-030405");
        assertThat(note).doesNotExist();
    }

    @Test
    void whatCannotBeRebuiltIsRefusedBeforeAnyIndexIsMade() {
        String job = job("", "");

        rebuild(job + "sink { Console {} }").assertRefused("cannot rebuild a job that writes to Console");
        rebuild(job.replace("${table_name}", "${table_name}-${name}")).assertRefused("depend on the rows");
        assertThat(search.get(prefix + "*")).isEmpty();

        search.put(towns + "-a", Map.of("aliases", Map.of(towns, Map.of("is_write_index", true))));
        search.put(towns + "-b", Map.of("aliases", Map.of(towns, Map.of())));
        rebuild(job).assertRefused("it has 2 indexes");
        assertThat(search.get(prefix + "*")).hasSize(2);
    }

    private Result rebuild(String job) {
        return Rhumb.job(folder, job).startCommand("rebuild").awaitEnd();
    }

    private String job(String env, String sinkOptions) {
        return """
                env { job.mode = STREAMING, checkpoint.interval = 200, read_limit.rows_per_second = ${rate:100000}, %s }
                source { MySQL-CDC { %s, database-names = [%s], table-pattern = ".*", server-id = 5400, snapshot.split.size = 100 } }
                sink { OpenSearch { hosts = ["%s"], index = "%s${table_name}", %s } }
                """.formatted(env, Rhumb.connection(mysql), mysql.databaseName(), search.url(), prefix, sinkOptions);
    }

    private String indexOf(String name) {
        return search.get(name + "/_alias").fieldNames().next();
    }

    private String nameOf(int id) {
        return search.document(towns, Integer.toString(id))
                .map(town -> town.get("name").asText())
                .orElse("");
    }
}

package rhumb.e2e.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.linesOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.api.CheckResult;
import rhumb.api.Job;
import rhumb.api.JobStatus;
import rhumb.api.Message;
import rhumb.api.RebuildOption;
import rhumb.api.RebuildResult;
import rhumb.api.ReplayResult;
import rhumb.api.VerifyResult;
import rhumb.core.table.CatalogTable;
import rhumb.e2e.Rhumb;
import rhumb.spi.error.JobException;
import rhumb.testing.Await;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class JavaApiTest {
    private static final String SQUARE = "ST_GeomFromText('POLYGON((0 0, 0 1, 1 1, 1 0, 0 0))', 4326)";
    private static final String BOW_TIE = "ST_GeomFromText('POLYGON((0 0, 1 1, 0 1, 1 0, 0 0))', 4326)";

    @TempDir
    Path folder;

    @Test
    void aJobIsPlannedCheckedRunAndRefusedFromJava() throws IOException {
        Job job = job("job", """
                source { FakeSource { row.num = ${rows}, schema.fields { id = int } } }
                sink { Assert { rules.row_rules = [{ rule_type = MAX_ROW, rule_value = 3 }] } }
                """);

        assertThatThrownBy(job::plan).isInstanceOf(JobException.class).hasMessageContainingAll("job.conf:1", "rows");
        assertThat(job.check().faults()).singleElement().asString().contains("job.conf:1", "${rows} is not set");
        assertThat(job.withVariable("rows", "3").check().isClean()).isTrue();
        assertThat(job.withVariable("rows", "3").plan())
                .map(CatalogTable::columnNames)
                .containsExactly(List.of("id"));
        assertThatThrownBy(job::status).isInstanceOf(JobException.class).hasMessageContaining("no job has run");
        assertThat(folder.resolve("job")).doesNotExist();

        assertThat(job.withVariable("rows", "3").runUntilCaughtUp()).isEqualTo(3);
        assertThatThrownBy(job.withVariable("rows", "4")::runUntilCaughtUp)
                .isInstanceOf(JobException.class)
                .hasMessageContaining("MAX_ROW is 3");
        assertThat(job.status().phase()).isEqualTo("failed");
        assertThat(job.status().errors()).singleElement().asString().contains("MAX_ROW is 3");
        assertThat(folder.resolve("job/flink.log")).content(UTF_8).contains("the command failed", "\tat rhumb.");
        assertThat(job.withVariable("rows", "2000000000").runUntil(() -> true)).isLessThan(2_000_000_000);
    }

    @Test
    void twoJobsRunAtOnceEachWithItsOwnMessagesAndLog() throws Exception {
        Map<String, List<Message>> heard =
                Map.of("north", new CopyOnWriteArrayList<>(), "south", new CopyOnWriteArrayList<>());
        // Neither stops before a task of each has spoken.
        BooleanSupplier bothHaveSpoken = () -> heard.values().stream()
                .allMatch(messages ->
                        messages.stream().anyMatch(message -> message.text().contains("dead letter")));
        List<Callable<Long>> runs = new ArrayList<>();
        for (String name : heard.keySet()) {
            Job job = job(name, """
                    env { job.mode = STREAMING, dead_letter.path = "%1$s", tag_filter.%2$s_wind = 1 }
                    source { FakeSource { schema.fields { %2$s = string }, rows = [{ fields = [%2$s] }] } }
                    transform { Sql { query = "SELECT CAST(%2$s AS INT) AS n FROM dual" } }
                    sink { Console {} }
                    """.formatted(folder.resolve("letters"), name))
                    .withListener(requireNonNull(heard.get(name))::add);
            runs.add(() -> job.runUntil(bothHaveSpoken));
        }

        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            for (Future<Long> run : threads.invokeAll(runs, 2, TimeUnit.MINUTES)) {
                assertThat(run.get()).isEqualTo(1);
            }
        } finally {
            threads.shutdownNow();
        }

        heard.forEach((name, messages) -> {
            String other = name.equals("north") ? "south" : "north";
            assertThat(messages)
                    .map(message -> message.level() + " " + message.text())
                    .noneMatch(text -> text.contains(other))
                    .satisfiesExactly(
                            planning -> assertThat(planning)
                                    .startsWith("WARNING")
                                    .contains("no use for \"tag_filter." + name + "_wind\""),
                            task -> assertThat(task).startsWith("WARNING").contains("CAST(" + name, "dead letter"),
                            end -> assertThat(end).startsWith("INFO 1 row set aside in this run"));
            List<String> log = linesOf(folder.resolve(name).resolve("flink.log"), UTF_8);
            assertThat(log).anyMatch(line -> line.contains("Job " + name));
            assertThat(log).noneMatch(line -> line.contains("Job " + other));
        });
    }

    @Test
    void anIndexIsCheckedFilledReplayedVerifiedRepairedAndRebuiltFromJava() throws IOException {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        SearchClient search = TestServers.openSearch();
        String index = search.newIndexName();
        mysql.execute(
                "CREATE TABLE parks (id INT PRIMARY KEY, outline POLYGON SRID 4326)",
                "INSERT INTO parks VALUES (1, %s), (2, %s), (3, NULL)".formatted(SQUARE, BOW_TIE));
        List<Message> heard = new CopyOnWriteArrayList<>();
        Job job = job("parks", """
                env { dead_letter.path = "%s", read_limit.rows_per_second = ${?rate} }
                source { Jdbc { %s, table_path = parks } }
                sink { OpenSearch { hosts = ["%s"], index = %s } }
                """.formatted(folder.resolve("letters"), Rhumb.connection(mysql), search.url(), index))
                .withListener(heard::add);

        CheckResult check = job.checkData();
        assertThat(List.of(check.rows(), check.refusedRows())).containsExactly(3L, 1L);
        assertThat(check.examples()).singleElement().asString().contains("id=2", "crosses itself");
        assertThat(check.isClean()).isFalse();
        assertThatThrownBy(job::verify).isInstanceOf(JobException.class).hasMessageContaining("does not exist");

        assertThat(job.runUntilCaughtUp()).isEqualTo(3);
        assertThat(heard)
                .as("what the sink hears from the server")
                .anyMatch(message -> message.text().contains("mapper_parsing_exception"));
        assertThat(job.status())
                .extracting(
                        JobStatus::phase, JobStatus::isLive, JobStatus::rows, JobStatus::deadLetters, JobStatus::lag)
                .containsExactly("finished", false, 3L, 1L, Optional.empty());

        assertThat(job.replay().remaining()).singleElement().asString().contains("outline");
        mysql.execute("UPDATE parks SET outline = " + SQUARE, "DELETE FROM parks WHERE id = 1");
        assertThat(job.replay())
                .extracting(ReplayResult::mended, ReplayResult::remaining)
                .containsExactly(1L, List.of());
        assertThat(search.documents(index)).containsOnlyKeys("1", "2", "3");

        VerifyResult verified = job.verify();
        assertThat(verified)
                .extracting(
                        VerifyResult::isClean,
                        VerifyResult::checked,
                        VerifyResult::missing,
                        VerifyResult::extra,
                        VerifyResult::different)
                .containsExactly(false, 2L, 0L, 1L, 1L);
        assertThat(verified.differences())
                .map(row -> row.kind() + " " + row.key().orElseThrow())
                .containsExactly("EXTRA 1", "DIFFERENT 3");
        assertThat(job.repair())
                .extracting(VerifyResult::isClean, VerifyResult::repaired)
                .containsExactly(true, 2L);
        assertThat(search.documents(index)).containsOnlyKeys("2", "3");

        mysql.execute("DELETE FROM parks WHERE id = 2");
        assertThatThrownBy(() -> job.rebuildUntilCaughtUp(RebuildOption.LEAVE_OTHERS, RebuildOption.DELETE_OLD))
                .hasMessageContaining("would delete");
        assertThat(job.rebuildUntil(() -> true)).isEqualTo(RebuildResult.STOPPED_BEFORE_SWAP);
        assertThat(search.documents(index)).containsOnlyKeys("2", "3");
        assertThat(job.rebuildUntilCaughtUp(RebuildOption.FROM_SCRATCH, RebuildOption.ALLOW_SHRINK))
                .isEqualTo(RebuildResult.SWAPPED);
        assertThat(heard).anyMatch(message -> message.text().startsWith("Discarding"));
        assertThat(search.documents(index)).containsOnlyKeys("3");

        mysql.execute(
                "INSERT INTO parks WITH RECURSIVE n(i) AS (SELECT 4 UNION ALL SELECT i + 1 FROM n WHERE i < 302) SELECT i, NULL FROM n");
        FutureTask<Long> slowRun = new FutureTask<>(job.withVariable("rate", "1")::runUntilCaughtUp);
        new Thread(slowRun).start();
        Await.await("the slow run is under way", () -> job.status().isLive());
        assertThat(job.rebuildUntilCaughtUp()).isEqualTo(RebuildResult.SWAPPED);
        assertThatThrownBy(slowRun::get).hasMessageContaining("a rebuild takes this job over");
        assertThat(search.count(index)).isEqualTo(300);
    }

    private Job job(String name, String text) throws IOException {
        return Job.of(Files.writeString(folder.resolve(name + ".conf"), text)).withState(folder.resolve(name));
    }
}

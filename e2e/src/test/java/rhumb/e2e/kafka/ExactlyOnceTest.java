package rhumb.e2e.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TransactionState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Forked;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.Await;
import rhumb.testing.KafkaClient;
import rhumb.testing.TestServers;

class ExactlyOnceTest {
    private final KafkaClient kafka = TestServers.kafka();

    @TempDir
    Path folder;

    @Test
    void eachRecordIsCommittedOnceThroughAKillAndStops() {
        String in = kafka.newTopic(3);
        String out = kafka.newTopic(2);
        List<String> records =
                IntStream.range(0, 2000).mapToObj(id -> "{\"id\":" + id + "}").toList();
        kafka.send(in, records.size() - 1, records::get);
        String slow = "checkpoint.interval = 200, read_limit.rows_per_second = 20, parallelism = 2";
        Rhumb job = Rhumb.job(folder, text(slow, in, out, ""));

        try (Forked forked = job.fork()) {
            forked.await("some records are committed", () -> !kafka.values(out).isEmpty());
            forked.await("more are not", () -> hasTransaction("rhumb-job-", TransactionState.ONGOING));
            forked.kill();
        }
        assertThat(kafka.values(out)).hasSizeLessThan(records.size() - 1);
        job.edit(text("parallelism = 1", in, out, "")).runUntilCaughtUp().assertDone();
        kafka.send(in, records.get(records.size() - 1));
        Result last = job.runUntilCaughtUp().assertDone();

        assertThat(last.err()).contains("Caught up: 1 row").doesNotContainIgnoringCase("warning");
        Await.await("the last commit shows", () -> kafka.values(out).contains(records.get(records.size() - 1)));
        assertThat(kafka.values(out).stream().sorted().toList())
                .isEqualTo(records.stream().sorted().toList());
    }

    @Test
    void aTransactionThatTimesOutBeforeItsCheckpointIsWrittenAgain() {
        String in = kafka.newTopic(1);
        String out = kafka.newTopic(1);
        Rhumb job = Rhumb.job(folder, text("checkpoint.interval = 3600000", in, out, timeout(500, out)));

        try (Running running = job.start()) {
            running.await("the first checkpoint is complete", () -> hasCheckpoint(job));
            kafka.send(in, "{\"id\":1}");
            running.await("the transaction has timed out", () -> hasTransaction(out, TransactionState.COMPLETE_ABORT));
            assertThat(running.stop().assertDone().err())
                    .contains("transaction.timeout.ms is 500", "without a last checkpoint");
        }
        job.edit(text("", in, out, "transaction_prefix = " + out))
                .runUntilCaughtUp()
                .assertDone();

        Await.eventually("the commit shows", () -> assertThat(kafka.values(out)).containsExactly("{\"id\":1}"));
    }

    private static String timeout(int millis, String prefix) {
        return "kafka.config { transaction.timeout.ms = %s }, transaction_prefix = %s".formatted(millis, prefix);
    }

    private String text(String env, String in, String out, String sinkOptions) {
        return """
                env { job.mode = STREAMING, %2$s }
                source {
                  Kafka {
                    %1$s, topic = %3$s, plugin_output = ids
                    schema { fields { id = int }, primaryKey { columnNames = [id] } }
                  }
                }
                sink {
                  Kafka { %1$s, topic = %4$s, plugin_input = ids, semantics = EXACTLY_ONCE, %5$s }
                }
                """.formatted(kafka.connection(), env, in, out, sinkOptions);
    }

    private boolean hasTransaction(String prefix, TransactionState state) throws Exception {
        return kafka.admin().listTransactions().all().get().stream()
                .anyMatch(transaction ->
                        transaction.transactionalId().startsWith(prefix) && transaction.state() == state);
    }

    private static boolean hasCheckpoint(Rhumb job) throws IOException {
        try (Stream<Path> files = Files.walk(job.state())) {
            return files.anyMatch(file -> file.endsWith("_metadata"));
        }
    }
}

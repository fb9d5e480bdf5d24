package rhumb.e2e.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.event.Row;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.servers.Loopback;
import rhumb.testing.Await;
import rhumb.testing.KafkaClient;
import rhumb.testing.TestServers;
import rhumb.testing.jobs.Collected;

class KafkaSourceTest {
    private static final String IDS = "schema { fields { id = int } }";

    private final KafkaClient kafka = TestServers.kafka();
    private final Collected collected = new Collected();

    @TempDir
    Path folder;

    @AfterEach
    void forgetRows() {
        collected.close();
    }

    @Test
    void eachTableOfABatchJobHasItsOwnTopicsFormatAndStart() throws Exception {
        String group = kafka.newTopicName();
        String grouped = topicOfIds(4);
        String earliest = topicOfIds(4);
        String latest = topicOfIds(4);
        String specific = topicOfIds(4);
        String timed = topicOfIds(4);
        kafka.admin()
                .alterConsumerGroupOffsets(
                        group,
                        Map.of(
                                new TopicPartition(grouped, 0), new OffsetAndMetadata(1),
                                new TopicPartition(earliest, 0), new OffsetAndMetadata(3)))
                .all()
                .get();
        String stem = kafka.newTopicName();
        kafka.send(
                kafka.createTopic(stem + "-1", 2), "{\"id\":1}", "{\"id\":2}", "{\"id\":true}", null, "", "{\"id\":3}");
        kafka.send(kafka.createTopic(stem + "-22", 1), "{\"id\":4}");
        kafka.send(kafka.createTopic(stem + "-333", 1), "{\"id\":5}");
        String text = kafka.newTopic(1);
        String empty = kafka.newTopic(2);
        kafka.send(text, "7|a,b");
        String whole = kafka.newTopic(1);
        kafka.send(whole, "{not, json");

        Result result = job("env { parallelism = 2 }", """
                consumer.group = %2$s, start_mode.timestamp = %8$s
                table_list = [
                  { topic = %3$s, %1$s }
                  { topic = %4$s, %1$s, start_mode = earliest }
                  { topic = %5$s, %1$s, start_mode = latest }
                  { topic = %6$s, %1$s, start_mode = specific_offsets, start_mode.offsets { %6$s-0 = 2 } }
                  { topic = %7$s, %1$s, start_mode = timestamp }
                  { topic = "%9$s-[0-9]{1,2}", pattern = true, format_error_handle_way = skip, schema { table = matched, fields { id = int } } }
                  { topic = "%10$s,%11$s", format = text, field_delimiter = "|", schema { fields { id = int, name = string } } }
                  { topic = %12$s }
                ]""".formatted(
                                IDS,
                                group,
                                grouped,
                                earliest,
                                latest,
                                specific,
                                timed,
                                kafka.records(timed).get(3).timestamp(),
                                stem,
                                text,
                                empty,
                                whole))
                .run();

        assertThat(result.assertDone().err())
                .contains(
                        "partition 0, offset 1 as json",
                        "skipped 2 bad records of topic \"" + stem + "-1\"",
                        "tombstones");
        assertThat(firstValues(grouped)).containsExactly(1, 2, 3);
        assertThat(firstValues(earliest)).containsExactly(0, 1, 2, 3);
        assertThat(firstValues(latest)).isEmpty();
        assertThat(firstValues(specific)).containsExactly(2, 3);
        assertThat(firstValues(timed)).containsExactly(3);
        assertThat(firstValues("matched")).containsExactlyInAnyOrder(1, 2, 3, 4);
        assertThat(collected.rows(text)).extracting(Row::values).containsExactly(List.of(7, "a,b"));
        assertThat(firstValues(whole)).containsExactly("{not, json");
        assertThat(committed(group))
                .containsEntry(grouped + "-0", 4L)
                .containsEntry(latest + "-0", 4L)
                .containsEntry(stem + "-1-1", 3L);
    }

    @Test
    void commitsThatCannotBeMadeAsAskedAreRefused() {
        String options = "topic = %s, %s, ".formatted(kafka.newTopic(1), IDS);
        job("", options + "commit_on_checkpoint = true").plan().assertRefused("no consumer.group to commit to");
        job(
                        "",
                        options
                                + "consumer.group = g, commit_on_checkpoint = false, kafka.config { enable.auto.commit = true }")
                .plan()
                .assertRefused("would commit offsets of records that no target has yet");
    }

    @Test
    void aBadRecordStopsABatchJobWhichResumesUpToItsFirstEndOnceToldToSkip() throws Exception {
        String topic = kafka.newTopic(1);
        kafka.send(topic, 1501, id -> "{\"id\":" + (id == 1499 ? "2147483648" : id) + "}");
        String env = "env { checkpoint.interval = 50, read_limit.rows_per_second = 1000 }";
        String options =
                "topic = %1$s, consumer.group = %1$s, commit_on_checkpoint = false, %2$s".formatted(topic, IDS);
        Rhumb job = job(env, options);

        job.run()
                .assertFailed(
                        "cannot read topic \"" + topic + "\", partition 0, offset 1499 as json",
                        "column \"id\": 2147483648 does not fit INT.");
        kafka.send(topic, "{\"id\":-1}");
        Result resumed = job.edit(text(env, options + ", format_error_handle_way = skip"))
                .run();

        assertThat(resumed.assertDone().err()).contains("Resuming", "skipped 1 bad record ");
        assertThat(collected.rows().stream().map(row -> row.get(0)).distinct())
                .hasSize(1500)
                .contains(1500)
                .doesNotContain(-1);
        assertThat(committed(topic)).isEmpty();
    }

    @Test
    void aStreamingJobCatchesUpOnEmptyTopicsAndTransactionMarkersAndMissesNoRecordLater() throws Exception {
        String empty = kafka.newTopic(2);
        String marked = kafka.newTopic(1);
        try (KafkaProducer<String, String> producer = kafka.producer(Map.of("transactional.id", marked))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(marked, "{\"id\":1}")).get();
            producer.commitTransaction();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(marked, "{\"id\":-1}")).get();
            producer.abortTransaction();
        }
        String env = "env { job.mode = STREAMING, parallelism = %s }";
        String options = "topic = [%1$s, %2$s], consumer.group = %1$s, %3$s".formatted(empty, marked, IDS);
        Rhumb job = job(env.formatted(2), options);
        job.runUntilCaughtUp().assertDone();
        assertThat(collected.rows()).extracting(row -> row.get(0)).containsExactly(1);

        kafka.admin()
                .createPartitions(Map.of(empty, NewPartitions.increaseTo(3)))
                .all()
                .get();
        Await.await("the partition is there", () -> partitionCount(empty) == 3);
        kafka.send(empty, 3, index -> "{\"id\":" + (2 + index) + "}");
        job.edit(text(env.formatted(1), options)).runUntilCaughtUp().assertDone();
        assertThat(collected.rows()).extracting(row -> row.get(0)).containsExactlyInAnyOrder(1, 2, 3, 4);
        assertThat(committed(empty)).containsEntry(marked + "-0", 4L).containsEntry(empty + "-2", 1L);

        kafka.send(marked, "{\"id\":5}", "{\"id\":6}");
        kafka.admin()
                .deleteRecords(Map.of(new TopicPartition(marked, 0), RecordsToDelete.beforeOffset(5)))
                .all()
                .get();
        job.runUntilCaughtUp().assertRefused("partition 0 has no offset 4", "auto.offset.reset = earliest");
        job("", "topic = %1$s, start_mode = specific_offsets, start_mode.offsets { %1$s-0 = 1 }".formatted(marked))
                .run()
                .assertRefused("partition 0 has no offset 1");
        job.edit(text(env.formatted(1), options + ", kafka.config { auto.offset.reset = earliest }"));
        assertThat(job.runUntilCaughtUp().assertDone().err())
                .contains("has no offset 4", "Going on from its earliest one");
        assertThat(collected.rows()).extracting(row -> row.get(0)).containsExactlyInAnyOrder(1, 2, 3, 4, 6);
    }

    @Test
    void aTopicThatAppearsLaterIsReadFromItsBeginningAndItsDeletionIsReported() throws Exception {
        String stem = kafka.newTopicName();
        Rhumb job = job("env { job.mode = STREAMING, checkpoint.interval = 50 }", """
                topic = "%s.*", pattern = true, start_mode = latest, partition-discovery.interval-millis = 100, %s
                kafka.config { default.api.timeout.ms = 2000 }""".formatted(stem, IDS));
        try (Running running = job.start()) {
            job.awaitCheckpoint(running);
            kafka.send(kafka.createTopic(stem, 2), "{\"id\":1}", "{\"id\":2}");
            running.await("both rows are read", () -> collected.rows().size() == 2);
            kafka.admin().deleteTopics(List.of(stem)).all().get();
            running.awaitEnd()
                    .assertFailed("matches /" + stem + ".*/ yet", "topic \"" + stem + "\": it has been deleted");
        }
    }

    @Test
    void savedOffsetsAreNotUsedInATopicThatWasMadeAnew() throws Exception {
        String topic = kafka.newTopic(1);
        Rhumb job = job("env { job.mode = STREAMING }", "topic = " + topic);
        job.runUntilCaughtUp().assertDone();

        kafka.admin().deleteTopics(List.of(topic)).all().get();
        Await.await(
                "the topic is gone",
                () -> !kafka.admin().listTopics().names().get().contains(topic));
        kafka.createTopic(topic, 1);

        job.runUntilCaughtUp().assertRefused("Kafka's id for topic " + topic + " was", "--from-scratch");
    }

    @Test
    void whatCannotWorkIsRefusedWhilePlanning() {
        String topic = kafka.newTopic(1);
        Map<String, String> refusals = Map.of(
                "topic = %sx", "has no such topic. Did you mean",
                "topic = \"%s.*\"", "add pattern = true",
                "topic = \"%s(\", pattern = true", "is not a regular expression",
                "topic = \"%s.+\", pattern = true", "no topic of Kafka at",
                "topic = %s, format = debezium_json", "needs a schema",
                "topic = %s, start_mode = timestamp", "needs the option \"start_mode.timestamp\"",
                "topic = %s, start_mode.timestamp = 5", "means nothing while start_mode is group_offsets",
                "topic = %1$s, start_mode = specific_offsets, start_mode.offsets { %1$s-1 = 0 }", "is no partition",
                "table_list = [{topic = %1$s}, {topic = \"%1$s.*\", pattern = true}]", "belongs to 2 tables",
                "topic = %s, kafka.config { max.poll.records = many }", "kafka.config is wrong");
        refusals.forEach(
                (options, message) -> job("", options.formatted(topic)).plan().assertRefused("job.conf:2", message));

        job("", "topic = %1$s, start_mode = specific_offsets, start_mode.offsets { %1$s-0 = 1 }".formatted(topic))
                .plan()
                .assertRefused("past its end at 0");

        String nobody = "127.0.0.1:" + Loopback.freePort();
        Rhumb.job(
                        folder,
                        "source { Kafka { bootstrap.servers = \"%s\", topic = a } }\nsink { Console {} }"
                                .formatted(nobody))
                .run()
                .assertRefused("cannot connect to Kafka at " + nobody + ": Connection refused");
    }

    private Rhumb job(String env, String options) {
        return Rhumb.job(folder, text(env, options));
    }

    private String text(String env, String options) {
        return "%s\nsource { Kafka { %s, %s } }\nsink { %s }"
                .formatted(env, kafka.connection(), options, collected.appendingSink());
    }

    /** Each record's timestamp is a second after that of the one before. */
    private String topicOfIds(int count) {
        String topic = kafka.newTopic(1);
        long first = System.currentTimeMillis() - 60_000;
        kafka.send(IntStream.range(0, count)
                .mapToObj(id -> new ProducerRecord<>(topic, 0, first + 1000L * id, null, "{\"id\":" + id + "}")));
        return topic;
    }

    private List<Object> firstValues(String table) {
        return collected.rows(table).stream().map(row -> row.get(0)).toList();
    }

    private int partitionCount(String topic) throws Exception {
        return kafka.admin()
                .describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .partitions()
                .size();
    }

    private Map<String, Long> committed(String group) throws Exception {
        return kafka.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().entrySet().stream()
                .collect(Collectors.toMap(
                        entry -> entry.getKey().toString(),
                        entry -> entry.getValue().offset()));
    }
}

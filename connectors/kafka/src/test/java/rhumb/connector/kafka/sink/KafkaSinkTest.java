package rhumb.connector.kafka.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.event.Row;
import rhumb.core.event.Truncation;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.WellKnownText;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.spi.Changes;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.testing.Await;
import rhumb.testing.KafkaClient;
import rhumb.testing.TestServers;
import rhumb.testing.sink.SinkDriver;
import rhumb.testing.sink.SinkJob;

@Tag("server")
class KafkaSinkTest {
    private static final CatalogTable CITIES = new CatalogTable(
            "test",
            TableId.of("cities"),
            List.of(
                    Column.of("id", BasicType.INT),
                    Column.of("country", BasicType.STRING),
                    Column.of("at", new GeometryType(GeometryKind.GEOMETRY)).withOption(Column.SRID, 4326L)),
            List.of(Key.primary(List.of("id"))),
            null);
    private static final Row[] INSERTS = {
        Row.insert(CITIES, 0, new Object[] {1, "pt", new Geometry(4326, WellKnownText.read("POINT(-8.9 38.5)"))}),
        Row.insert(CITIES, 0, city(2, "de"))
    };

    private final KafkaClient kafka = TestServers.kafka();

    @TempDir
    Path folder;

    @Test
    void rowsGoWhereTheOptionsSay() {
        String stem = kafka.newTopicName();
        insert(stem + "-${table_name}", Map.of());
        insert(stem + "-${country}", Map.of("semantics", "NON", "partition_key_fields", List.of("country", "id")));
        insert(stem + "-fixed", Map.of("partition", 2, "partition_key_fields", List.of()));
        insert(stem + "-text", Map.of("format", "text", "field_delimiter", "|"));

        assertThat(kafka.records(stem + "-cities"))
                .extracting(record -> record.key() + " " + record.value())
                .containsExactly(
                        "{\"id\":1} {\"id\":1,\"country\":\"pt\",\"at\":{\"type\":\"Point\",\"coordinates\":[-8.9,38.5]}}",
                        "{\"id\":2} {\"id\":2,\"country\":\"de\",\"at\":null}");
        assertThat(kafka.records(stem + "-de"))
                .extracting(ConsumerRecord::key)
                .containsExactly("{\"id\":2,\"country\":\"de\"}");
        assertThat(kafka.records(stem + "-fixed"))
                .extracting(record -> record.partition() + " " + record.key())
                .containsExactly("2 null", "2 null");
        assertThat(kafka.values(stem + "-text"))
                .containsExactly("1|pt|SRID=4326;0101000000cdcccccccccc21c00000000000404340", "2|de|");
    }

    @Test
    void theChangesOfMergedTablesShareATopicOnlyOnTheJobsWord() {
        CatalogTable.Alias merged = new CatalogTable.Alias(CITIES.id(), CITIES.id());
        CatalogTable[] shards = {
            CITIES.withAlias(merged),
            new CatalogTable("test", TableId.of("towns"), CITIES.columns(), CITIES.keys(), null).withAlias(merged)
        };
        SinkJob job = SinkJob.of(new KafkaSinkFactory(), folder);
        Map<String, Object> options = new HashMap<>(
                Map.of("bootstrap.servers", kafka.bootstrapServers(), "topic", "merged", "format", "debezium_json"));

        assertThatThrownBy(() -> job.plan(options, shards))
                .hasMessageContainingAll("would take the other's row", "disjoint_keys = true");
        options.put("disjoint_keys", true);
        assertThat(job.plan(options, shards).targets()).hasSize(1);
    }

    @Test
    void changesKeepTheirOrderForEachKeyAndAChangeOfKeyOrTopicIsADeleteAndAnInsert() {
        String topic = kafka.newTopic(4);
        String keyless = kafka.newTopic(4);
        change(topic, Map.of("format", "debezium_json"));
        change(keyless, Map.of("format", "debezium_json", "partition_key_fields", List.of()));
        change(topic + "-${country}", Map.of("format", "debezium_json"));

        assertThat(operationsByKey(topic))
                .isEqualTo(Map.of("{\"id\":1}", "c", "{\"id\":2}", "cud-", "{\"id\":3}", "cd-"));
        assertThat(operationsByKey(keyless)).isEqualTo(Map.of("null", "ccudcd"));
        assertThat(operationsByKey(topic + "-de")).isEqualTo(Map.of("{\"id\":2}", "cd-"));
        assertThat(operationsByKey(topic + "-at")).isEqualTo(Map.of("{\"id\":2}", "cd-", "{\"id\":3}", "cd-"));
    }

    @Test
    void noTombstoneIsWrittenWhereTheJobSaysSoOrOtherRowsMayShareTheKey() {
        String off = kafka.newTopic(1);
        String byCountry = kafka.newTopic(1);
        change(off, Map.of("format", "debezium_json", "tombstones_on_delete", false));
        change(byCountry, Map.of("format", "debezium_json", "partition_key_fields", List.of("country")));

        assertThat(kafka.values(off)).hasSize(6).doesNotContainNull();
        assertThat(kafka.values(byCountry)).hasSize(7).doesNotContainNull();
    }

    @Test
    void aTruncationSaysWhereEachPartitionStoodAndHasAKeyOnlyInACompactedTopic() throws Exception {
        String plain = kafka.newTopic(2);
        String compacted = kafka.newTopicName();
        kafka.admin()
                .createTopics(
                        List.of(new NewTopic(compacted, 2, (short) 1).configs(Map.of("cleanup.policy", "compact"))))
                .all()
                .get();
        for (String topic : List.of(plain, compacted)) {
            truncate(
                    topic,
                    Map.of(
                            "format",
                            "debezium_json",
                            "partition",
                            1,
                            "semantics",
                            topic.equals(plain) ? "EXACTLY_ONCE" : "NON"));
            Await.await("the records show", () -> kafka.records(topic).size() == 3);
            ConsumerRecord<String, String> truncation = kafka.records(topic).get(2);
            String id = kafka.admin()
                    .describeTopics(List.of(topic))
                    .allTopicNames()
                    .get()
                    .get(topic)
                    .topicId()
                    .toString();

            assertThat(truncation.key()).isEqualTo(topic.equals(plain) ? null : "{\"__truncated\":\"cities\"}");
            assertThat(new String(
                            truncation
                                    .headers()
                                    .lastHeader("rhumb.truncation.v1")
                                    .value(),
                            UTF_8))
                    .isEqualTo("{\"topicId\":\"" + id + "\",\"offsets\":[0,2],\"shared\":false}");
        }
        assertThatThrownBy(() -> truncate(plain, Map.of())).hasMessageContaining("It may be truncated");
        assertThatThrownBy(() -> truncate(plain + "${country}", Map.of("format", "debezium_json")))
                .hasMessageContaining("nothing tells which topics");
        assertThatThrownBy(() -> truncate(plain, Map.of("format", "debezium_json", "kafka.config.acks", 1)))
                .hasMessageContaining("only with acks = all");
    }

    private void truncate(String topic, Map<String, ?> more) {
        try (SinkDriver sink =
                job(Changes.INSERTS.with(Changes.Control.TRUNCATION)).start(options(topic, more), CITIES)) {
            sink.write(INSERTS).write(new Truncation(CITIES)).finish();
        }
    }

    @Test
    void aRecordThatIsTooLargeFailsTheJobWhetherTheClientOrTheBrokerSaysSo() throws Exception {
        String topic = kafka.newTopicName();
        kafka.admin()
                .createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(Map.of("max.message.bytes", "100"))))
                .all()
                .get();

        assertRefused(
                topic,
                config("max.request.size", 140),
                "cannot write cities, key id=1 to topic \"" + topic,
                "the limit is 140");
        assertRefused(topic, Map.of(), "cannot write to topic \"" + topic, "larger than");
    }

    @Test
    void whatCannotWorkIsRefusedBeforeAnyRow() {
        String topic = kafka.newTopic(1);

        assertThatThrownBy(() -> change(topic, Map.of()))
                .hasMessageContainingAll("cannot write cities to Kafka as json", "Use format = debezium_json");
        assertThatThrownBy(() -> change(topic, Map.of("format", "text")))
                .hasMessageContaining("would look like inserts");
        assertRefused(topic + "/", Map.of(), "cannot name a topic");
        assertRefused(topic + "-${contry}", Map.of(), "no column of cities. Did you mean \"country\"?");
        assertRefused(topic + "-${country}", Map.of("data_save_mode", "DROP_DATA"), "topics that only the rows name");
        assertRefused(topic, Map.of("partition", 1), "whose last is 0");
        assertRefused(topic, config("acks", 0), "may lose records");
        assertRefused(topic, config("transactional.id", "a"), "cannot set transactional.id");
        assertRefused(
                topic, Map.of("semantics", "EXACTLY_ONCE", "kafka.config.acks", 1), "needs an idempotent producer");
        assertRefused(topic, transactions(topic, 900_001), "allows 900000");
        assertThat(kafka.values(topic)).isEmpty();
    }

    @Test
    void aTransactionThatTimesOutAfterItsCheckpointFailsTheJobUntilTheLossIsAccepted() {
        String topic = kafka.newTopic(1);
        SinkJob job = job(Changes.INSERTS);
        List<String> warnings = new ArrayList<>();
        try (SinkDriver sink = job.start(options(topic, transactions(topic, 3000)), CITIES);
                UserLog.Scope unused = UserLog.sendTo(new Messages(warnings))) {
            sink.write(INSERTS[0]).snapshot();
            Await.await(
                    "the transaction has timed out",
                    () -> kafka.admin().listTransactions().all().get().stream()
                            .anyMatch(each -> each.transactionalId().startsWith(topic)
                                    && each.state() == TransactionState.COMPLETE_ABORT));

            assertThatThrownBy(sink::commit)
                    .isInstanceOf(JobException.class)
                    .hasMessageContainingAll(
                            "has aborted it, so the records of one checkpoint are missing", "transaction.timeout.ms");
            assertThatThrownBy(sink::crash).isInstanceOf(JobException.class).hasMessageContaining("has aborted it");

            sink.resumeAs(job.plan(options(topic, transactions("other-" + topic, 60_000)), CITIES))
                    .write(INSERTS[1])
                    .checkpoint();
        }
        assertThat(warnings).singleElement().asString().contains("Going on without them");
        Await.eventually(
                "the commit shows",
                () -> assertThat(kafka.records(topic))
                        .extracting(ConsumerRecord::key)
                        .containsExactly("{\"id\":2}"));
    }

    private record Messages(List<String> warnings) implements UserLog.Listener {
        @Override
        public void warn(String message) {
            warnings.add(message);
        }

        @Override
        public void info(String message) {}
    }

    private void assertRefused(String topic, Map<String, ?> more, String... parts) {
        assertThatThrownBy(() -> insert(topic, more))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll(parts);
    }

    private void insert(String topic, Map<String, ?> more) {
        try (SinkDriver sink = job(Changes.INSERTS).start(options(topic, more), CITIES)) {
            sink.write(INSERTS).finish();
        }
    }

    private void change(String topic, Map<String, ?> more) {
        int[] key = {0};
        try (SinkDriver sink = job(Changes.CHANGELOG).start(options(topic, more), CITIES)) {
            sink.write(INSERTS)
                    .write(
                            Row.update(CITIES, 0, city(2, "de"), city(2, "at"), key),
                            Row.update(CITIES, 0, city(2, "at"), city(3, "at"), key),
                            Row.delete(CITIES, 0, city(3, "at")))
                    .checkpoint();
        }
    }

    private SinkJob job(Changes changes) {
        return SinkJob.of(new KafkaSinkFactory(), folder).sending(changes);
    }

    private Map<String, ?> options(String topic, Map<String, ?> more) {
        Map<String, Object> options = new HashMap<>(more);
        options.putAll(Map.of("bootstrap.servers", kafka.bootstrapServers(), "topic", topic));
        return options;
    }

    private static Map<String, ?> config(String name, Object value) {
        return Map.of("kafka.config", Map.of(name, value));
    }

    private static Map<String, ?> transactions(String prefix, int timeout) {
        return Map.of(
                "semantics",
                "EXACTLY_ONCE",
                "transaction_prefix",
                prefix,
                "kafka.config.transaction.timeout.ms",
                timeout);
    }

    private static Object[] city(int id, String country) {
        return new Object[] {id, country, null};
    }

    private Map<String, String> operationsByKey(String topic) {
        return kafka.records(topic).stream()
                .collect(Collectors.toMap(
                        record -> String.valueOf(record.key()),
                        record -> record.value() == null ? "-" : record.value().replaceAll(".*\"op\":\"(.)\".*", "$1"),
                        String::concat));
    }
}

package rhumb.connector.kafka.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;
import rhumb.connector.kafka.client.Brokers;
import rhumb.connector.kafka.format.TruncationHeader;
import rhumb.core.table.CatalogTable;
import rhumb.spi.StepFolder;
import rhumb.spi.error.JobException;

/** The topics of one writer, by Kafka's ids. A producer goes on writing to whichever topic has the name. */
final class WrittenTopics implements AutoCloseable {
    /** A broker may hear of a new topic a little after the others. */
    private static final long NEWS_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final TopicMappings mappings;
    private final StepFolder folder;
    private final Brokers brokers;
    private final Map<String, String> ids = new HashMap<>();
    private final Map<String, Long> limits = new HashMap<>();

    WrittenTopics(TopicMappings mappings, StepFolder folder) {
        this.mappings = mappings;
        this.folder = folder;
        mappings.byTable().values().stream()
                .map(TopicMapping::topic)
                .distinct()
                .forEach(topic -> folder.identityOf(Topic.describe(topic)).ifPresent(id -> ids.put(topic, id)));
        brokers = Brokers.open(mappings.cluster());
    }

    /** Before the first record to a topic. One that was not planned is checked, and made where it is new to the job. */
    void admit(String topic, @Nullable Integer partition) {
        if (ids.containsKey(topic)) {
            return;
        }
        Optional<String> filled = folder.identityOf(Topic.describe(topic));
        filled.ifPresent(id -> requireSame(topic, id));
        Topic.prepareFor(topic, partition, mappings, brokers);
        String id = filled.or(() -> idOf(topic)).orElseThrow(() -> lost(topic, "has been deleted"));
        if (filled.isEmpty()) {
            folder.noteIdentity(Topic.describe(topic), id);
        }
        ids.put(topic, id);
    }

    /** The record of a truncation that comes after all that the table's topic holds now. */
    ProducerRecord<byte[], byte[]> truncationOf(CatalogTable table) {
        TopicMapping mapping = mappings.of(table);
        String topic = mapping.topic();
        admit(topic, mapping.partition());
        boolean shared = mappings.byTable().entrySet().stream()
                .anyMatch(other -> other.getValue().topic().equals(topic)
                        && !other.getKey().equals(table.id()));
        TruncationHeader header = new TruncationHeader(
                requireNonNull(ids.get(topic)), new Topic(topic, List.of(), 0, () -> brokers).ends(), shared);
        // Debezium's has no key, but a compacted topic takes no record without one.
        boolean mayCompact = brokers.setting(
                        new ConfigResource(ConfigResource.Type.TOPIC, topic),
                        TopicConfig.CLEANUP_POLICY_CONFIG,
                        "read the settings of " + Topic.describe(topic))
                .map(policy -> policy.contains(TopicConfig.CLEANUP_POLICY_COMPACT))
                .orElse(true);
        return new ProducerRecord<>(
                topic,
                requireNonNullElse(mapping.partition(), 0),
                mayCompact ? mappings.encoding().truncationKey(table) : null,
                mappings.encoding().truncation(table, mapping.keyOnly()),
                List.of(header.toHeader()));
    }

    /** The largest record that the topic takes. The broker's own refusal comes too late to say which row it was for. */
    long limitOf(String topic) {
        return limits.computeIfAbsent(
                topic,
                unseen -> brokers.limit(
                        new ConfigResource(ConfigResource.Type.TOPIC, topic),
                        TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                        "read the settings of " + Topic.describe(topic)));
    }

    /** Throws where a topic is not the one that the job has been filling. */
    void check() {
        Map<String, String> now = brokers.topicIds(ids.keySet());
        ids.forEach((topic, id) -> {
            if (!id.equals(now.get(topic))) {
                requireSame(topic, id);
            }
        });
    }

    private void requireSame(String topic, String id) {
        if (!idOf(topic).orElseThrow(() -> lost(topic, "has been deleted")).equals(id)) {
            throw lost(topic, "has been deleted and made again");
        }
    }

    private Optional<String> idOf(String topic) {
        return brokers.topicId(topic).or(() -> {
            LockSupport.parkNanos(NEWS_NANOS);
            return brokers.topicId(topic);
        });
    }

    private static JobException lost(String topic, String how) {
        return new JobException("cannot write to " + Topic.describe(topic) + ": it " + how
                + ", and lacks the records that the job has written.\n  Run with --from-scratch to fill it again.");
    }

    @Override
    public void close() {
        brokers.close();
    }
}

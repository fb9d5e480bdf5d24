package rhumb.connector.kafka.source;

import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import rhumb.connector.kafka.client.Brokers;
import rhumb.connector.kafka.client.ClientSettings;
import rhumb.connector.kafka.source.SourceOptions.StartMode;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;

/** All that one source reads, and where in it a first start begins. */
record Subscription(
        ClientSettings cluster,
        List<TopicTable> tables,
        @Nullable String group) implements Serializable {
    static final String OFFSET_RESET = "auto.offset.reset";
    static final List<String> OFFSET_RESETS = List.of("none", "earliest", "latest");

    private static final String ISOLATION = "isolation.level";

    /** The one table that reads the topic. */
    TopicTable tableOf(String topic) {
        List<TopicTable> readers =
                tables.stream().filter(table -> table.reads(topic)).toList();
        if (readers.size() != 1) {
            throw new JobException("topic \"" + topic + "\" belongs to " + readers.size()
                    + " tables of this source, and must belong to one.\n  To read a topic twice, use two sources.");
        }
        return readers.get(0);
    }

    /** What to do where an offset is missing: one of {@link #OFFSET_RESETS}. */
    String offsetReset() {
        return cluster.find(OFFSET_RESET).orElse("none").toLowerCase(Locale.ROOT);
    }

    Properties consumerProperties() {
        Properties properties = cluster.properties(Map.of(
                ISOLATION,
                "read_committed",
                "allow.auto.create.topics",
                "false",
                "max.poll.records",
                "2000",
                "receive.buffer.bytes",
                "-1"));
        // Rhumb assigns partitions and commits offsets itself, so the consumer belongs to no group.
        properties.remove("group.id");
        properties.setProperty("enable.auto.commit", "false");
        // The fetcher follows the user's choice itself, so that it can say what was passed over.
        properties.setProperty(OFFSET_RESET, "none");
        properties.setProperty("key.deserializer", ByteArrayDeserializer.class.getName());
        properties.setProperty("value.deserializer", ByteArrayDeserializer.class.getName());
        return properties;
    }

    /** The partitions that there are now. A named topic must exist. */
    Set<TopicPartition> partitions(Brokers brokers) {
        Set<String> topics = new TreeSet<>();
        tables.forEach(table -> topics.addAll(table.topics()));
        if (tables.stream().anyMatch(table -> table.pattern() != null)) {
            brokers.topics().stream()
                    .filter(topic -> tables.stream().anyMatch(table -> table.reads(topic)))
                    .forEach(topics::add);
        }
        Set<TopicPartition> partitions = new HashSet<>();
        for (String topic : topics) {
            boolean named = tableOf(topic).pattern() == null;
            if (!partitions.addAll(brokers.partitions(topic)) && named) {
                throw new JobException("cannot read topic \"" + topic + "\": " + cluster + " has no such topic."
                        + Spelling.didYouMean(topic, brokers.topics()) + "\n  Create it, or correct its name.");
            }
        }
        return partitions;
    }

    Map<TopicPartition, Long> beginnings(Brokers brokers, Collection<TopicPartition> partitions) {
        return brokers.offsets(partitions, OffsetSpec.earliest(), isolation());
    }

    /** Under read_committed a partition ends where its oldest open transaction starts. */
    Map<TopicPartition, Long> ends(Brokers brokers, Collection<TopicPartition> partitions) {
        return brokers.offsets(partitions, OffsetSpec.latest(), isolation());
    }

    /** Where start_mode puts each partition. */
    Map<TopicPartition, Long> starts(Brokers brokers, Collection<TopicPartition> partitions) {
        Map<TopicPartition, Long> starts = new HashMap<>();
        for (TopicTable table : tables) {
            List<TopicPartition> own = partitions.stream()
                    .filter(partition -> table.reads(partition.topic()))
                    .toList();
            StartMode mode = table.start().mode();
            boolean orElseAtEnd = mode == StartMode.LATEST
                    || mode == StartMode.TIMESTAMP
                    || (mode == StartMode.GROUP_OFFSETS && offsetReset().equals("latest"));
            // The ends come first, so that a record that arrives between the two questions is not passed over.
            Map<TopicPartition, Long> fallbacks = orElseAtEnd ? ends(brokers, own) : beginnings(brokers, own);
            Map<String, Long> named = named(table.start(), brokers, own);
            fallbacks.forEach(
                    (partition, offset) -> starts.put(partition, named.getOrDefault(partition.toString(), offset)));
        }
        return starts;
    }

    /** Whether a first start may be told an offset that the partition does not have. */
    boolean startsAtGivenOffsets() {
        return startsAtGroupOffsets() || startsAt(StartMode.SPECIFIC_OFFSETS);
    }

    boolean startsAtGroupOffsets() {
        return group != null && startsAt(StartMode.GROUP_OFFSETS);
    }

    private boolean startsAt(StartMode mode) {
        return tables.stream().anyMatch(table -> table.start().mode() == mode);
    }

    void requireOffsets(Brokers brokers, Map<TopicPartition, Long> offsets) {
        Map<TopicPartition, Long> beginnings = beginnings(brokers, offsets.keySet());
        Map<TopicPartition, Long> ends =
                brokers.offsets(offsets.keySet(), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
        offsets.forEach((partition, offset) -> {
            if (offset < beginnings.getOrDefault(partition, offset) || offset > ends.getOrDefault(partition, offset)) {
                throw cannotRead(partition, offset);
            }
        });
    }

    static JobException cannotRead(TopicPartition partition, long offset) {
        return new JobException("cannot read " + missing(partition, offset)
                + "\n  Records were deleted before they were read, or the topic was made anew."
                + "\n  To go on with what is left, set kafka.config { " + OFFSET_RESET + " = earliest }.");
    }

    static String missing(TopicPartition partition, long offset) {
        return "topic \"" + partition.topic() + "\": partition " + partition.partition() + " has no offset " + offset
                + ", where this job stands.";
    }

    /** The offsets that the job file, the timestamp or the group gives, by the partition's name. */
    private Map<String, Long> named(TopicTable.Start start, Brokers brokers, List<TopicPartition> partitions) {
        Map<String, Long> named = new HashMap<>(start.offsets());
        if (start.mode() == StartMode.TIMESTAMP) {
            brokers.offsets(partitions, OffsetSpec.forTimestamp(start.timestamp()), isolation())
                    .forEach((partition, offset) -> named.put(partition.toString(), offset));
        } else if (start.mode() == StartMode.GROUP_OFFSETS && group != null) {
            brokers.ask(
                            "read the offsets of group \"" + group + "\"",
                            admin -> admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                    .forEach(
                            (partition, found) -> named.put(partition.toString(), found == null ? -1 : found.offset()));
        }
        named.values().removeIf(offset -> offset < 0);
        return named;
    }

    private IsolationLevel isolation() {
        return cluster.find(ISOLATION).orElse("").equals("read_uncommitted")
                ? IsolationLevel.READ_UNCOMMITTED
                : IsolationLevel.READ_COMMITTED;
    }
}

package rhumb.connector.kafka.source;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import rhumb.connector.kafka.client.KafkaErrors;
import rhumb.spi.Backlog;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.source.OnTruncate;

/**
 * Polls one subtask's partitions. It stands in for the fetcher of Flink's connector, which hides the consumer's
 * position, so that a topic ending in a transaction marker never seems caught up, and which waits in silence while
 * the brokers are down.
 */
final class PartitionFetcher implements SplitReader<Fetched, KafkaPartitionSplit> {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Subscription subscription;
    private final Backlog backlog;
    /** None unless truncations are applied. */
    private final @Nullable TruncationAligner truncations;

    private final Map<TopicPartition, Cursor> cursors = new LinkedHashMap<>();
    private final List<KafkaPartitionSplit> arrived = new ArrayList<>();
    private final KafkaConsumer<byte[], byte[]> client;
    private volatile boolean woken;
    private long lastAnswerNanos = System.nanoTime();

    private static final class Cursor {
        final String splitId;
        final long stop;
        final long endAtStart;
        long handedOver = -1;
        boolean caughtUp;

        /** No record that is still to be fetched came before this time. */
        long readUpTo = Backlog.NO_TIME;

        /** When the first of the records just fetched came. */
        long oldestFetched = Long.MAX_VALUE;

        Cursor(KafkaPartitionSplit split, long endAtStart) {
            this.splitId = split.splitId();
            this.stop = split.getStoppingOffset().orElse(Long.MAX_VALUE);
            this.endAtStart = endAtStart;
        }

        List<ConsumerRecord<byte[], byte[]>> beforeStop(List<ConsumerRecord<byte[], byte[]>> records) {
            return stop == Long.MAX_VALUE
                    ? records
                    : records.stream().filter(record -> record.offset() < stop).toList();
        }

        /** A timestamp is the producer's word, so it is kept between the last look at the end and the present. */
        void time(List<ConsumerRecord<byte[], byte[]>> records, boolean atEnd) {
            long now = System.currentTimeMillis();
            if (!records.isEmpty()) {
                oldestFetched = arrivalOf(records.get(0), now);
                readUpTo = arrivalOf(records.get(records.size() - 1), now);
            }
            if (atEnd) {
                readUpTo = now;
            }
        }

        private long arrivalOf(ConsumerRecord<byte[], byte[]> record, long now) {
            return record.timestamp() < 0 ? now : Math.max(readUpTo, Math.min(now, record.timestamp()));
        }
    }

    PartitionFetcher(TopicSource source, Backlog backlog) {
        this.backlog = backlog;
        this.subscription = source.subscription();
        try {
            client = new KafkaConsumer<>(subscription.consumerProperties());
        } catch (KafkaException e) {
            throw KafkaErrors.explain(e, "connect", subscription.cluster());
        }
        truncations = source.onTruncate() == OnTruncate.APPLY ? new TruncationAligner(source, client) : null;
    }

    @Override
    public void handleSplitsChanges(SplitsChange<KafkaPartitionSplit> change) {
        arrived.addAll(change.splits());
    }

    /** Gives nothing empty unless woken: that would fill Flink's queue while the task is blocked, and end the polling. */
    @Override
    public RecordsWithSplitIds<Fetched> fetch() {
        Map<String, Collection<Fetched>> fetched = new LinkedHashMap<>();
        Set<String> finished = new HashSet<>();
        long oldest;
        do {
            fetchOnce(fetched, finished);
            oldest = report();
        } while (fetched.isEmpty() && !cursors.isEmpty() && !woken);
        woken = false;
        boolean hasRecords = oldest != Long.MAX_VALUE;
        return new RecordsBySplits<>(fetched, finished) {
            @Override
            public void recycle() {
                if (hasRecords) {
                    backlog.emitted();
                }
            }
        };
    }

    private void fetchOnce(Map<String, Collection<Fetched>> fetched, Set<String> finished) {
        try {

            if (!arrived.isEmpty()) {
                assignArrived();
            }
            if (!cursors.isEmpty()) {
                handOver(poll(), fetched);
                dropFinished(finished);
            }
        } catch (WakeupException expected) {
            // Flink has splits to add, or is closing. Nothing has been taken from the consumer.
        } catch (OffsetOutOfRangeException e) {
            e.offsetOutOfRangePartitions().forEach(this::passOverMissingRecords);
        } catch (KafkaException e) {
            throw explain(e);
        }
    }

    private void handOver(ConsumerRecords<byte[], byte[]> records, Map<String, Collection<Fetched>> fetched) {
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> polled = new LinkedHashMap<>();
        cursors.forEach((partition, cursor) -> polled.put(partition, cursor.beforeStop(records.records(partition))));
        List<TopicPartition> truncated = truncations == null ? List.of() : truncations.align(polled);
        // Last, so that no checkpoint has a truncation and lacks the moves of the other partitions.
        truncated.forEach(partition -> polled.put(partition, polled.remove(partition)));
        // Until all are there, a truncation may still move a partition back.
        boolean mayCatchUp = truncations == null
                || cursors.entrySet().stream().allMatch(each -> position(each.getKey()) >= each.getValue().endAtStart);
        polled.forEach((partition, own) -> {
            Cursor cursor = requireNonNull(cursors.get(partition));
            List<Fetched> run = new ArrayList<>(own.size() + 1);
            int aligned = truncated.contains(partition) ? own.size() - 1 : -1;
            own.forEach(record -> run.add(new Fetched.Message(record, run.size() == aligned)));
            advance(partition, cursor, own, mayCatchUp).ifPresent(position -> {
                run.add(position);
                fetched.put(cursor.splitId, run);
            });
        });
    }

    /** Tells the backlog of a poll, and gives the time of its oldest record, or the greatest long. */
    private long report() {
        long oldest = Long.MAX_VALUE;
        long readUpTo = System.currentTimeMillis();
        for (Cursor cursor : cursors.values()) {
            oldest = Math.min(oldest, cursor.oldestFetched);
            cursor.oldestFetched = Long.MAX_VALUE;
            readUpTo = Math.min(readUpTo, cursor.readUpTo);
        }
        if (oldest != Long.MAX_VALUE) {
            backlog.fetched(oldest);
        }
        if (readUpTo != Backlog.NO_TIME && arrived.isEmpty()) {
            backlog.readUpTo(readUpTo);
        }
        return oldest;
    }

    private void assignArrived() {
        Set<TopicPartition> all = new HashSet<>(cursors.keySet());
        arrived.forEach(split -> all.add(split.getTopicPartition()));
        client.assign(all);
        Map<TopicPartition, Long> ends = client.endOffsets(all);
        Map<TopicPartition, Long> beginnings = client.beginningOffsets(all);
        for (KafkaPartitionSplit split : arrived) {
            TopicPartition partition = split.getTopicPartition();
            long start = split.getStartingOffset();
            client.seek(partition, start < 0 ? requireNonNull(beginnings.get(partition)) : start);
            cursors.put(partition, new Cursor(split, requireNonNull(ends.get(partition))));
        }
        arrived.clear();
        lastAnswerNanos = System.nanoTime();
    }

    private ConsumerRecords<byte[], byte[]> poll() {
        ConsumerRecords<byte[], byte[]> records = client.poll(POLL);
        long now = System.nanoTime();
        if (!records.isEmpty()) {
            lastAnswerNanos = now;
        } else if (now - lastAnswerNanos > subscription.cluster().patience().toNanos() / 4) {
            // A poll cannot tell a quiet topic from a broker that is down. A question can.
            requireNonNull(client.endOffsets(cursors.keySet()));
            lastAnswerNanos = System.nanoTime();
        }
        return records;
    }

    /** Nothing where the partition has no news. */
    private Optional<Fetched.Position> advance(
            TopicPartition partition, Cursor cursor, List<ConsumerRecord<byte[], byte[]>> records, boolean mayCatchUp) {
        long position = Math.min(position(partition), cursor.stop);
        cursor.time(
                records,
                position >= cursor.endAtStart && client.currentLag(partition).orElse(0) <= 0);
        boolean catchesUp = mayCatchUp && !cursor.caughtUp && position >= cursor.endAtStart;
        if (position == cursor.handedOver && records.isEmpty() && !catchesUp) {
            return Optional.empty();
        }
        cursor.caughtUp |= catchesUp;
        cursor.handedOver = position;
        return Optional.of(new Fetched.Position(position, catchesUp));
    }

    private long position(TopicPartition partition) {
        return despiteWakeUps(() -> client.position(partition));
    }

    /** Records have been polled by now, so a wake-up must not end this fetch. */
    static <T> T despiteWakeUps(Supplier<T> question) {
        while (true) {
            try {
                return question.get();
            } catch (WakeupException expected) {
                // The fetch is about to return anyway.
            }
        }
    }

    private void dropFinished(Set<String> finished) {
        if (truncations != null && !cursors.values().stream().allMatch(cursor -> cursor.handedOver == cursor.stop)) {
            return;
        }
        if (cursors.values().removeIf(cursor -> cursor.handedOver == cursor.stop && finished.add(cursor.splitId))) {
            client.assign(List.copyOf(cursors.keySet()));
        }
    }

    private void passOverMissingRecords(TopicPartition partition, long offset) {

        switch (subscription.offsetReset()) {
            case "earliest" -> client.seekToBeginning(List.of(partition));
            case "latest" -> client.seekToEnd(List.of(partition));
            default -> throw Subscription.cannotRead(partition, offset);
        }
        UserLog.warn(
                Subscription.missing(partition, offset) + " Going on from its " + subscription.offsetReset() + " one.");
    }

    private RuntimeException explain(KafkaException fault) {
        Set<String> topics = new TreeSet<>();
        cursors.keySet().forEach(partition -> topics.add(partition.topic()));
        arrived.forEach(split -> topics.add(split.getTopic()));
        if (fault instanceof RetriableException) {
            requireTopics(topics);
        }
        return KafkaErrors.explain(
                fault, "read topic \"" + String.join("\", \"", topics) + "\"", subscription.cluster());
    }

    /** To a consumer, a deleted topic looks like an outage. */
    private void requireTopics(Set<String> topics) {
        try {
            for (String topic : topics) {
                if (client.partitionsFor(topic, Duration.ofSeconds(1)).isEmpty()) {
                    throw new JobException("cannot read topic \"" + topic + "\": it has been deleted."
                            + "\n  Run with --from-scratch, once the job names only topics that exist.");
                }
            }
        } catch (KafkaException expected) {
            // Then it is an outage.
        }
    }

    @Override
    public void wakeUp() {
        woken = true;
        client.wakeup();
    }

    @Override
    public void close() {
        client.close(CloseOptions.timeout(Duration.ZERO));
    }
}

package rhumb.connector.kafka.source;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import rhumb.connector.kafka.client.Brokers;
import rhumb.connector.kafka.client.ClientSettings;
import rhumb.connector.kafka.client.KafkaErrors;
import rhumb.spi.error.UserLog;

/** Commits each completed checkpoint's offsets to a group. The job's own state does not need them, so a failure only warns. */
final class GroupOffsets implements AutoCloseable {

    private final String group;
    private final Brokers brokers;
    private final NavigableMap<Long, Map<TopicPartition, OffsetAndMetadata>> byCheckpoint = new TreeMap<>();
    private final AtomicReference<Map<TopicPartition, OffsetAndMetadata>> newest = new AtomicReference<>(Map.of());
    private CompletableFuture<?> commits = CompletableFuture.completedFuture(true);

    GroupOffsets(ClientSettings cluster, String group) {

        this.group = group;
        this.brokers = Brokers.open(cluster);
    }

    void remember(long checkpointId, Map<TopicPartition, Long> offsets) {
        Map<TopicPartition, OffsetAndMetadata> known = new HashMap<>();
        offsets.forEach((partition, offset) -> {
            if (offset >= 0) {
                known.put(partition, new OffsetAndMetadata(offset));
            }
        });
        byCheckpoint.put(checkpointId, known);
    }

    /** One commit is under way at a time, so that an older one cannot overtake a newer one. */
    void commit(long checkpointId) {
        Map<TopicPartition, OffsetAndMetadata> offsets = byCheckpoint.get(checkpointId);
        byCheckpoint.headMap(checkpointId, true).clear();
        if (offsets != null && !offsets.isEmpty() && newest.getAndSet(offsets).isEmpty()) {
            commits = commits.thenCompose(unused -> brokers.admin()
                            .alterConsumerGroupOffsets(group, newest.getAndSet(Map.of()))
                            .all()
                            .toCompletionStage())
                    .exceptionally(fault -> {
                        String goal = "commit offsets to group \"" + group + "\"";
                        UserLog.warn(String.valueOf(KafkaErrors.explain(fault, goal, brokers.settings())
                                .getMessage()));
                        return null;
                    });
        }
    }

    @Override
    public void close() {
        try (brokers) {
            commits.copy()
                    .completeOnTimeout(null, brokers.settings().patience().toMillis() / 2, TimeUnit.MILLISECONDS)
                    .join();
        }
    }
}

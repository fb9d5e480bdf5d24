package rhumb.connector.kafka.source;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import rhumb.connector.kafka.format.Format;
import rhumb.connector.kafka.format.TruncationHeader;
import rhumb.spi.error.OutageException;

/**
 * Puts a truncation in order with its topic's other partitions, by moving each to where it stood then. One that is
 * behind skips rows that are gone. One that is ahead is read again, since the truncation removes what it has given. So
 * nothing waits, and the offsets are all the state that it needs.
 */
record TruncationAligner(TopicSource source, Consumer<byte[], byte[]> client) {
    /**
     * Cuts what was polled of each topic off after its first truncation.
     *
     * @return the partitions whose records now end in one
     */
    List<TopicPartition> align(Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> polled) {
        return List.copyOf(polled.keySet()).stream()
                .filter(partition -> align(partition, polled))
                .toList();
    }

    private boolean align(TopicPartition partition, Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> polled) {
        if (source.subscription().tableOf(partition.topic()).encoding().format() != Format.DEBEZIUM_JSON) {
            return false;
        }
        List<ConsumerRecord<byte[], byte[]>> records = polled.getOrDefault(partition, List.of());
        for (int i = 0; i < records.size(); i++) {
            Optional<TruncationHeader> header = TruncationHeader.in(
                            records.get(i).headers())
                    .filter(found -> !found.shared()
                            && found.topicId().equals(source.topicIds().get(partition.topic())));
            if (header.isPresent()) {
                List<TopicPartition> all = polled.keySet().stream()
                        .filter(other -> other.topic().equals(partition.topic()))
                        .toList();
                seek(all, header.get());
                all.forEach(other -> polled.put(other, List.of()));
                polled.put(partition, records.subList(0, i + 1));
                client.seek(partition, records.get(i).offset() + 1);
                return true;
            }
        }
        return false;
    }

    private void seek(List<TopicPartition> partitions, TruncationHeader header) {
        if (partitions.size() < header.offsets().size()) {
            throw new OutageException("topic \"" + partitions.get(0).topic()
                    + "\" was truncated, and has partitions that the job has not found yet.");
        }
        PartitionFetcher.despiteWakeUps(() -> client.beginningOffsets(partitions))
                .forEach((partition, beginning) ->
                        client.seek(partition, Math.max(beginning, header.offsetIn(partition.partition()))));
    }
}

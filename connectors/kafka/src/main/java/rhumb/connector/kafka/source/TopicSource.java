package rhumb.connector.kafka.source;

import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumStateSerializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.spi.JobMode;
import rhumb.spi.source.OnTruncate;

/**
 * The Flink source. Its splits, their assignment and its saved state are those of Flink's Kafka connector.
 *
 * @param commitGroup the group that completed checkpoints commit to, if any
 * @param positions whether each row gets its record's place
 * @param topicIds Kafka's, by name
 */
record TopicSource(
        Subscription subscription,
        JobMode mode,
        long discoveryMillis,
        @Nullable String commitGroup,
        boolean positions,
        OnTruncate onTruncate,
        Map<String, String> topicIds)
        implements Source<Event, KafkaPartitionSplit, KafkaSourceEnumState> {
    @Override
    public Boundedness getBoundedness() {
        return mode == JobMode.BATCH ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<Event, KafkaPartitionSplit> createReader(SourceReaderContext context) {
        return TopicReader.create(this, context);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context) {
        return new TopicEnumerator(this, context, new KafkaSourceEnumState(Set.of(), false));
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state) {
        return new TopicEnumerator(this, context, state);
    }

    @Override
    public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
        return new KafkaPartitionSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
        return new KafkaSourceEnumStateSerializer();
    }
}

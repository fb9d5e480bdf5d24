package rhumb.connector.kafka.source;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitState;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.spi.SourceStatus;

/** One subtask of the source: a thread fetches, and the task's own decodes and emits. */
final class TopicReader
        extends SingleThreadMultiplexSourceReaderBase<Fetched, Event, KafkaPartitionSplit, RowEmitter.Partition> {
    private final RowEmitter emitter;
    private final SourceStatus status;
    private final @Nullable GroupOffsets group;
    private final Map<TopicPartition, Long> finishedAt = new HashMap<>();

    private TopicReader(TopicSource source, SourceReaderContext context, RowEmitter emitter, SourceStatus status) {
        super(() -> new PartitionFetcher(source, status.backlog()), emitter, new Configuration(), context);
        this.emitter = emitter;
        this.status = status;
        String name = source.commitGroup();
        this.group =
                name == null ? null : new GroupOffsets(source.subscription().cluster(), name);
    }

    static TopicReader create(TopicSource source, SourceReaderContext context) {
        SourceStatus status = SourceStatus.register(context.metricGroup());
        return new TopicReader(source, context, new RowEmitter(source, context, status), status);
    }

    @Override
    protected RowEmitter.Partition initializedState(KafkaPartitionSplit split) {
        status.backlog().expect();
        return emitter.open(split);
    }

    @Override
    protected KafkaPartitionSplit toSplitType(String splitId, RowEmitter.Partition partition) {
        return partition.split().toKafkaPartitionSplit();
    }

    @Override
    protected void onSplitFinished(Map<String, RowEmitter.Partition> finished) {
        for (RowEmitter.Partition partition : finished.values()) {
            KafkaPartitionSplitState split = partition.split();
            finishedAt.put(split.getTopicPartition(), split.getCurrentOffset());
        }
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof CaughtUp.Everything) {
            status.caughtUp();
        }
    }

    @Override
    public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
        List<KafkaPartitionSplit> splits = super.snapshotState(checkpointId);
        if (group != null) {
            Map<TopicPartition, Long> offsets = new HashMap<>(finishedAt);
            splits.forEach(split -> offsets.put(split.getTopicPartition(), split.getStartingOffset()));
            group.remember(checkpointId, offsets);
        }
        return splits;
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {
        if (group != null) {
            group.commit(checkpointId);
        }
    }

    @Override
    public void close() throws Exception {
        try (GroupOffsets unused = group) {
            emitter.reportSkippedInAll();
            super.close();
        }
    }
}

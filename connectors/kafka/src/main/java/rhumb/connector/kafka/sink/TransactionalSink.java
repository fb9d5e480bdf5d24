package rhumb.connector.kafka.sink;

import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import rhumb.core.event.Event;

/** The Flink sink with one transaction for each subtask and checkpoint. Its saved state is that of Flink's Kafka sink. */
record TransactionalSink(TopicSink sink, String prefix)
        implements TwoPhaseCommittingStatefulSink<Event, KafkaWriterState, KafkaCommittable>,
                SupportsPostCommitTopology<KafkaCommittable> {
    @Override
    public TopicWriter createWriter(WriterInitContext context) {
        return new TopicWriter(sink, context, List.of());
    }

    @Override
    public TopicWriter restoreWriter(WriterInitContext context, Collection<KafkaWriterState> state) {
        return new TopicWriter(sink, context, state);
    }

    @Override
    public Committer<KafkaCommittable> createCommitter(CommitterInitContext context) {
        CommitNotes notes = new CommitNotes(sink.folder());
        if (context.getRestoredCheckpointId().isEmpty()) {
            notes.noneYet(prefix, context.getTaskInfo().getIndexOfThisSubtask());
        }
        return new CheckedCommitter(
                sink.records().createCommitter(context), sink.mappings().cluster(), prefix, notes);
    }

    @Override
    public SimpleVersionedSerializer<KafkaCommittable> getCommittableSerializer() {
        return sink.records().getCommittableSerializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
        return sink.records().getWriterStateSerializer();
    }

    @Override
    public void addPostCommitTopology(DataStream<CommittableMessage<KafkaCommittable>> committed) {
        sink.records().addPostCommitTopology(committed);
    }
}

package rhumb.connector.file.sink;

import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.InitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.spi.letters.DeadLetters;

/** The Flink sink. The owner names this step of this job among the hidden files of a folder. */
record FileSink(
        String owner,
        List<Output> outputs,
        DeadLetters deadLetters,
        @Nullable PublishedFiles export)
        implements Sink<Event>, SupportsWriterState<Event, Commit>, SupportsCommitter<Commit> {
    @Override
    public SinkWriter<Event> createWriter(WriterInitContext context) {
        return restoreWriter(context, List.of());
    }

    @Override
    public StatefulSinkWriter<Event, Commit> restoreWriter(WriterInitContext context, Collection<Commit> spools) {
        return new FolderWriter(
                outputs,
                new Staging(owner, attempt(context), context.getTaskInfo().getIndexOfThisSubtask()),
                deadLetters.open(),
                spools);
    }

    @Override
    public Committer<Commit> createCommitter(CommitterInitContext context) {
        return new FileCommitter(attempt(context), export);
    }

    @Override
    public SimpleVersionedSerializer<Commit> getWriterStateSerializer() {
        return new Commit.Serializer();
    }

    @Override
    public SimpleVersionedSerializer<Commit> getCommittableSerializer() {
        return new Commit.Serializer();
    }

    /** The same in all subtasks, since they restart together. */
    private static String attempt(InitContext context) {
        return context.getJobInfo().getJobId().toHexString().substring(20)
                + context.getTaskInfo().getAttemptNumber();
    }
}

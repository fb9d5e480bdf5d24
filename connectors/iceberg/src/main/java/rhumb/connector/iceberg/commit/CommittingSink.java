package rhumb.connector.iceberg.commit;

import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.schema.PlannedTable;
import rhumb.connector.iceberg.write.RowBuffer;
import rhumb.core.event.Event;
import rhumb.spi.StepFolder;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.tables.TableWrites;

/**
 * All writers feed one committer, since a delete must be committed after the row that another subtask wrote. See {@link
 * PendingCommit} for the step and the run.
 */
public record CommittingSink(
        CatalogSettings settings,
        TableWrites<PlannedTable> writes,
        String step,
        String run,
        DeadLetters letters,
        StepFolder folder)
        implements Sink<Event>,
                SupportsCommitter<PendingCommit>,
                SupportsPreCommitTopology<PendingCommit, PendingCommit> {
    @Override
    public SinkWriter<Event> createWriter(WriterInitContext context) {
        return new IcebergWriter(this, RowBuffer.budget(context.getTaskInfo().getNumberOfParallelSubtasks()));
    }

    @Override
    public DataStream<CommittableMessage<PendingCommit>> addPreCommitTopology(
            DataStream<CommittableMessage<PendingCommit>> commits) {
        return commits.map(CommittingSink::numbered, commits.getType())
                .name("Number")
                .uid("number")
                .global();
    }

    @Override
    public Committer<PendingCommit> createCommitter(CommitterInitContext context) {
        return new IcebergCommitter(this, context.metricGroup());
    }

    @Override
    public SimpleVersionedSerializer<PendingCommit> getWriteResultSerializer() {
        return PendingCommit.serializer();
    }

    @Override
    public SimpleVersionedSerializer<PendingCommit> getCommittableSerializer() {
        return PendingCommit.serializer();
    }

    /** Flink tells neither a writer nor a committer which checkpoint a commit belongs to. */
    private static CommittableMessage<PendingCommit> numbered(CommittableMessage<PendingCommit> message) {
        return message instanceof CommittableWithLineage<PendingCommit> sent
                ? sent.map(commit -> commit.at(sent.getCheckpointId()))
                : message;
    }
}

package rhumb.connector.iceberg.commit;

import java.util.List;
import java.util.UUID;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import rhumb.connector.iceberg.catalog.JsonState;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.write.Batch;

/**
 * What one writer has for one table at a checkpoint. With no batches, it only gives the committer a turn for upkeep.
 *
 * @param step names the sink alike on every run of its job
 * @param run names the run that wrote it; within a run, checkpoints have rising numbers
 * @param writtenAt in milliseconds since 1970
 */
record PendingCommit(
        String step,
        String run,
        long checkpoint,
        long writtenAt,
        TableName table,
        UUID tableUuid,
        List<Batch> batches) {
    PendingCommit {
        batches = List.copyOf(batches);
    }

    PendingCommit at(long number) {
        return new PendingCommit(step, run, number, writtenAt, table, tableUuid, batches);
    }

    static SimpleVersionedSerializer<PendingCommit> serializer() {
        return JsonState.of(PendingCommit.class, 3);
    }
}

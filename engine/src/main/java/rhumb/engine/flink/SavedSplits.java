package rhumb.engine.flink;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import rhumb.core.table.TableId;
import rhumb.engine.flink.control.ChecksummedSerializer;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.plan.Step;
import rhumb.engine.state.StoredCheckpoint;

/** Reads what a source's readers held at a checkpoint, with no job running. */
public final class SavedSplits {
    /** Where Flink's SourceOperator keeps them. */
    private static final String STATE_NAME = "SourceReaderState";

    private SavedSplits() {}

    /**
     * Refuses a source that could not go on from the checkpoint, or without one could not make its first start.
     *
     * @return false where the checkpoint cannot be read, so that nothing was checked
     */
    public static boolean checkStart(Plan plan, PlannedSource source, Optional<StoredCheckpoint> checkpoint) {
        return source.step().call(() -> {
            try {
                List<SourceSplit> saved = checkpoint.isEmpty() ? List.of() : read(plan, source, checkpoint.get());
                // A source that has finished holds no split either, and would take that for a first start.
                if (checkpoint.isEmpty() || !saved.isEmpty()) {
                    source.source().checkStart(plan.demandsOn(source), saved);
                }
                return true;
            } catch (IOException unreadable) {
                return false;
            }
        });
    }

    /** The tables that a resume reads again, since the job defines them otherwise than it did. */
    public static List<TableId> redefinedTables(Plan plan, PlannedSource source, StoredCheckpoint checkpoint) {
        return source.step().call(() -> {
            try {
                return source.source().redefinedTables(read(plan, source, checkpoint));
            } catch (IOException unreadable) {
                // The resume itself says what is wrong with the checkpoint.
                return List.of();
            }
        });
    }

    /** None where the checkpoint does not know the source. */
    private static List<SourceSplit> read(Plan plan, PlannedSource source, StoredCheckpoint checkpoint)
            throws IOException {
        SimpleVersionedSerializer<? extends SourceSplit> serializer = new ChecksummedSerializer<>(
                source.source().createFlinkSource(plan.demandsOn(source)).getSplitSerializer());
        List<SourceSplit> splits = new ArrayList<>();
        for (byte[] stored : stored(handles(source.step(), checkpoint))) {
            splits.add(SimpleVersionedSerialization.readVersionAndDeSerialize(serializer, stored));
        }
        return splits;
    }

    private static List<OperatorStateHandle> handles(Step step, StoredCheckpoint checkpoint) throws IOException {
        OperatorID id = new OperatorID(StreamGraphHasherV2.generateUserSpecifiedHash(step.id()));
        return checkpoint.metadata().getOperatorStates().stream()
                .filter(operator -> operator.getOperatorID().equals(id))
                .map(OperatorState::getStates)
                .flatMap(Collection::stream)
                .flatMap(subtask -> subtask.getManagedOperatorState().stream())
                .toList();
    }

    private static List<byte[]> stored(List<OperatorStateHandle> handles) throws IOException {
        List<byte[]> stored = new ArrayList<>();
        try (CloseableRegistry streams = new CloseableRegistry();
                OperatorStateBackend backend = new DefaultOperatorStateBackendBuilder(
                                SavedSplits.class.getClassLoader(), new ExecutionConfig(), false, handles, streams)
                        .build()) {
            backend.getListState(new ListStateDescriptor<>(STATE_NAME, BytePrimitiveArraySerializer.INSTANCE))
                    .get()
                    .forEach(stored::add);
        } catch (Exception e) {
            throw new IOException("cannot read the sources' state", e);
        }
        return stored;
    }
}

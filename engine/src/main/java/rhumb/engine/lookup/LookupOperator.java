package rhumb.engine.lookup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.spi.error.JobException;

/** Joins each fact on its first input to the current row from its second. It keeps no fact: its source holds them back until the dimension is whole. */
final class LookupOperator extends AbstractStreamOperator<Event>
        implements TwoInputStreamOperator<byte[], byte[], Event> {
    private static final long serialVersionUID = 1;

    private final Join join;
    private final int lookups;
    private final boolean keepsMisses;
    private transient @Nullable Opened opened;

    private record Opened(DimensionState dimension, ResultRows results, Counter hits, Counter misses) {}

    LookupOperator(Join join, int lookups) {
        this.join = join;
        this.lookups = lookups;
        keepsMisses = join.type() == LookupOptions.JoinType.LEFT;
    }

    @Override
    public void open() throws Exception {
        super.open();
        if (CheckpointingOptions.isUnalignedCheckpointEnabled(
                getContainingTask().getJobConfiguration())) {
            throw new JobException("lookup \"" + join.uid()
                    + "\" cannot run with unaligned checkpoints, which would let facts overtake the dimension."
                    + "\n  Set execution.checkpointing.unaligned.enabled to false.");
        }
        int slots = getRuntimeContext()
                .getTaskManagerRuntimeInfo()
                .getConfiguration()
                .get(TaskManagerOptions.NUM_TASK_SLOTS);
        DimensionState state = new DimensionState(
                join,
                (CheckpointableKeyedStateBackend<String>) this.<String>getKeyedStateBackend(),
                getRuntimeContext().getTaskInfo().getMaxNumberOfParallelSubtasks(),
                join.options()
                        .find(LookupOptions.CACHE_SIZE)
                        .orElse(Runtime.getRuntime().maxMemory() / 4 / slots / lookups));
        MetricGroup metrics = getMetricGroup().addGroup("lookup", join.uid());
        metrics.gauge("rowsHeld", state::rows);
        metrics.gauge("bytesHeld", state::bytes);
        metrics.gauge("rowsCached", state::cachedRows);
        opened = new Opened(state, new ResultRows(join), metrics.counter("hits"), metrics.counter("misses"));
    }

    @Override
    public void processElement1(StreamRecord<byte[]> fact) throws IOException {
        Opened own = requireNonNull(opened);
        byte[] match = own.dimension().find(fact.getValue());
        (match == null ? own.misses() : own.hits()).inc();
        if (match != null || keepsMisses) {
            output.collect(fact.replace(own.results().of(fact.getValue(), match)));
        }
    }

    @Override
    public void processElement2(StreamRecord<byte[]> change) throws Exception {
        if (Packed.isResync(change.getValue())) {
            requireNonNull(opened).dimension().resync(change.getValue());
        } else {
            requireNonNull(opened).dimension().apply(change.getValue());
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws IOException {
        requireNonNull(opened).dimension().saveSummaries();
    }

    /** The state sets the key itself, and only when the cache cannot answer. */
    @Override
    public boolean hasKeyContext1() {
        return false;
    }

    @Override
    public boolean hasKeyContext2() {
        return false;
    }
}

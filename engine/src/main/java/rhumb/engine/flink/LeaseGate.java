package rhumb.engine.flink;

import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.spi.storage.Fence;
import rhumb.spi.storage.Storage;

/**
 * Lets the sink behind it start, take an event or begin a checkpoint only while this process holds the lease on its state.
 * A cluster's process holds none, and is let through.
 */
final class LeaseGate extends AbstractStreamOperator<Event> implements OneInputStreamOperator<Event, Event> {
    private static final long serialVersionUID = 1;

    private final String state;
    private transient @Nullable Fence fence;

    LeaseGate(String state) {
        this.state = state;
    }

    /** It comes before a sink restores its state, which ends what it takes for an earlier attempt's transactions. */
    @Override
    protected void setup(StreamTask<?, ?> task, StreamConfig settings, Output<StreamRecord<Event>> sink) {
        super.setup(task, settings, sink);
        fence = Fence.around(Storage.path(state)).orElse(null);
        check();
    }

    @Override
    public void processElement(StreamRecord<Event> element) {
        check();
        output.collect(element);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        check();
    }

    private void check() {
        if (fence != null) {
            fence.check();
        }
    }
}

package rhumb.engine.flink;

import static java.util.Objects.requireNonNull;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.engine.flink.control.JobControl;
import rhumb.engine.plan.PlannedSink;
import rhumb.spi.SinkStatus;
import rhumb.spi.TableSink.Ability;

/** Reports the lag of a sink that does not: its rows count as acknowledged when a checkpoint after them is complete. */
final class CheckpointLag extends AbstractStreamOperator<Event> implements OneInputStreamOperator<Event, Event> {
    private static final long serialVersionUID = 1;

    /** When the first row of each checkpoint came. */
    private final NavigableMap<Long, Long> incomplete = new TreeMap<>();

    private final JobControl control;
    private long firstRowAt = SinkStatus.NOTHING_PENDING;
    private volatile long pendingSince = SinkStatus.NOTHING_PENDING;
    private transient @Nullable SinkStatus status;

    private CheckpointLag(JobControl control) {
        this.control = control;
    }

    static DataStream<Event> before(PlannedSink sink, DataStream<Event> input, JobControl control) {
        // Flink restores no task that has gained an operator since it finished, and only an endless one never does.
        boolean endless = input.getTransformation().getTransitivePredecessors().stream()
                .anyMatch(step ->
                        step instanceof WithBoundedness source && source.getBoundedness() != Boundedness.BOUNDED);
        return sink.sink().can(Ability.REPORT_LAG) || !endless
                ? input
                : input.transform("Lag", input.getType(), new CheckpointLag(control))
                        .uid(sink.step().id() + " lag")
                        .setParallelism(sink.step().parallelism());
    }

    @Override
    public void open() throws Exception {
        super.open();
        status = SinkStatus.register(getMetricGroup(), () -> pendingSince);
        control.report(status, getContainingTask(), getOperatorConfig());
    }

    @Override
    public void processElement(StreamRecord<Event> element) {
        SinkStatus reported = requireNonNull(status);
        reported.writing(element.getTimestamp());
        if (firstRowAt == SinkStatus.NOTHING_PENDING) {
            firstRowAt = System.currentTimeMillis();
            pendingSince = Math.min(pendingSince, firstRowAt);
        }
        reported.written();
        output.collect(element);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        if (firstRowAt != SinkStatus.NOTHING_PENDING) {
            incomplete.put(checkpoint, firstRowAt);
            firstRowAt = SinkStatus.NOTHING_PENDING;
        }
    }

    /** Flink tells a chain's last operator first, so a committer in this task has committed by now. */
    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        incomplete.headMap(checkpoint, true).clear();
        pendingSince =
                incomplete.isEmpty() ? firstRowAt : incomplete.firstEntry().getValue();
    }
}

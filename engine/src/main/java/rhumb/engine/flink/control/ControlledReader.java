package rhumb.engine.flink.control;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.slf4j.LoggerFactory;
import rhumb.core.event.Event;
import rhumb.spi.SourceStatus;

/**
 * A connector's reader as the engine runs it: it counts rows, gives each event the time of its change, and reports to the
 * {@link JobBoard}. A reader of a lookup's facts is not polled until its gate opens. Withholding splits would not do, since
 * a restored reader has its own.
 */
final class ControlledReader<S extends SourceSplit> implements SourceReader<Event, S> {
    private static final long LAST_ANSWER_SECONDS = 10;

    /** From the board to a reader of facts. */
    record GateOpened() implements SourceEvent {}

    private final SourceRole role;
    private final Environment environment;
    private final TaskReporter reporter;
    private final SourceStatus status;
    private final SourceReader<Event, S> inner;
    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private final CountingOutput counted;
    private boolean held;
    private volatile boolean ended;
    private volatile boolean closed;

    ControlledReader(Source<Event, S, ?> source, SourceRole role, SourceReaderContext context, StreamTask<?, ?> task)
            throws Exception {
        this.role = role;
        environment = task.getEnvironment();
        reporter = new TaskReporter(task, task.getConfiguration().getOperatorID());
        status = new SourceStatus(
                () -> reporter.sendNow(() -> report(false)), () -> reporter.sendNow(() -> report(true)));
        counted = new CountingOutput(status);
        held = !role.factsOf().isEmpty();
        // A reader that had finished before the checkpoint is made, and never polled.
        ended = environment.getTaskStateManager().isTaskDeployedAsFinished();
        inner = source.createReader(StatusCarrier.of(status).into(context, SourceReaderContext.class));
        addMetrics(context.metricGroup());
        reporter.start(() -> report(false), this::sendLastReport);
    }

    private void addMetrics(MetricGroup metrics) {
        metrics.addGroup("rhumb").gauge("rows", () -> status.read().details().rows());
        metrics.addGroup("rhumb").gauge("lagMillis", this::lagMillis);
        role.factsOf().forEach(uid -> metrics.addGroup("lookup", uid).gauge("gateOpen", () -> gate.isDone() ? 1 : 0));
        role.dimensionOf().forEach(uid -> metrics.addGroup("lookup", uid).gauge("dimensionLagMillis", this::lagMillis));
    }

    private long lagMillis() {
        return status.read().lagMillis();
    }

    private TaskReport report(boolean wantsCheckpoint) {
        return new TaskReport.OfReader(
                role.uid(),
                environment.getTaskInfo().getIndexOfThisSubtask(),
                environment.getTaskInfo().getAttemptNumber(),
                status.read(),
                wantsCheckpoint,
                ended,
                closed);
    }

    private void sendLastReport() throws IOException {
        closed = true;
        try {
            ListAccumulator<JobReport> last = new ListAccumulator<>();
            last.add(JobReport.of(reporter.send(() -> report(false)).get(LAST_ANSWER_SECONDS, TimeUnit.SECONDS)));
            environment.getAccumulatorRegistry().getUserMap().put(JobReport.ACCUMULATOR, last);
        } catch (ExecutionException | TimeoutException | ClassNotFoundException e) {
            LoggerFactory.getLogger(ControlledReader.class).info("The JobManager did not take a last report.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Event> output) throws Exception {
        if (held) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        InputStatus next = inner.pollNext(counted.into(output));
        if (next == InputStatus.END_OF_INPUT) {
            ended = true;
            reporter.sendNow(() -> report(false));
        }
        return next;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return held ? gate : inner.isAvailable();
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof GateOpened) {
            held = false;
            gate.complete(null);
        } else {
            inner.handleSourceEvents(event);
        }
    }

    @Override
    public void start() {
        inner.start();
    }

    @Override
    public void addSplits(List<S> splits) {
        inner.addSplits(splits);
    }

    @Override
    public void notifyNoMoreSplits() {
        inner.notifyNoMoreSplits();
    }

    @Override
    public List<S> snapshotState(long checkpoint) {
        return inner.snapshotState(checkpoint);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        inner.notifyCheckpointComplete(checkpoint);
    }

    @Override
    public void notifyCheckpointAborted(long checkpoint) throws Exception {
        inner.notifyCheckpointAborted(checkpoint);
    }

    @Override
    public void close() throws Exception {
        inner.close();
    }
}

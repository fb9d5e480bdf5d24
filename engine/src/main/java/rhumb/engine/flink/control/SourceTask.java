package rhumb.engine.flink.control;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.streaming.runtime.tasks.SourceOperatorStreamTask;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.SerializedValue;
import rhumb.spi.error.JobException;

/**
 * Runs a source and the steps chained to it, and has its coordinator fail the job with a final fault before the task dies
 * of it. If an enumerator's message meets a task that has just died, Flink reports the lost message and drops the fault.
 */
public final class SourceTask<T> extends SourceOperatorStreamTask<T> {
    private static final long CANCELLATION_SECONDS = 5;

    /** To the coordinator. Its cause stays in this task's log. */
    record Failed(String message) implements OperatorEvent {}

    public SourceTask(Environment environment) throws Exception {
        super(environment);
    }

    public static JobGraph useIn(JobGraph graph) {
        for (JobVertex vertex : graph.getVertices()) {
            if (vertex.getInvokableClassName().equals(SourceOperatorStreamTask.class.getName())) {
                vertex.setInvokableClass(SourceTask.class);
            }
        }
        return graph;
    }

    @Override
    public void runMailboxLoop() throws Exception {
        try {
            super.runMailboxLoop();
        } catch (Exception e) {
            report(e);
            throw e;
        }
    }

    @Override
    public void handleAsyncException(String message, Throwable exception) {
        report(exception);
        super.handleAsyncException(message, exception);
    }

    private void report(Throwable failure) {
        Optional<JobException> fault = ExceptionUtils.findThrowable(failure, JobException.class);
        if (fault.isEmpty() || isCanceled()) {
            return;
        }
        LOG.warn("{} fails the job", getName(), failure);
        try {
            getEnvironment()
                    .getOperatorCoordinatorEventGateway()
                    .sendOperatorEventToCoordinator(
                            getConfiguration().getOperatorID(),
                            new SerializedValue<>(new Failed(fault.get().getMessage())));
            // The job's failure interrupts this.
            TimeUnit.SECONDS.sleep(CANCELLATION_SECONDS);
        } catch (IOException e) {
            failure.addSuppressed(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

package rhumb.engine.flink.control;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.util.SerializedValue;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/**
 * Sends one operator's reports to the {@link JobBoard}, from a thread of its own, since a stalled target blocks the task's.
 * They go as requests: an operator event that meets an ended task would fail it.
 */
final class TaskReporter {
    private static final long INTERVAL_MILLIS = 250;

    private final StreamTask<?, ?> task;
    private final OperatorID coordinator;
    private CompletableFuture<?> answer = CompletableFuture.completedFuture(true);

    /** Any source's coordinator will do, since they share the board. */
    TaskReporter(StreamTask<?, ?> task, OperatorID coordinator) {
        this.task = task;
        this.coordinator = coordinator;
    }

    /** Reports now, and then over and over until the task is over, when it runs the last action. */
    void start(Supplier<TaskReport> report, Closeable last) {
        ScheduledExecutorService timer =
                Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("rhumb-report"));
        sendNow(report);
        var unused = timer.scheduleWithFixedDelay(
                () -> sendUnlessUnanswered(report), INTERVAL_MILLIS, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
        try {
            task.getCancelables().registerCloseable(() -> {
                timer.shutdown();
                last.close();
            });
        } catch (IOException cancelledAlready) {
            // The registry has closed it, and the task is about to notice.
        }
    }

    private synchronized void sendUnlessUnanswered(Supplier<TaskReport> report) {
        if (answer.isDone()) {
            sendNow(report);
        }
    }

    void sendNow(Supplier<TaskReport> report) {
        try {
            var unused = send(report);
        } catch (IOException | RuntimeException e) {
            task.getEnvironment().failExternally(e);
        }
    }

    /** Makes and sends the report in one step, so that reports arrive in the order of their making. */
    synchronized CompletableFuture<CoordinationResponse> send(Supplier<TaskReport> report) throws IOException {
        CompletableFuture<CoordinationResponse> response = task.getEnvironment()
                .getOperatorCoordinatorEventGateway()
                .sendRequestToCoordinator(coordinator, new SerializedValue<>(report.get()));
        answer = response;
        return response;
    }
}

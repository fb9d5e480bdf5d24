package rhumb.engine.flink.control;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestHandler;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;

/**
 * Flink's coordinator of a source, with the job's {@link JobBoard} told of all that happens to it. It adds nothing to a
 * checkpoint.
 */
record ControlCoordinator(OperatorCoordinator flinks, JobBoard board, SourceProgress source)
        implements OperatorCoordinator, CoordinationRequestHandler {
    @Override
    public CompletableFuture<CoordinationResponse> handleCoordinationRequest(CoordinationRequest request) {
        if (request instanceof TaskReport report) {
            board.take(report);
        }
        // A checkpoint would fail on a task that is closing.
        boolean readerCloses = request instanceof TaskReport.OfReader reader && reader.closed();
        if (!readerCloses) {
            board.askForCheckpointIfWanted();
        }
        try {
            return CompletableFuture.completedFuture(
                    readerCloses || request instanceof JobReport.Request
                            ? board.report().toResponse()
                            : null);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public void handleEventFromOperator(int subtask, int attempt, OperatorEvent event) throws Exception {
        if (event instanceof SourceTask.Failed failed) {
            throw new JobException(failed.message());
        }
        flinks.handleEventFromOperator(subtask, attempt, event);
    }

    @Override
    public void executionAttemptReady(int subtask, int attempt, SubtaskGateway gateway) {
        source.readerStarted(subtask, attempt, event -> {
            // If it is lost, Flink restarts the job.
            var unused = gateway.sendEvent(event);
        });
        flinks.executionAttemptReady(subtask, attempt, gateway);
    }

    @Override
    public void executionAttemptFailed(int subtask, int attempt, @Nullable Throwable reason) {
        board.readerFailed(source, subtask);
        flinks.executionAttemptFailed(subtask, attempt, reason);
    }

    @Override
    public void subtaskReset(int subtask, long checkpoint) {
        source.enumerator().expectReset();
        flinks.subtaskReset(subtask, checkpoint);
    }

    @Override
    public void resetToCheckpoint(long checkpoint, byte @Nullable [] state) throws Exception {
        source.replaceEnumerator();
        flinks.resetToCheckpoint(checkpoint, state);
    }

    @Override
    public void checkpointCoordinator(long checkpoint, CompletableFuture<byte[]> state) throws Exception {
        board.checkpointBegins(checkpoint);
        flinks.checkpointCoordinator(checkpoint, state);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        flinks.notifyCheckpointComplete(checkpoint);
        board.checkpointCompleted(checkpoint);
    }

    @Override
    public void notifyCheckpointAborted(long checkpoint) {
        flinks.notifyCheckpointAborted(checkpoint);
    }

    @Override
    public void start() throws Exception {
        flinks.start();
    }

    @Override
    public void close() throws Exception {
        flinks.close();
    }
}

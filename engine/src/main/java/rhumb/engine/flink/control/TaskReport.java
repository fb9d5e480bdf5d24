package rhumb.engine.flink.control;

import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import rhumb.spi.SourceStatus;

/** What a task tells the {@link JobBoard}. */
sealed interface TaskReport extends CoordinationRequest {
    /**
     * From one reader of a source.
     *
     * @param ended whether it has emitted the last of a bounded input
     * @param closed whether its task is over, so that no more reports follow
     */
    record OfReader(
            String source,
            int subtask,
            int attempt,
            SourceStatus.Reading reading,
            boolean wantsCheckpoint,
            boolean ended,
            boolean closed)
            implements TaskReport {}

    /** From one subtask of a sink's operator, under a name that it has in every attempt. */
    record OfSink(String name, long lagMillis, boolean closed) implements TaskReport {}
}

package rhumb.spi.source;

import rhumb.core.event.Row;
import rhumb.spi.error.JobException;

/** Takes the rows that a source reads. */
public interface RowReceiver {
    void row(Row row);

    /**
     * A row on which a job would stop: one of its values cannot be read, or a transform fails on it.
     *
     * @param partial has null for each value that is not known
     * @param reason the job's message, which names the row
     */
    default void unreadable(Row partial, String reason) {
        throw new JobException(reason);
    }
}

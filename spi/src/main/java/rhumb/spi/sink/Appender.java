package rhumb.spi.sink;

import rhumb.core.event.Row;
import rhumb.spi.error.RowException;

/** Sends single rows to a sink's targets outside a job. For one thread. */
public interface Appender extends AutoCloseable {
    /**
     * Returns once the target has acknowledged the row.
     *
     * @throws RowException where it refuses the row
     */
    void append(Row row);

    @Override
    void close();
}

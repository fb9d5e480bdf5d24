package rhumb.connector.kafka.format;

import rhumb.core.event.Row;
import rhumb.core.type.RefusedValueException;

/** Writes rows of one table as records' keys or values. For one thread at a time. */
@FunctionalInterface
public interface Encoder {
    /** Refuses a row with a {@link RefusedValueException} whose message names the column and the reason. */
    byte[] encode(Row row);
}

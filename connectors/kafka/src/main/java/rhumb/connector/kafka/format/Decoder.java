package rhumb.connector.kafka.format;

import rhumb.core.event.Event;
import rhumb.core.type.RefusedValueException;

/** Reads records' values as rows or truncations of one table. For one thread at a time. */
@FunctionalInterface
public interface Decoder {
    /** Refuses a value with a {@link RefusedValueException} whose message gives the user the reason. */
    Event decode(byte[] value);
}

package rhumb.core.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import rhumb.core.type.RefusedValueException;

/** Writes one value that is not null as one JSON value. */
@FunctionalInterface
public interface ValueWriter {
    /** Refuses a value with a {@link RefusedValueException} whose message gives the user the reason. */
    void write(Object value, JsonGenerator json) throws IOException;
}

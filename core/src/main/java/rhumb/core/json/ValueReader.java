package rhumb.core.json;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import rhumb.core.type.RefusedValueException;

/** Reads the JSON value that a parser stands at, which is not null, and leaves the parser at its last token. */
@FunctionalInterface
public interface ValueReader {
    /** Refuses a value with a {@link RefusedValueException} whose message gives the user the reason. */
    Object read(JsonParser json) throws IOException;
}

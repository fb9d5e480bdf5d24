package rhumb.connector.file.rows;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import rhumb.core.type.RefusedValueException;

/** Writes the rows of one file to a stream that the caller closes. */
public interface RowWriter {
    /** Refuses a value with a {@link RefusedValueException} that names its column. The file is then unusable. */
    void write(@Nullable Object[] values) throws IOException;

    /** Writes all that is left, and the file's end. */
    void finish() throws IOException;

    /** How much the writer holds in memory. */
    default long bufferedBytes() {
        return 0;
    }

    /** Writes what it holds, to free the memory. */
    default void release() throws IOException {}
}

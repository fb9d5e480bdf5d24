package rhumb.spi.keyed;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import rhumb.core.event.Row;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;

/**
 * The rows of one table in an outside system, one for each primary key, which no one else writes. Several stores may be
 * open on them at once, also in other processes. One thread uses each, but {@link #check} may run beside a scan.
 *
 * <p>An {@link IOException} counts as an outage, after which the job goes back to its last checkpoint and writes again.
 */
public interface KeyedStore extends AutoCloseable {
    /** The store in a message, the same on every run and with no secret: {@code folder "/data/cities"}. */
    String describe();

    boolean exists() throws IOException;

    /** Throws a {@link JobException} where the existing store cannot take the table. Changes nothing. */
    default void checkSchema() throws IOException {}

    /** Makes it, empty. */
    void create() throws IOException;

    /** Removes it with its rows. */
    void drop() throws IOException;

    /** Stores the row over whatever its key holds. */
    void put(Row row) throws IOException;

    /** Removes what the row's key holds, if anything. Its other values may be missing. */
    void delete(Row row) throws IOException;

    /** Streams the stored rows, each with the values that {@link #put} was given. */
    void scan(Consumer<Row> rows) throws IOException;

    /** Streams the stored rows of these keys, and perhaps others. A key is a row with only its key's columns filled. */
    default void find(List<Row> keys, Consumer<Row> rows) throws IOException {
        scan(rows);
    }

    /** Throws a {@link RefusedValueException} for a row that the store could not hold, which then never reaches it. */
    default void check(Row row) {}

    /** Returns once all writes so far have been applied in their order, and are safe and visible. */
    default void flush() throws IOException {}

    default boolean holdsRows() throws IOException {
        AtomicBoolean any = new AtomicBoolean();
        scan(row -> any.set(true));
        return any.get();
    }

    /** Removes all rows. */
    default void clear() throws IOException {
        drop();
        create();
    }

    @Override
    default void close() {}
}

package rhumb.spi.sink;

import java.io.IOException;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.LetterWriter;

/** How a change reaches a target that keeps one row for each key. A sink gives the steps, and calls {@link #write}. */
public interface KeyedWriter {
    /**
     * Stores an insert, or the new row of an update, over whatever its key holds.
     *
     * @throws RefusedValueException having written nothing
     */
    void put(Row row) throws IOException, InterruptedException;

    /**
     * Removes whatever the row's key holds. Its other values may be missing.
     *
     * @throws RefusedValueException where the target could not hold such a key
     */
    void delete(Row row) throws IOException, InterruptedException;

    /** Whether the target keeps an update's two rows under different keys, or could not hold the key of one. */
    default boolean moves(Row update) throws IOException, InterruptedException {
        return update.changesKey();
    }

    /** The message for a refused row, which names the row and the target. */
    JobException refusal(Row row, RefusedValueException reason);

    /** The old key of an update goes even where the new row is refused, since a replay knows only the new one. */
    default void write(Row row, LetterWriter letters) throws IOException, InterruptedException {
        if (row.kind() == RowKind.UPDATE_AFTER && moves(row)) {
            try {
                delete(row.asDelete());
            } catch (RefusedValueException ignored) {
                // A key that does not fit was never written.
            }
        }
        try {
            if (row.kind() == RowKind.DELETE) {
                delete(row);
            } else {
                put(row);
            }
        } catch (RefusedValueException e) {
            // Such a delete needs no letter, for the same reason.
            if (row.kind() != RowKind.DELETE || !letters.keeps()) {
                letters.refuse(row, refusal(row, e));
            }
        }
    }
}

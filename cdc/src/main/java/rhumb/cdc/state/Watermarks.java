package rhumb.cdc.state;

import java.io.Serializable;
import java.util.Set;

/**
 * When a chunk was read. The read saw every transaction before {@code low} and none from {@code high} on. It left out
 * each key that changed in between, so the log supplies those, and the row that their first change starts from was
 * never sent.
 *
 * @param firstChanges the first update or delete of each key that was left out
 */
public record Watermarks(LogOffset low, LogOffset high, Set<Change> firstChanges) implements Serializable {
    /** A table's changed rows are counted from 0 in each transaction. */
    public record Change(LogOffset transaction, long row) implements Serializable {}

    public Watermarks {
        firstChanges = Set.copyOf(firstChanges);
    }
}

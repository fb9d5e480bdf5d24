package rhumb.spi.sink;

import java.util.Optional;
import java.util.function.Consumer;
import rhumb.core.event.Row;
import rhumb.core.type.RefusedValueException;

/** Says whether a sink would refuse the rows of one table, and writes nothing. For one thread at a time. */
public interface RowCheck {
    /** Which target the rows are held against. */
    enum Against {
        /** The one that the job would create. No server is asked. */
        NEW_TARGET,
        /** The one that exists, or else the one that the job would create. */
        PRESENT_TARGET
    }

    /** Why the row could not be inserted, without naming the row: {@code column "place": the value has SRID 0}. */
    Optional<String> refusal(Row row);

    /** Refuses the rows for which the attempt throws a {@link RefusedValueException}. */
    static RowCheck of(Consumer<Row> attempt) {
        return row -> {
            try {
                attempt.accept(row);
                return Optional.empty();
            } catch (RefusedValueException e) {
                return Optional.of(e.getMessage());
            }
        };
    }
}

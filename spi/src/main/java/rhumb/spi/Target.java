package rhumb.spi;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import rhumb.core.Internal;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.verify.TargetRows;
import rhumb.spi.verify.UnmatchableException;

/**
 * One index, table or topic that a sink writes to. The engine applies the save modes through it: first it looks at
 * every target of the job, and only when all have passed does it change any.
 */
public interface Target {
    /** The target in a message, the same on every run: {@code index "cities"}. */
    String describe();

    /** The tables whose rows go there. */
    List<TableId> tables();

    boolean exists();

    /**
     * What tells the existing target from another of the same name, such as a UUID. The engine notes it in the step's
     * {@link StepFolder} before the first row, and refuses a resume when it has changed.
     */
    @Internal
    default Optional<String> identity() {
        return Optional.empty();
    }

    /** Whether the existing target still holds what was written while it had that identity. */
    @Internal
    default boolean continues(String identity) {
        return identity().equals(Optional.of(identity));
    }

    /** When the existing target was made. A state that notes no identity is refused if it was saved before that. */
    @Internal
    default Optional<Instant> createdAt() {
        return Optional.empty();
    }

    /**
     * Whether the server has made the existing target by itself, for this job's writes to one that had been deleted, and
     * it holds nothing else. A first start then replaces it.
     */
    @Internal
    default boolean wasMadeByAWrite() {
        return false;
    }

    /** Called on every start, before any row, where another sink of the job has a target with the same identity. */
    @Internal
    default void noteAnotherSink() {}

    /** Called only on a target that exists. */
    boolean holdsRows();

    /** Throws a {@link JobException} that lists every reason why the existing target cannot take its tables. Changes nothing. */
    void checkSchema();

    /** As {@link #checkSchema}, on a resume, where the planned schema may be ahead of what the stream has applied so far. */
    default void checkSchemaToResume() {
        checkSchema();
    }

    /** For {@code plan}, after {@link #checkSchemaToResume}: whether the resume first writes every stored row again. */
    @Internal
    default boolean rewritesRowsToResume() {
        return false;
    }

    /** Called when a run has ended by itself, so that the next reader finds all that was acknowledged. */
    @Internal
    default void showWrites() {}

    /** Throws a {@link JobException} if it is knowable that {@link #create()} would be refused. Changes nothing. */
    default void checkCreatable() {}

    /** Throws a {@link JobException} if {@link #clear()} could not tell which rows are the job's. Changes nothing. */
    @Internal
    default void checkClearable() {}

    void create();

    /**
     * Called once for each start, when the target exists and before the first row.
     *
     * @param filledBefore whether the job's state, resumed or just set aside, says that an earlier run wrote to it
     */
    @Internal
    default void claim(boolean filledBefore) {}

    void drop();

    /** Removes all rows, or only the job's where the job file says that the target is shared. The schema stays. */
    void clear();

    /**
     * For {@link TableSink.Ability#READ_BACK}. Called only on a target that exists, and the caller closes the result.
     *
     * @throws UnmatchableException where this target's rows have no key by which to match them
     */
    default TargetRows openRows() {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement READ_BACK");
    }
}

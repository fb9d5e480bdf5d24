package rhumb.cdc.plan;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.state.LogOffset;

/**
 * What the source reads, and where it ends.
 *
 * @param namesStart whether the job file names a place in the log to start at, which may not exist
 * @param stopsAtLatest whether it ends where the log did at the start of the run, or at the end of its snapshot
 */
public record Bounds(
        boolean readsTables,
        boolean readsLog,
        boolean namesStart,
        boolean stopsAtLatest,
        @Nullable LogOffset stopOffset)
        implements Serializable {
    public boolean isBounded() {
        return !readsLog || stopsAtLatest || stopOffset != null;
    }
}

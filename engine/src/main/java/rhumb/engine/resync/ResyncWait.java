package rhumb.engine.resync;

import org.jspecify.annotations.Nullable;

/** Tells from one status after another when the targets hold a resync's result. */
final class ResyncWait {
    /** The first may have begun before the resync's end. */
    private static final int CHECKPOINTS_TO_DELIVER = 2;

    private static final long UNKNOWN = -1;

    private boolean wereTaken;
    /** Those of the last status that may be older than the taking of the requests. */
    private long staleCheckpoints = UNKNOWN;

    private @Nullable Object readIn;
    private long deliveredAt;

    /**
     * @param attempt changes with a restart, after which the job may have gone back into the reading
     * @param isPlaced whether the status shows no table left to read
     * @param areTaken whether the requests were gone at a look after the status was read
     */
    boolean isOver(Object attempt, long checkpoints, boolean isPlaced, boolean areTaken) {
        boolean mayBeStale = !wereTaken || !areTaken || staleCheckpoints == UNKNOWN || checkpoints == staleCheckpoints;
        if (mayBeStale) {
            staleCheckpoints = wereTaken && areTaken ? checkpoints : UNKNOWN;
        }
        wereTaken = areTaken;
        if (mayBeStale || !isPlaced) {
            readIn = null;
        } else if (!attempt.equals(readIn)) {
            readIn = attempt;
            deliveredAt = checkpoints + CHECKPOINTS_TO_DELIVER;
        }
        return hasRead() && checkpoints >= deliveredAt;
    }

    boolean hasRead() {
        return readIn != null;
    }
}

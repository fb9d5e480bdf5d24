package rhumb.connector.elasticsearch.bulk;

import java.util.concurrent.atomic.AtomicLong;
import rhumb.connector.elasticsearch.document.DocumentVersions;

/**
 * The time in the versions of each attempt to send a bulk, never going back. A request that timed out, or whose process
 * was killed, may still be applied later. By then its version is stale, so the server refuses it.
 */
final class VersionClock {
    private final Runnable fence;
    private final AtomicLong last = new AtomicLong();

    /** The fence throws once another writer has taken this one's place. */
    VersionClock(Runnable fence) {
        this.fence = fence;
    }

    long next() {
        long tick = last.accumulateAndGet(DocumentVersions.tickNow(), Math::max);
        // After the time is read, so that wherever this process is paused, it sends nothing newer than its successor.
        fence.run();
        return tick;
    }

    /** Makes all later attempts newer than that tick. The end of time is not followed, since nothing comes after it. */
    void pass(long tick) {
        if (tick < DocumentVersions.LAST_TICK) {
            last.accumulateAndGet(tick + 1, Math::max);
        }
    }
}

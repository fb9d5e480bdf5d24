package rhumb.engine.flink.control;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import rhumb.spi.SourceStatus;

/** The status of one enumerator, between its own thread and the JobManager's. */
final class EnumeratorStatus {
    private final AtomicBoolean wantsCheckpoint = new AtomicBoolean();
    private final SourceStatus status = new SourceStatus(() -> {}, () -> wantsCheckpoint.set(true));
    private final AtomicInteger resetsOnTheWay = new AtomicInteger();

    SourceStatus status() {
        return status;
    }

    /** A reader goes back to a checkpoint. Until the enumerator's thread has come to that, it speaks of the past. */
    void expectReset() {
        resetsOnTheWay.incrementAndGet();
    }

    void reset() {
        status.restarted();
        resetsOnTheWay.decrementAndGet();
    }

    boolean isCaughtUp() {
        return resetsOnTheWay.get() == 0 && status.read().caughtUp();
    }

    boolean takeCheckpointRequest() {
        return wantsCheckpoint.getAndSet(false);
    }
}

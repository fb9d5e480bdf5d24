package rhumb.connector.fluss.client;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import rhumb.spi.SinkStatus;

/** The writes that Fluss has yet to acknowledge, oldest first. Every answer is looked at. For one thread. */
public final class PendingWrites {
    /** Few enough that batches seldom queue behind those in flight: while one does, the client's sender spins. */
    public static final int MOST_UPSERTS = 20_000;

    /** The client bounds the bytes of its rows, but not the objects that it keeps beside each. */
    public static final int MOST_APPENDS = 200_000;

    /** The action completes "cannot ...". */
    private record Write(CompletableFuture<?> answer, String action, long addedAt) {}

    private final Duration patience;
    private final Queue<Write> writes = new ConcurrentLinkedQueue<>();
    private int count;

    public PendingWrites(Duration patience) {
        this.patience = patience;
    }

    /** Waits while more than {@code most} are open, and throws if an earlier one has failed. */
    public void add(CompletableFuture<?> answer, String action, int most) {
        writes.add(new Write(answer, action, System.currentTimeMillis()));
        count++;
        while (count > most || (count > 0 && writes.element().answer().isDone())) {
            awaitOldest();
        }
    }

    /** Fluss's own flush has no time limit, and reports no failure. */
    public void awaitAll() {
        while (count > 0) {
            awaitOldest();
        }
    }

    /** When the oldest write was added that has not succeeded. Any thread may ask. */
    public long since() {
        for (Write write : writes) {
            if (!write.answer().isDone() || write.answer().isCompletedExceptionally()) {
                return write.addedAt();
            }
        }
        return SinkStatus.NOTHING_PENDING;
    }

    /** A write that failed stays first, so that no later checkpoint can pass it. */
    private void awaitOldest() {
        Write oldest = writes.element();
        FlussErrors.await(oldest.answer(), patience, oldest.action());
        writes.remove();
        count--;
    }
}

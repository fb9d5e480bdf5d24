package rhumb.connector.elasticsearch.bulk;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import rhumb.connector.elasticsearch.client.Waits;
import rhumb.core.event.Row;
import rhumb.spi.SinkStatus;

/**
 * One thread with one request under way, while the next bulk fills. A quiet stream's row leaves almost at once, and
 * the slower the server answers, the larger the bulks grow, up to their {@link BulkLimit}.
 */
final class BulkLane {
    /** Lets the rows of one transaction share a request. */
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    /** Between the small requests of a steady stream. A request costs the server far more than a document does. */
    private static final long PACE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** Bounds the rows that are held for dead letters, which may have large columns that their documents lack. */
    private static final int ROW_BYTES_PER_BYTE = 4;

    private static final int BULKS_BEHIND = 4;

    /** Changes that are this late already may wait as long again, for newer states of their documents. */
    private static final long BACKLOG_MILLIS = 2000;

    /** A writer that adds nothing for this long has come to the end of its backlog. */
    private static final long PAUSE_MILLIS = 50;

    private final BulkSender sender;
    private final int maxBytes;
    private final BulkLimit limit;
    private final int maxItems;
    private final LastStates behind;
    private final LongSupplier lateMillis;
    private final Thread thread;

    private Bulk filling = new Bulk();
    private long fillingSince;
    private long sendingSince;
    private long lastSentNanos = System.nanoTime() - PACE_NANOS;
    private boolean sending;
    private boolean urgent;
    private boolean gathering;
    private boolean added;
    private boolean stopped;

    /** @param lateMillis the age of the changes that the writer is taking */
    BulkLane(BulkSender sender, int maxBytes, int maxItems, LongSupplier lateMillis, Consumer<Throwable> onFailure) {
        this.lateMillis = lateMillis;
        this.sender = sender;
        this.maxBytes = maxBytes;
        limit = new BulkLimit(maxBytes);
        this.maxItems = maxItems;
        behind = new LastStates((long) BULKS_BEHIND * maxBytes);
        thread = new Thread(this::run, "elasticsearch-bulk");
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((ended, failure) -> onFailure.accept(failure));
        thread.start();
    }

    /** Waits while the lane is full. Once it has stopped, nothing is added. */
    synchronized void add(ActionLine action, String id, byte[] document, int length, @Nullable Row row) {
        behind.see(id, length);
        added = true;
        while (!stopped) {
            boolean hasRoom = behind.isEmpty() && fits(action, id, length);
            if ((gathering || !hasRoom) && behind.offer(action, id, document, length, row)) {
                return;
            } else if (hasRoom) {
                filling.add(action, id, document, length, row);
                if (filling.count() == 1) {
                    fillingSince = System.currentTimeMillis();
                    notifyAll();
                }
                return;
            }
            hurry();
            Waits.await(this::wait);
        }
    }

    private boolean fits(ActionLine action, String id, int length) {
        return filling.count() == 0
                || (filling.count() < maxItems
                        && filling.size() + action.start(length).length + id.length() + length + 5 <= limit.bytes()
                        && filling.rowBytes() <= (long) ROW_BYTES_PER_BYTE * maxBytes);
    }

    synchronized long pendingSince() {
        return sending ? sendingSince : filling.count() > 0 ? fillingSince : SinkStatus.NOTHING_PENDING;
    }

    /** Sends what is waiting without lingering. */
    synchronized void hurry() {
        urgent = filling.count() > 0;
        added = false;
        notifyAll();
    }

    synchronized void awaitAcknowledged() {
        while (!stopped && (sending || filling.count() > 0)) {
            Waits.await(this::wait);
        }
    }

    synchronized void stop() {
        stopped = true;
        notifyAll();
        thread.interrupt();
    }

    private void run() {
        Bulk spare = new Bulk();
        try {
            while (true) {
                Bulk bulk = exchange(spare);
                long began = System.nanoTime();
                sender.deliver(bulk);
                answered(bulk.size(), System.nanoTime() - began);
                bulk.clear();
                // One huge row must not hold its memory for good.
                spare = bulk.capacity() > 2L * maxBytes ? new Bulk() : bulk;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void answered(int bytes, long nanos) {
        limit.answered(bytes, nanos);
    }

    private synchronized Bulk exchange(Bulk empty) throws InterruptedException {
        sending = false;
        notifyAll();
        while (!stopped && filling.count() == 0) {
            wait();
        }
        long now = System.nanoTime();
        long deadline = now + Math.max(LINGER_NANOS, lastSentNanos + PACE_NANOS - now);
        for (long left = deadline - now; !urgent && behind.isEmpty() && left > 0; left = deadline - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        gather();
        if (stopped) {
            throw new InterruptedException();
        }
        refill();
        Bulk full = filling;
        filling = empty;
        sending = true;
        sendingSince = fillingSince;
        lastSentNanos = System.nanoTime();
        refill();
        urgent = false;
        notifyAll();
        return full;
    }

    /** In a backlog whose ids recur, what is sent now would soon be sent again. */
    private void gather() throws InterruptedException {
        gathering = true;
        while (!urgent
                && added
                && behind.idsRecur()
                && lateMillis.getAsLong() > BACKLOG_MILLIS
                && System.currentTimeMillis() - fillingSince < BACKLOG_MILLIS) {
            added = false;
            wait(PAUSE_MILLIS);
        }
        gathering = false;
    }

    /** So nothing waits behind an empty bulk. */
    private void refill() {
        for (; !behind.isEmpty(); behind.removeOldest()) {
            LastStates.Change change = behind.oldest();
            if (!fits(change.action, change.id, change.length)) {
                return;
            }
            fillingSince = filling.count() == 0 ? change.since : fillingSince;
            filling.add(change.action, change.id, change.document, change.length, change.row);
        }
    }
}

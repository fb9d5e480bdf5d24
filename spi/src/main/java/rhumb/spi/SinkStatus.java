package rhumb.spi;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;

/**
 * How one subtask of a sink tells the engine the age of the oldest change that its target has not acknowledged. An event
 * carries the time of its change as Flink's timestamp. See {@link TableSink.Ability#REPORT_LAG}.
 */
@Internal
public final class SinkStatus {
    /** The metric group of a context that the engine gives a sink is one. */
    public interface Listener {
        void registered(SinkStatus status);
    }

    /** The name of its gauge among Flink's metrics. */
    public static final String LAG_MILLIS = "unacknowledgedMillis";

    public static final long NOTHING_PENDING = Long.MAX_VALUE;

    /** Arrivals closer than this share a mark, so that a long wait for a checkpoint takes little memory. */
    private static final long MARK_MILLIS = 50;

    private static final int MOST_MARKS = 4096;

    /** The events that arrived from one time to another. */
    private record Mark(long from, long until, long oldestChange) {}

    private final LongSupplier pendingSince;
    private final LongSupplier clock;
    private final AtomicBoolean writing = new AtomicBoolean();
    private final Deque<Mark> marks = new ArrayDeque<>();

    /** That of the latest event. Only the writer's thread changes it. */
    private long change = Backlog.NO_TIME;

    SinkStatus(LongSupplier pendingSince, LongSupplier clock) {
        this.pendingSince = pendingSince;
        this.clock = clock;
    }

    /**
     * Once for each writer, by the metric group of its context.
     *
     * @param pendingSince the {@link System#currentTimeMillis()} at which the writer took the oldest event that is not
     *     acknowledged, or {@link #NOTHING_PENDING}. Any thread asks, and must not be kept waiting for the target.
     */
    public static SinkStatus register(MetricGroup parent, LongSupplier pendingSince) {
        SinkStatus status = new SinkStatus(pendingSince, System::currentTimeMillis);
        parent.addGroup("rhumb").gauge(LAG_MILLIS, status::lagMillis);
        if (parent instanceof Listener engine) {
            engine.registered(status);
        }
        return status;
    }

    /** The writer begins on an event with that timestamp, which counts as pending until {@link #written()} at least. */
    public void writing(@Nullable Long timestamp) {
        long time = timestamp == null ? Backlog.NO_TIME : timestamp;
        if (time != change) {
            turnTo(time);
        }
        writing.lazySet(true);
    }

    public void written() {
        writing.lazySet(false);
    }

    private synchronized void turnTo(long next) {
        if (change != Backlog.NO_TIME) {
            long now = clock.getAsLong();
            Mark last = marks.peekLast();
            if (last != null && (now - last.from() < MARK_MILLIS || marks.size() == MOST_MARKS)) {
                marks.removeLast();
                marks.addLast(new Mark(last.from(), now, Math.min(last.oldestChange(), change)));
            } else {
                marks.addLast(new Mark(now, now, change));
                forgetBefore(pendingSince.getAsLong());
            }
        }
        change = next;
    }

    /** For the engine, on any thread. */
    public synchronized long lagMillis() {
        // In this order, since an event becomes pending before its write ends.
        boolean busy = writing.get();
        long since = pendingSince.getAsLong();
        forgetBefore(since);
        long now = clock.getAsLong();
        long oldest = change != Backlog.NO_TIME && (busy || since != NOTHING_PENDING) ? change : now;
        for (Mark mark : marks) {
            oldest = Math.min(oldest, mark.oldestChange());
        }
        return Math.max(0, now - oldest);
    }

    private void forgetBefore(long time) {
        while (!marks.isEmpty() && marks.getFirst().until() < time) {
            marks.removeFirst();
        }
    }
}

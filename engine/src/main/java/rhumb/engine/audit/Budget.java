package rhumb.engine.audit;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** The share of the time in which the audit may work. Work is paid for with rest, and two busy lanes get half each. */
final class Budget {
    /** The work that the small lane may owe, so that a small table is checked in one go. */
    static final Duration CREDIT = Duration.ofSeconds(3);

    private final double share;
    private final Map<Lane, Long> paidUntil = new EnumMap<>(Lane.class);

    Budget(double share) {
        this.share = share;
    }

    /** How long the lane has to rest after working from one time to the other, all in nanoseconds. */
    synchronized long charge(Lane lane, long from, long to) {
        int busyLanes = owed(lane == Lane.SMALL ? Lane.LARGE : Lane.SMALL, from) > 0 ? 2 : 1;
        paidUntil.put(lane, from + owed(lane, from) + (long) ((to - from) * busyLanes / share));
        long credit = lane == Lane.SMALL ? (long) (CREDIT.toNanos() / share) : 0;
        return Math.max(0, owed(lane, to) - credit);
    }

    private long owed(Lane lane, long now) {
        return Math.max(0, paidUntil.getOrDefault(lane, now) - now);
    }
}

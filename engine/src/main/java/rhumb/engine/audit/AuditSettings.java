package rhumb.engine.audit;

import java.time.Duration;
import rhumb.engine.plan.AuditOptions;
import rhumb.engine.plan.EnvOptions;
import rhumb.spi.option.Options;

/**
 * How a job wants to be audited. The shares are from 0 to 1.
 *
 * @param betweenLooks the time between two looks at the rows that differ, while the job catches up
 */
record AuditSettings(
        AuditOptions.Mode mode, Duration interval, double budget, double mostDeletedShare, Duration betweenLooks) {
    private static final Duration LATEST_START = Duration.ofMinutes(1);

    /** The wait is for two checkpoints, and a verdict needs a dozen looks. */
    private static final int LOOKS_PER_CHECKPOINT = 6;

    private static final long MOST_MILLIS_BETWEEN_LOOKS = 5000;

    static AuditSettings of(Options env) {
        long millis = env.get(EnvOptions.CHECKPOINT_INTERVAL) / LOOKS_PER_CHECKPOINT;
        return new AuditSettings(
                env.get(AuditOptions.MODE),
                Duration.ofSeconds(env.get(AuditOptions.INTERVAL)),
                env.get(AuditOptions.BUDGET).doubleValue() / 100,
                env.get(AuditOptions.MOST_DELETED).doubleValue() / 100,
                Duration.ofMillis(Math.min(millis, MOST_MILLIS_BETWEEN_LOOKS)));
    }

    boolean repairs() {
        return mode == AuditOptions.Mode.REPAIR;
    }

    /** How long a run is left alone. A job that restarts more often than its interval is still audited. */
    Duration firstDelay() {
        return interval.compareTo(LATEST_START) < 0 ? interval : LATEST_START;
    }
}

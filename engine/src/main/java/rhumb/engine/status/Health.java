package rhumb.engine.status;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.Plan;
import rhumb.spi.JobMode;

/** Judges whether one run keeps its targets in step. */
public final class Health {
    private static final Duration USUAL_BOUND = Duration.ofSeconds(30);

    private final Duration bound;
    private final JobMode mode;
    private boolean hasStreamed;
    private long rows = -1;
    private Instant movedAt = Instant.MIN;

    Health(Duration bound, JobMode mode) {
        this.bound = bound;
        this.mode = mode;
    }

    /** Some sinks acknowledge only with a checkpoint, so the default allows for one. */
    public static Health of(Plan plan) {
        return new Health(
                plan.env()
                        .find(EnvOptions.MOST_LAG)
                        .map(Duration::ofSeconds)
                        .orElse(USUAL_BOUND.plusMillis(plan.env().get(EnvOptions.CHECKPOINT_INTERVAL))),
                plan.mode());
    }

    Duration bound() {
        return bound;
    }

    synchronized void note(RunStatus status) {
        hasStreamed |= status.phase() == Phase.STREAMING;
        if (status.rows() != rows) {
            rows = status.rows();
            movedAt = status.updated();
        }
    }

    /** Why the run is not healthy, if it is not. */
    synchronized Optional<String> trouble(RunStatus status) {
        Phase phase = status.phase();
        if (phase == Phase.UNRESPONSIVE) {
            return Optional.of("the job has not reported since " + status.updated());
        } else if (phase == Phase.RESTARTING) {
            return Optional.of("the job is restarting after an outage");
        } else if (!phase.isHealthy()) {
            return Optional.of("the job has ended");
        } else if (status.lagMillis() == null || status.lagMillis() <= bound.toMillis()) {
            return Optional.empty();
        } else if (mode == JobMode.STREAMING && (hasStreamed || phase != Phase.SNAPSHOT)) {
            return Optional.of("the oldest change that a target has not acknowledged is " + status.lagMillis() / 1000
                    + " s old, and " + EnvOptions.MOST_LAG.name() + " is " + bound.toSeconds());
        }
        // A first snapshot takes as long as its tables are large, so it only has to move.
        Duration still = Duration.between(movedAt, status.updated());
        return still.compareTo(bound) > 0
                ? Optional.of("no row has moved for " + still.toSeconds() + " s, and " + EnvOptions.MOST_LAG.name()
                        + " is " + bound.toSeconds())
                : Optional.empty();
    }
}

package rhumb.engine.verify;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.Plan;
import rhumb.engine.status.Phase;
import rhumb.engine.status.RunStatus;
import rhumb.engine.status.StatusReader;
import rhumb.spi.JobMode;
import rhumb.spi.error.UserLog;

/**
 * What a job's status tells of a run that may be writing to the targets.
 *
 * @param patience how long to wait for a job that gets no further
 */
record JobProgress(
        Path stateFolder,
        JobMode mode,
        Duration checkpointInterval,
        Duration patience,
        Supplier<Optional<RunStatus>> status,
        Ticker ticker) {
    /** How long the rows of a job that cannot be seen must stay untouched. */
    private static final Duration QUIET = Duration.ofSeconds(3);

    static JobProgress of(Plan plan, Duration patience) {
        return of(plan, patience, () -> StatusReader.read(plan.home().folder()), Ticker.SYSTEM);
    }

    static JobProgress of(Plan plan, Duration patience, Supplier<Optional<RunStatus>> status, Ticker ticker) {
        Duration interval = Duration.ofMillis(plan.env().get(EnvOptions.CHECKPOINT_INTERVAL));
        return new JobProgress(plan.home().folder(), plan.mode(), interval, patience, status, ticker);
    }

    /** A streaming job of which the folder knows nothing may run from another one. */
    boolean mayRun() {
        return status.get()
                .map(run -> run.phase().isLive() || run.phase() == Phase.DETACHED)
                .orElse(mode == JobMode.STREAMING);
    }

    CatchUp catchUpWith(TargetComparer comparer) {
        boolean commits = comparer.target().commitsWithCheckpoints();
        if (status.get().filter(run -> run.phase().isLive()).isPresent()) {
            // The first may have begun too early. A sink commits the second's rows before it takes part in the third.
            return follow(comparer.inputs(), commits ? 3 : 2);
        } else if (!mayRun()) {
            return () -> CatchUp.State.JOB_ENDED;
        }
        Duration quiet = commits ? QUIET.plus(checkpointInterval.multipliedBy(2)) : QUIET;
        UserLog.warn("no run of the job reports to " + stateFolder
                + ", so a row counts as different once it has stayed so for " + quiet.toSeconds()
                + " s.\n  If the job is running, name its state folder with --state.");
        return new Unseen(quiet);
    }

    /** For a job that is live. */
    CatchUp follow(List<TargetComparer.Input> inputs, int checkpoints) {
        return new Followed(inputs, checkpoints);
    }

    /** The job has delivered once it has emitted up to the ends of its logs, and has then completed checkpoints. */
    private final class Followed implements CatchUp {
        private static final long NOT_YET = -1;

        /** By the source's step. One with no log has none. */
        private final Map<String, Optional<Predicate<String>>> ends = new HashMap<>();

        private final int checkpoints;
        private long reachedAt = NOT_YET;
        private List<Object> reachedIn = List.of();
        private long lastCheckpoint = NOT_YET;
        private long restartsThen;
        private List<Object> progress = List.of();
        private long progressedNanos = ticker.nanos();

        Followed(List<TargetComparer.Input> inputs, int checkpoints) {
            this.checkpoints = checkpoints;
            inputs.forEach(input ->
                    ends.computeIfAbsent(input.step(), step -> input.endOfLog().get()));
        }

        @Override
        public State state() {
            RunStatus status = status().get().orElse(null);
            if (status == null || !status.phase().isLive()) {
                return status == null || status.phase() == Phase.DETACHED ? State.STALLED : State.JOB_ENDED;
            }
            // After an outage or a new start the job goes back, seen or not, and the count starts again.
            List<Object> attempt = List.of(status.started(), status.restarts());
            if (!hasEmitted(status)) {
                reachedAt = NOT_YET;
            } else if (reachedAt == NOT_YET || !attempt.equals(reachedIn)) {
                reachedAt = status.checkpoints();
                reachedIn = attempt;
            }
            if (reachedAt != NOT_YET && status.checkpoints() >= reachedAt + checkpoints) {
                return State.DONE;
            }
            List<Object> now =
                    reachedAt == NOT_YET ? List.of(status.positions(), status.rows()) : List.of(status.checkpoints());
            if (status.checkpoints() != lastCheckpoint) {
                lastCheckpoint = status.checkpoints();
                restartsThen = status.restarts();
            }
            // A job that fails before each checkpoint only covers the same ground again.
            if (!now.equals(progress) && status.restarts() == restartsThen) {
                progress = now;
                progressedNanos = ticker.nanos();
            }
            Duration allowed = reachedAt == NOT_YET ? patience : patience.plus(checkpointInterval);
            return ticker.nanos() - progressedNanos > allowed.toNanos() ? State.STALLED : State.UNDER_WAY;
        }

        private boolean hasEmitted(RunStatus status) {
            Map<String, String> positions = status.positions();
            return status.phase().isHealthy()
                    && ends.entrySet().stream()
                            .allMatch(source -> source.getValue()
                                    .map(isAtEnd -> positions.containsKey(source.getKey())
                                            && isAtEnd.test(positions.get(source.getKey())))
                                    .orElse(status.phase() == Phase.STREAMING));
        }
    }

    /** A job that is behind goes on writing the suspects' rows, so the wait lasts until that has stopped. */
    private final class Unseen implements CatchUp {
        private static final int LONGEST_IN_QUIET_TIMES = 5;

        private final Duration quiet;
        private long quietSince = ticker.nanos();
        private long settledAt = quietSince;
        private boolean done;

        Unseen(Duration quiet) {
            this.quiet = quiet;
        }

        @Override
        public State state() {
            return done ? State.DONE : State.UNDER_WAY;
        }

        @Override
        public void looked(long startNanos, Activity activity) {
            long now = ticker.nanos();
            quietSince = activity == Activity.NONE ? quietSince : now;
            settledAt = activity == Activity.ROWS_SETTLED ? now : settledAt;
            // A hot row is written for ever, and must not keep the others waiting.
            done = startNanos - quietSince >= quiet.toNanos()
                    || startNanos - settledAt >= LONGEST_IN_QUIET_TIMES * quiet.toNanos();
        }
    }
}

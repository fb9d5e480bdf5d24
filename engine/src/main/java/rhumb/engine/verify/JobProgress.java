package rhumb.engine.verify;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.Plan;
import rhumb.engine.status.JobStatusFile;
import rhumb.engine.status.Phase;
import rhumb.engine.status.RunStatus;
import rhumb.spi.JobMode;
import rhumb.spi.error.UserLog;

/** What a job's state folder tells of a run that may be writing to the targets. */
final class JobProgress {
    /** How long the rows of a job that cannot be seen must stay untouched. */
    private static final Duration QUIET = Duration.ofSeconds(3);

    private final Plan plan;
    private final Path stateFolder;
    private final Duration patience;
    private final Duration checkpointInterval;

    JobProgress(Plan plan, Path stateFolder, Duration patience) {
        this.plan = plan;
        this.stateFolder = stateFolder;
        this.patience = patience;
        checkpointInterval = Duration.ofMillis(plan.env().get(EnvOptions.CHECKPOINT_INTERVAL));
    }

    /** A streaming job of which the folder knows nothing may run from another one. */
    boolean mayRun() {
        return JobStatusFile.read(stateFolder)
                .map(status -> status.phase().isLive() || status.phase() == Phase.DETACHED)
                .orElse(plan.mode() == JobMode.STREAMING);
    }

    CatchUp catchUpWith(Sides sides) {
        boolean commits = sides.target().commitsWithCheckpoints();
        if (JobStatusFile.read(stateFolder)
                .filter(status -> status.phase().isLive())
                .isPresent()) {
            // The first may have begun too early. A sink commits the second's rows before it takes part in the third.
            return new Followed(sides.pairing().routes(), commits ? 3 : 2);
        } else if (!mayRun()) {
            return () -> CatchUp.State.JOB_ENDED;
        }
        Duration quiet = commits ? QUIET.plus(checkpointInterval.multipliedBy(2)) : QUIET;
        UserLog.warn("no run of the job reports to " + stateFolder
                + ", so a row counts as different once it has stayed so for " + quiet.toSeconds()
                + " s.\n  If the job is running, name its state folder with --state.");
        return new Unseen(quiet);
    }

    /** The job has delivered once it has emitted up to the ends of its logs, and has then completed checkpoints. */
    private final class Followed implements CatchUp {
        private static final long NOT_YET = -1;

        /** By the source's step. One with no log has none. */
        private final Map<String, Optional<Predicate<String>>> ends = new HashMap<>();

        private final int checkpoints;
        private long reachedAt = NOT_YET;
        private long lastCheckpoint = NOT_YET;
        private long restartsThen;
        private List<Object> progress = List.of();
        private long progressedNanos = System.nanoTime();

        Followed(List<TableFlow> routes, int checkpoints) {
            this.checkpoints = checkpoints;
            routes.forEach(route -> ends.computeIfAbsent(
                    route.source().step().id(), step -> route.source().source().markEndOfLog()));
        }

        @Override
        public State state() {
            RunStatus status = JobStatusFile.read(stateFolder).orElse(null);
            if (status == null || !status.phase().isLive()) {
                return status == null || status.phase() == Phase.DETACHED ? State.STALLED : State.JOB_ENDED;
            }
            // After an outage the job goes back, and the count starts again.
            reachedAt = !hasEmitted(status) ? NOT_YET : reachedAt == NOT_YET ? status.checkpoints() : reachedAt;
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
                progressedNanos = System.nanoTime();
            }
            Duration allowed = reachedAt == NOT_YET ? patience : patience.plus(checkpointInterval);
            return System.nanoTime() - progressedNanos > allowed.toNanos() ? State.STALLED : State.UNDER_WAY;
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
    private static final class Unseen implements CatchUp {
        private static final int LONGEST_IN_QUIET_TIMES = 5;

        private final Duration quiet;
        private long quietSince = System.nanoTime();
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
            long now = System.nanoTime();
            quietSince = activity == Activity.NONE ? quietSince : now;
            settledAt = activity == Activity.ROWS_SETTLED ? now : settledAt;
            // A hot row is written for ever, and must not keep the others waiting.
            done = startNanos - quietSince >= quiet.toNanos()
                    || startNanos - settledAt >= LONGEST_IN_QUIET_TIMES * quiet.toNanos();
        }
    }
}

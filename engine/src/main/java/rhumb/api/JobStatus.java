package rhumb.api;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import rhumb.core.Internal;
import rhumb.engine.status.RunStatus;

/**
 * Where a job's latest run stands.
 *
 * @param phase as {@code rhumb status --json} spells it, such as {@code streaming} or {@code caught_up}
 * @param isLive whether a process runs the job or follows it
 * @param rows what the sources have emitted in that run
 * @param lag the age of the oldest change that a target has not acknowledged; empty when no source has a log
 * @param deadLetters how many rows are set aside now
 * @param errors the latest few, oldest first
 */
public record JobStatus(
        String phase,
        boolean isLive,
        long rows,
        Optional<Duration> lag,
        Optional<Instant> lastCheckpoint,
        long deadLetters,
        List<String> errors) {
    @Internal
    public JobStatus {}

    static JobStatus of(RunStatus status) {
        return new JobStatus(
                status.phase().label(),
                status.phase().isLive(),
                status.rows(),
                Optional.ofNullable(status.lagMillis()).map(Duration::ofMillis),
                Optional.ofNullable(status.lastCheckpoint()).map(RunStatus.Checkpoint::completed),
                status.deadLetters().orElse(0L),
                status.errors().stream().map(error -> error.message()).toList());
    }
}

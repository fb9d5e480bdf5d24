package rhumb.engine.status;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.endpoint.ProcessId;

/**
 * Where a job's latest run stands. Its components, and theirs, are the fields of {@link StatusJson}.
 *
 * @param lagMillis the age of the oldest change that a target has not acknowledged; null when no source has a log
 * @param restarts how many outages the run has met
 * @param errors the latest few, oldest first
 * @param snapshot null when none is under way
 * @param audit null where the run has none
 */
@JsonPropertyOrder({"job", "phase", "started", "updated", "rows"})
public record RunStatus(
        String job,
        Phase phase,
        Instant started,
        Instant updated,
        @Nullable Long lagMillis,
        long restarts,
        @Nullable String deadLetterFile,
        @Nullable Checkpoint lastCheckpoint,
        ProcessId process,
        List<SourceReport> sources,
        List<Fault> errors,
        @Nullable Snapshot snapshot,
        @Nullable AuditStatus audit) {
    /** A run reports twice a second. */
    private static final Duration LATE = Duration.ofSeconds(2);

    private static final Duration SILENT = Duration.ofSeconds(10);
    /** One source step. Its server keeps {@code heldLogBytes} of log for it, where the source makes it keep any. */
    public record SourceReport(
            String step,
            @Nullable String position,
            @Nullable Long heldLogBytes,
            List<TableReport> tables) {}

    /**
     * One table of a source.
     *
     * @param rows emitted in this run
     * @param estimatedRows the size of the table while its snapshot is not complete; null where the source cannot tell
     */
    public record TableReport(
            String table,
            long rows,
            boolean inSnapshot,
            @Nullable Long estimatedRows) {}

    /** The number rises with every checkpoint, across runs too. For a stop's savepoint it is null. */
    public record Checkpoint(@Nullable Long number, Instant completed) {}

    /** How far the sources are with a first load, a resync, or a change that rewrites many documents. */
    public record Snapshot(long rowsDone, long rowsEstimated) {}

    public record Fault(Instant time, String message) {}

    @JsonProperty
    public long rows() {
        return sources.stream()
                .flatMap(source -> source.tables().stream())
                .mapToLong(TableReport::rows)
                .sum();
    }

    /** The position that each source has emitted, by its step's id. */
    public Map<String, String> positions() {
        return sources.stream()
                .filter(source -> source.position() != null)
                .collect(Collectors.toMap(SourceReport::step, SourceReport::position));
    }

    /** The number of the latest completed checkpoint, read after the positions. */
    public long checkpoints() {
        return Optional.ofNullable(lastCheckpoint).map(Checkpoint::number).orElse(0L);
    }

    /** Counts the open dead letters now, where the job keeps any. */
    public Optional<Long> deadLetters() {
        return Optional.ofNullable(deadLetterFile).map(file -> new DeadLetterQueue(job, file, /* limit= */ 0).count());
    }

    /** What can be said at a later time: nothing is known to be acknowledged since a live run last reported. */
    RunStatus asOf(Instant now) {
        Duration age = Duration.between(updated, now);
        if (!phase.isLive() || age.compareTo(LATE) <= 0) {
            return this;
        }
        // A job does not report while it is handed to Flink.
        Phase shown = phase != Phase.STARTING && age.compareTo(SILENT) > 0 ? Phase.UNRESPONSIVE : phase;
        Long lag = lagMillis == null ? null : lagMillis + age.toMillis();
        return new RunStatus(
                job,
                shown,
                started,
                updated,
                lag,
                restarts,
                deadLetterFile,
                lastCheckpoint,
                process,
                sources,
                errors,
                snapshot,
                audit);
    }

    RunStatus in(Phase other, @Nullable Checkpoint checkpoint) {
        return new RunStatus(
                job,
                other,
                started,
                updated,
                lagMillis,
                restarts,
                deadLetterFile,
                checkpoint,
                process,
                sources,
                errors,
                snapshot,
                audit);
    }
}

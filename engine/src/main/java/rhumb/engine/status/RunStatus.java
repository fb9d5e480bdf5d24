package rhumb.engine.status;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.endpoint.ProcessId;

/**
 * Where a job's latest run stands.
 *
 * @param lagMillis the age of the oldest change that a target has not acknowledged; negative when no source has a log
 * @param restarts how many outages the run has met
 * @param errors the latest few, oldest first
 */
public record RunStatus(
        String job,
        Phase phase,
        ProcessId owner,
        Instant started,
        Instant updated,
        long lagMillis,
        List<SourceReport> sources,
        Optional<Checkpoint> lastCheckpoint,
        long restarts,
        List<Fault> errors,
        Optional<String> deadLetterFile) {
    /** A run reports twice a second. */
    private static final Duration LATE = Duration.ofSeconds(2);

    private static final Duration SILENT = Duration.ofSeconds(10);
    /** One source step. Its position is empty while it has none. */
    public record SourceReport(String step, String position, List<TableReport> tables) {}

    /**
     * One table of a source.
     *
     * @param rows emitted in this run
     * @param estimatedRows the size of the table while its snapshot is not complete; 0 where the source cannot tell
     */
    public record TableReport(String table, long rows, OptionalLong estimatedRows) {}

    /** The number rises with every checkpoint, across runs too. For a stop's savepoint it is 0. */
    public record Checkpoint(long number, Instant completed) {}

    public record Fault(Instant time, String message) {}

    public long rows() {
        return sources.stream()
                .flatMap(source -> source.tables().stream())
                .mapToLong(TableReport::rows)
                .sum();
    }

    /** The position that each source has emitted, by its step's id. */
    public Map<String, String> positions() {
        return sources.stream()
                .filter(source -> !source.position().isEmpty())
                .collect(Collectors.toMap(SourceReport::step, SourceReport::position));
    }

    /** The number of the latest completed checkpoint, read after the positions. */
    public long checkpoints() {
        return lastCheckpoint.map(Checkpoint::number).orElse(0L);
    }

    /** Counts the open dead letters now, where the job keeps any. */
    public Optional<DeadLetterQueue.Tally> deadLetters() {
        return letterBox().map(DeadLetterQueue::open);
    }

    /** Only to be read: it has no room for a letter. */
    Optional<DeadLetterQueue> letterBox() {
        return deadLetterFile.map(file -> new DeadLetterQueue(job, file, 0));
    }

    /** What can be said at a later time: nothing is known to be acknowledged since a live run last reported. */
    RunStatus asOf(Instant now) {
        Duration age = Duration.between(updated, now);
        if (!phase.isLive() || age.compareTo(LATE) <= 0) {
            return this;
        }
        // A job does not report while it is handed to Flink.
        Phase shown = phase != Phase.STARTING && age.compareTo(SILENT) > 0 ? Phase.UNRESPONSIVE : phase;
        long lag = lagMillis < 0 ? lagMillis : lagMillis + age.toMillis();
        return new RunStatus(
                job, shown, owner, started, updated, lag, sources, lastCheckpoint, restarts, errors, deadLetterFile);
    }

    RunStatus in(Phase other, Optional<Checkpoint> checkpoint) {
        return new RunStatus(
                job, other, owner, started, updated, lagMillis, sources, checkpoint, restarts, errors, deadLetterFile);
    }
}

package rhumb.engine.flink.control;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import rhumb.spi.SourceDetails;
import rhumb.spi.SourceStatus;
import rhumb.spi.error.UserLog;

/**
 * What a job's tasks have reported, kept in the JobManager and used on its main thread. From that it asks for checkpoints,
 * opens the gates of lookups, and answers the client. Nothing of it is saved, so after any restart a source must catch up anew.
 */
final class JobBoard {
    /** The number of a checkpoint that has not begun. */
    static final long NEVER = Long.MAX_VALUE;

    /** A task that is silent for this long may hang, with changes waiting for it. */
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    private static final long LEAST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long MOST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private record SinkLag(long millis, long heardAt) {}

    private final Supplier<CompletableFuture<?>> checkpoints;
    private final LongSupplier nanoClock;
    private final Map<String, SourceProgress> sources = new HashMap<>();
    private final Map<String, SinkLag> sinks = new HashMap<>();
    private CompletableFuture<?> asked = CompletableFuture.completedFuture(true);
    private long askedAt;
    private long pause;
    private boolean checkpointWanted;
    private long firstOfAttempt = NEVER;
    private long lastCompleted = -1;
    private boolean restarted;
    private long reports;

    /** @param checkpoints triggers one, and fails unless it completes */
    JobBoard(Supplier<CompletableFuture<?>> checkpoints, LongSupplier nanoClock) {
        this.checkpoints = checkpoints;
        this.nanoClock = nanoClock;
    }

    SourceProgress add(SourceRole role, IntSupplier parallelism) {
        return sources.computeIfAbsent(role.uid(), uid -> new SourceProgress(role, parallelism));
    }

    void take(TaskReport report) {
        long now = nanoClock.getAsLong();
        if (report instanceof TaskReport.OfReader reader) {
            requireNonNull(sources.get(reader.source())).take(reader, now);
            checkpointWanted |= reader.wantsCheckpoint();
        } else if (report instanceof TaskReport.OfSink sink) {
            sinks.compute(sink.name(), (name, earlier) -> sink.closed() ? null : new SinkLag(sink.lagMillis(), now));
        }
    }

    /** All of a job's tasks go back to the checkpoint together. */
    void readerFailed(SourceProgress source, int subtask) {
        source.readerFailed(subtask);
        firstOfAttempt = NEVER;
        restarted = true;
    }

    /** Called at every report. Each attempt takes a checkpoint at once, since only that shows that all its tasks run. */
    void askForCheckpointIfWanted() {
        sources.values()
                .forEach(source -> checkpointWanted |= source.enumerator().takeCheckpointRequest());
        long now = nanoClock.getAsLong();
        boolean refused = asked.isCompletedExceptionally();
        if (!asked.isDone() || (refused && now - askedAt < pause) || !all(SourceProgress::runs)) {
            return;
        }
        if (checkpointWanted
                || refused
                || firstOfAttempt == NEVER
                || any(SourceProgress::awaitsCover)
                || (any(SourceProgress::awaitsFinish) && !all(SourceProgress::hasEnded))) {
            checkpointWanted = false;
            pause = refused ? Math.min(2 * pause, MOST_PAUSE_NANOS) : LEAST_PAUSE_NANOS;
            askedAt = now;
            asked = checkpoints.get();
        }
    }

    /** Called before any barrier leaves a source. */
    void checkpointBegins(long checkpoint) {
        if (all(SourceProgress::runs)) {
            firstOfAttempt = Math.min(firstOfAttempt, checkpoint);
            sources.values().forEach(source -> source.checkpointBegins(checkpoint));
        }
    }

    void checkpointCompleted(long checkpoint) {
        lastCompleted = Math.max(lastCompleted, checkpoint);
        for (SourceProgress source : sources.values()) {
            List<String> lookups = source.role().factsOf();
            if (!lookups.isEmpty() && firstOfAttempt <= checkpoint && holdDimensions(lookups) && source.openGate()) {
                lookups.forEach(uid -> UserLog.info("Lookup \"" + uid + "\" holds its dimension; the gate is open."));
            }
        }
    }

    private boolean holdDimensions(List<String> lookups) {
        return all(source ->
                Collections.disjoint(source.role().dimensionOf(), lookups) || source.isCoveredBy(lastCompleted));
    }

    JobReport report() {
        Map<String, SourceDetails> details = new HashMap<>();
        sources.forEach((uid, source) -> details.put(uid, source.details()));
        List<SourceStatus.Reading> readings =
                sources.values().stream().flatMap(SourceProgress::readings).toList();
        long unemitted = readings.stream()
                .mapToLong(SourceStatus.Reading::lagMillis)
                .max()
                .orElse(-1);
        long recently = nanoClock.getAsLong() - SILENCE_NANOS;
        boolean checkpointed = firstOfAttempt <= lastCompleted;
        return new JobReport(
                ++reports,
                details,
                readings.stream()
                        .mapToLong(SourceStatus.Reading::snapshotRowsDone)
                        .sum(),
                readings.stream()
                        .mapToLong(SourceStatus.Reading::snapshotRowsEstimated)
                        .sum(),
                readings.stream().anyMatch(SourceStatus.Reading::logRead),
                unemitted < 0
                        ? -1
                        : sinks.values().stream().mapToLong(SinkLag::millis).reduce(unemitted, Math::max),
                checkpointed
                        && unemitted >= 0
                        && readings.stream().noneMatch(SourceStatus.Reading::logAwaited)
                        && all(source -> source.isHeardSince(recently))
                        && sinks.values().stream().allMatch(sink -> sink.heardAt() - recently >= 0),
                firstOfAttempt != NEVER,
                checkpointed,
                restarted,
                any(SourceProgress::isCaughtUp)
                        && all(source -> source.isCaughtUp() || source.isFinishedBy(lastCompleted)));
    }

    private boolean all(Predicate<SourceProgress> test) {
        return sources.values().stream().allMatch(test);
    }

    private boolean any(Predicate<SourceProgress> test) {
        return sources.values().stream().anyMatch(test);
    }
}

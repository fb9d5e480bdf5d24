package rhumb.engine.flink.control;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.runtime.source.event.SourceEventWrapper;
import org.jspecify.annotations.Nullable;
import rhumb.spi.SourceDetails;
import rhumb.spi.SourceStatus;

/**
 * One source's part of the {@link JobBoard}. Nothing that a failed attempt said is believed, but for its count of rows.
 *
 * <p>A checkpoint <em>covers</em> the source when it began after the source had caught up or ended. Barriers are aligned, so
 * once it is complete every later step has had all of that.
 */
final class SourceProgress {
    /** The latest attempt of one subtask. */
    private static final class Reader {
        final int attempt;
        final Consumer<OperatorEvent> gateway;
        TaskReport.@Nullable OfReader report;
        long heardAt;
        boolean failed;
        boolean gateOpened;

        Reader(int attempt, Consumer<OperatorEvent> gateway) {
            this.attempt = attempt;
            this.gateway = gateway;
        }

        boolean says(Predicate<TaskReport.OfReader> claim) {
            return !failed && report != null && claim.test(report);
        }
    }

    private final SourceRole role;
    private final IntSupplier parallelism;
    private final Map<Integer, Reader> readers = new HashMap<>();
    private volatile EnumeratorStatus enumerator = new EnumeratorStatus();
    private SourceDetails ofEarlierAttempts = SourceDetails.NONE;
    private long coveredFrom = JobBoard.NEVER;
    private long finishedFrom = JobBoard.NEVER;

    SourceProgress(SourceRole role, IntSupplier parallelism) {
        this.role = role;
        this.parallelism = parallelism;
    }

    SourceRole role() {
        return role;
    }

    EnumeratorStatus enumerator() {
        return enumerator;
    }

    void replaceEnumerator() {
        enumerator = new EnumeratorStatus();
    }

    void readerStarted(int subtask, int attempt, Consumer<OperatorEvent> gateway) {
        Reader earlier = readers.put(subtask, new Reader(attempt, gateway));
        if (earlier != null && earlier.report != null) {
            ofEarlierAttempts = ofEarlierAttempts.plus(
                    new SourceDetails("", earlier.report.reading().details().rowsByTable(), Map.of()));
        }
    }

    void readerFailed(int subtask) {
        Optional.ofNullable(readers.get(subtask)).ifPresent(reader -> reader.failed = true);
        coveredFrom = JobBoard.NEVER;
        finishedFrom = JobBoard.NEVER;
    }

    void take(TaskReport.OfReader report, long now) {
        Reader reader = readers.get(report.subtask());
        if (reader != null && reader.attempt == report.attempt()) {
            reader.report = report;
            reader.heardAt = now;
        }
    }

    private boolean allSay(Predicate<TaskReport.OfReader> claim) {
        return readers.values().stream().filter(reader -> reader.says(claim)).count() == parallelism.getAsInt();
    }

    boolean runs() {
        return allSay(report -> true);
    }

    boolean hasEnded() {
        return allSay(TaskReport.OfReader::ended);
    }

    private boolean hasClosed() {
        return allSay(report -> report.ended() && report.closed());
    }

    boolean isCaughtUp() {
        return runs()
                && (enumerator.isCaughtUp()
                        || readers.values().stream()
                                .anyMatch(reader ->
                                        reader.says(report -> report.reading().caughtUp())));
    }

    void checkpointBegins(long checkpoint) {
        if (coveredFrom == JobBoard.NEVER && (hasEnded() || isCaughtUp())) {
            coveredFrom = checkpoint;
        }
        if (finishedFrom == JobBoard.NEVER && hasClosed()) {
            finishedFrom = checkpoint;
        }
    }

    boolean isCoveredBy(long completed) {
        return coveredFrom <= completed;
    }

    /** A task closes a moment before Flink knows it finished, and a stop in that moment fails. A checkpoint tells. */
    boolean isFinishedBy(long completed) {
        return finishedFrom <= completed;
    }

    boolean awaitsCover() {
        return !role.dimensionOf().isEmpty() && coveredFrom == JobBoard.NEVER && (hasEnded() || isCaughtUp());
    }

    boolean awaitsFinish() {
        return finishedFrom == JobBoard.NEVER && hasClosed();
    }

    /** Lets the readers of facts start, and tells whether any had been held. */
    boolean openGate() {
        List<Reader> held = readers.values().stream()
                .filter(reader -> !reader.gateOpened && reader.says(report -> !report.ended()))
                .toList();
        for (Reader reader : held) {
            reader.gateOpened = true;
            reader.gateway.accept(new SourceEventWrapper(new ControlledReader.GateOpened()));
        }
        return !held.isEmpty();
    }

    boolean isHeardSince(long time) {
        return readers.values().stream()
                .allMatch(reader -> reader.says(report -> report.closed() || reader.heardAt - time >= 0));
    }

    /** Of the enumerator, and of the readers that are at work. */
    Stream<SourceStatus.Reading> readings() {
        return Stream.concat(
                Stream.of(enumerator.status().read()), readingsOf(reader -> reader.says(report -> !report.closed())));
    }

    /** A position outlives its task only until the next one starts. */
    SourceDetails details() {
        return Stream.concat(Stream.of(enumerator.status().read()), readingsOf(reader -> true))
                .map(SourceStatus.Reading::details)
                .reduce(ofEarlierAttempts, SourceDetails::plus);
    }

    private Stream<SourceStatus.Reading> readingsOf(Predicate<Reader> chosen) {
        return readers.values().stream()
                .filter(chosen)
                .flatMap(reader -> Stream.ofNullable(reader.report))
                .map(TaskReport.OfReader::reading);
    }
}

package rhumb.cli.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rhumb.engine.status.RunStatus;

/** What only one status after another can tell: a job's rate and lag over time, and each table's rate and progress. */
final class Pace {
    private static final Duration KEPT = Duration.ofMinutes(15);
    private static final TablePace NO_ROWS = new TablePace(0, 0, 0);

    /** Both are null while no run goes on. */
    private record Sample(
            Instant time, @Nullable Double rate, @Nullable Long lagMillis) {}

    /** A table's count also holds its changes and earlier readings, so its present reading is counted from there. */
    private record TablePace(long rows, double rate, long rowsBeforeReading) {}

    private record SourceTable(String source, String table) {}

    private final Deque<Sample> samples = new ArrayDeque<>();
    private Map<SourceTable, TablePace> tables = Map.of();
    private @Nullable RunStatus last;
    private @Nullable Double rate;

    synchronized void note(RunStatus status, Instant now) {
        // A run may report less often than it is asked, and its rate stands until it does.
        if (last == null || !last.updated().equals(status.updated()) || last.phase() != status.phase()) {
            measure(status, last);
        }
        last = status;
        samples.addLast(new Sample(now, rate, status.phase().isLive() ? status.lagMillis() : null));
        while (samples.getFirst().time().isBefore(now.minus(KEPT))) {
            samples.removeFirst();
        }
    }

    /** In rows a second. */
    synchronized @Nullable Double rate() {
        return rate;
    }

    /** The {@code history} as [time, rate, lag], and {@code paces} by source and table as [rate, rows before its reading]. */
    synchronized ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode history = json.putArray("history");
        samples.forEach(sample -> history.addArray()
                .add(sample.time().toEpochMilli())
                .add(sample.rate())
                .add(sample.lagMillis()));
        ObjectNode paces = json.putObject("paces");
        tables.forEach((key, pace) -> paces.putArray(key.source() + " " + key.table())
                .add(pace.rate())
                .add(pace.rowsBeforeReading()));
        return json;
    }

    /** A run that has begun since the status before is measured from its start. */
    private void measure(RunStatus status, @Nullable RunStatus before) {
        Instant since = status.updated();
        boolean isMeasured = before != null && status.phase().isLive();
        if (before != null && isMeasured) {
            boolean isSameRun = before.started().equals(status.started());
            since = isSameRun ? before.updated() : status.started();
            tables = isSameRun ? tables : Map.of();
        }
        double seconds = Duration.between(since, status.updated()).toMillis() / 1000.0;
        Map<SourceTable, TablePace> paces = new HashMap<>();
        for (RunStatus.SourceReport source : status.sources()) {
            for (RunStatus.TableReport table : source.tables()) {
                SourceTable key = new SourceTable(source.step(), table.table());
                paces.put(key, paceOf(table, tables.getOrDefault(key, NO_ROWS), seconds));
            }
        }
        tables = paces;
        rate = isMeasured ? paces.values().stream().mapToDouble(TablePace::rate).sum() : null;
    }

    private static TablePace paceOf(RunStatus.TableReport table, TablePace last, double seconds) {
        // A count that has fallen has started again.
        TablePace before = last.rows() > table.rows() ? NO_ROWS : last;
        return new TablePace(
                table.rows(),
                seconds > 0 ? (table.rows() - before.rows()) / seconds : 0,
                table.inSnapshot() ? before.rowsBeforeReading() : table.rows());
    }
}

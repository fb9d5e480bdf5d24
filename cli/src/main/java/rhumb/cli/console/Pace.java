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
            measure(
                    status,
                    last != null
                                    && last.started().equals(status.started())
                                    && status.phase().isLive()
                            ? last
                            : null);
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

    /** @param before null unless it is of the same run, and that goes on */
    private void measure(RunStatus status, @Nullable RunStatus before) {
        double seconds = before != null
                ? Duration.between(before.updated(), status.updated()).toMillis() / 1000.0
                : 0;
        Map<SourceTable, TablePace> paces = new HashMap<>();
        for (RunStatus.SourceReport source : status.sources()) {
            for (RunStatus.TableReport table : source.tables()) {
                SourceTable key = new SourceTable(source.step(), table.table());
                paces.put(key, paceOf(table, before == null ? null : tables.get(key), seconds));
            }
        }
        tables = paces;
        rate = before != null
                ? paces.values().stream().mapToDouble(TablePace::rate).sum()
                : null;
    }

    private static TablePace paceOf(RunStatus.TableReport table, @Nullable TablePace before, double seconds) {
        // The count starts again with a restart.
        if (before == null || before.rows() > table.rows()) {
            return new TablePace(table.rows(), 0, table.inSnapshot() ? 0 : table.rows());
        }
        return new TablePace(
                table.rows(),
                seconds > 0 ? (table.rows() - before.rows()) / seconds : 0,
                table.inSnapshot() ? before.rowsBeforeReading() : table.rows());
    }
}

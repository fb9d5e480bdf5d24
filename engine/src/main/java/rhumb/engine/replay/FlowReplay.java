package rhumb.engine.replay;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.type.RefusedValueException;
import rhumb.engine.deadletter.DeadLetter;
import rhumb.engine.deadletter.ExactJson;
import rhumb.engine.direct.FlowReader;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.plan.Plan;
import rhumb.engine.verify.Repairer;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.error.JobException;
import rhumb.spi.error.RowException;
import rhumb.spi.sink.Appender;

/** Sends the current rows of one table's letters to one sink. */
final class FlowReplay {
    private static final int MOST_APPENDS = 10;

    private final Plan plan;
    private final TableFlow flow;
    private final Map<DeadLetter, String> refused = new HashMap<>();

    private FlowReplay(Plan plan, TableFlow flow) {
        this.plan = plan;
        this.flow = flow;
    }

    /** Returns the letters that are still refused, each with its reason. */
    static Map<DeadLetter, String> send(Plan plan, TableFlow flow, List<DeadLetterKey> keys) {
        FlowReplay replay = new FlowReplay(plan, flow);
        try (FlowReader rows = flow.open()) {
            if (flow.sink().sink().can(Ability.APPEND_ROWS)) {
                replay.append(keys, rows);
            } else {
                replay.overwrite(keys, rows);
            }
        }
        return replay.refused;
    }

    private void overwrite(List<DeadLetterKey> keys, FlowReader rows) {
        try (Repairer repairer = Repairer.open(plan, flow.sink(), flow.table().id())) {
            Map<String, List<DeadLetter>> byTargetKey = new LinkedHashMap<>();
            for (DeadLetterKey key : keys) {
                targetKeys(key, repairer, rows)
                        .forEach(found -> byTargetKey
                                .computeIfAbsent(found, unused -> new ArrayList<>())
                                .add(key.letter()));
            }
            repairer.repair(List.copyOf(byTargetKey.keySet()))
                    .forEach((key, reason) ->
                            byTargetKey.getOrDefault(key, List.of()).forEach(letter -> refused.put(letter, reason)));
        }
    }

    /** The target's key may be made of other columns than the letter's, and a transform may make several rows of one. */
    private List<String> targetKeys(DeadLetterKey key, Repairer repairer, FlowReader rows) {
        List<String> found = new ArrayList<>();
        try {
            found.add(repairer.keyOf(key.known()));
            if (key.isWhole()) {
                return found;
            }
        } catch (RefusedValueException | JobException ignored) {
            // The rows as they are now may have what it lacks.
        }
        CurrentRows now = CurrentRows.read(key, rows);
        now.fault().ifPresent(reason -> refused.put(key.letter(), reason));
        for (Row row : now.rows()) {
            try {
                found.add(repairer.keyOf(row));
            } catch (RefusedValueException | JobException e) {
                refused.put(key.letter(), "cannot write " + row.describe() + "\n  " + e.getMessage());
            }
        }
        return found;
    }

    private void append(List<DeadLetterKey> keys, FlowReader rows) {
        try (Appender appender = flow.sink().sink().openAppender()) {
            for (DeadLetterKey key : keys) {
                appendUntilSettled(key, rows, appender);
            }
        }
    }

    /** A running job may append a newer change first, so the rows are sent until they have not changed since they were read. */
    private void appendUntilSettled(DeadLetterKey key, FlowReader rows, Appender appender) {
        CurrentRows sent = null;
        for (int appends = 0; appends < MOST_APPENDS; appends++) {
            CurrentRows now = CurrentRows.read(key, rows);
            now.fault().ifPresent(reason -> refused.put(key.letter(), reason));
            if (now.fault().isPresent() || now.equals(sent)) {
                return;
            }
            List<Row> changes = new ArrayList<>(deletes(key, sent == null ? List.of() : sent.rows(), now.rows()));
            changes.addAll(now.rows());
            for (Row change : changes) {
                try {
                    appender.append(change);
                } catch (RowException e) {
                    refused.put(key.letter(), e.getMessage());
                }
            }
            sent = now;
        }
        refused.put(
                key.letter(), "cannot replay " + key.known().describe() + ": it changes faster than it can be sent.");
    }

    private List<Row> deletes(DeadLetterKey key, List<Row> sent, List<Row> now) {
        if (!flow.source().changes().rowKinds().contains(RowKind.DELETE)) {
            return List.of();
        } else if (key.isWhole()) {
            return now.isEmpty() ? List.of(key.removal()) : List.of();
        }
        List<String> columns = flow.table().primaryKeyColumns();
        Set<String> kept =
                now.stream().map(row -> ExactJson.write(row, columns)).collect(Collectors.toSet());
        return sent.stream()
                .filter(row -> !kept.contains(ExactJson.write(row, columns)))
                .map(row -> Row.delete(row.table(), 0, row.values().toArray()))
                .toList();
    }
}

package rhumb.engine.letters;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.engine.direct.Route;
import rhumb.engine.direct.RouteRows;
import rhumb.engine.plan.Plan;
import rhumb.engine.verify.Resender;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.error.JobException;
import rhumb.spi.error.RowException;
import rhumb.spi.sink.Appender;

/** Sends the current rows of one table's letters to one sink. */
final class RouteReplay {
    private static final int MOST_APPENDS = 10;

    private final Plan plan;
    private final Route route;
    private final Map<Letter, String> refused = new HashMap<>();

    private RouteReplay(Plan plan, Route route) {
        this.plan = plan;
        this.route = route;
    }

    /** Returns the letters that are still refused, each with its reason. */
    static Map<Letter, String> send(Plan plan, Route route, List<LetterKey> keys) {
        RouteReplay replay = new RouteReplay(plan, route);
        try (RouteRows rows = route.open()) {
            if (route.sink().sink().can(Ability.APPEND_ROWS)) {
                replay.append(keys, rows);
            } else {
                replay.overwrite(keys, rows);
            }
        }
        return replay.refused;
    }

    private void overwrite(List<LetterKey> keys, RouteRows rows) {
        try (Resender resender = Resender.open(plan, route.sink(), route.table().id())) {
            Map<String, List<Letter>> byTargetKey = new LinkedHashMap<>();
            for (LetterKey key : keys) {
                targetKeys(key, resender, rows)
                        .forEach(found -> byTargetKey
                                .computeIfAbsent(found, unused -> new ArrayList<>())
                                .add(key.letter()));
            }
            resender.resend(List.copyOf(byTargetKey.keySet()))
                    .forEach((key, reason) ->
                            byTargetKey.getOrDefault(key, List.of()).forEach(letter -> refused.put(letter, reason)));
        }
    }

    /** The target's key may be made of other columns than the letter's, and a transform may make several rows of one. */
    private List<String> targetKeys(LetterKey key, Resender resender, RouteRows rows) {
        List<String> found = new ArrayList<>();
        try {
            found.add(resender.keyOf(key.known()));
            if (key.isWhole()) {
                return found;
            }
        } catch (IllegalArgumentException | JobException ignored) {
            // The rows as they are now may have what it lacks.
        }
        CurrentRows now = CurrentRows.read(key, rows);
        now.fault().ifPresent(reason -> refused.put(key.letter(), reason));
        for (Row row : now.rows()) {
            try {
                found.add(resender.keyOf(row));
            } catch (IllegalArgumentException | JobException e) {
                refused.put(key.letter(), "cannot write " + row.describe() + "\n  " + e.getMessage());
            }
        }
        return found;
    }

    private void append(List<LetterKey> keys, RouteRows rows) {
        try (Appender appender = route.sink().sink().openAppender()) {
            for (LetterKey key : keys) {
                appendUntilSettled(key, rows, appender);
            }
        }
    }

    /** A running job may append a newer change first, so the rows are sent until they have not changed since they were read. */
    private void appendUntilSettled(LetterKey key, RouteRows rows, Appender appender) {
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

    private List<Row> deletes(LetterKey key, List<Row> sent, List<Row> now) {
        if (!route.source().changes().rowKinds().contains(RowKind.DELETE)) {
            return List.of();
        } else if (key.isWhole()) {
            return now.isEmpty() ? List.of(key.removal()) : List.of();
        }
        List<String> columns = route.table().primaryKeyColumns();
        Set<String> kept =
                now.stream().map(row -> ExactJson.write(row, columns)).collect(Collectors.toSet());
        return sent.stream()
                .filter(row -> !kept.contains(ExactJson.write(row, columns)))
                .map(row -> Row.delete(row.table(), 0, row.values().toArray()))
                .toList();
    }
}

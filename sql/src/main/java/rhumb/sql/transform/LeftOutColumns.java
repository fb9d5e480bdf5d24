package rhumb.sql.transform;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.core.event.SchemaChange;
import rhumb.core.table.Column;
import rhumb.spi.error.JobException;

/** Stops a job before a column or a nested field that a transform leaves out passes under a new name. */
record LeftOutColumns(Rule rule, SchemaChange change, Projection before, Projection after) {
    void requireKeptOut() {
        change.renamedColumns().forEach((from, to) -> {
            if (before.selection().excluded().contains(from) && passes(to)) {
                throw refusal(
                        from, "was renamed to \"" + to + "\" and would now pass.\n  Leave it out by its new name. ");
            }
        });
        compare(
                change.previous().columns(),
                change.table().columns(),
                before.selection().excluded());
    }

    /** A swap of tables tells no renames, nor does a document. So one that goes as another of its type comes may be that. */
    private void compare(List<Column> old, List<Column> fresh, Set<String> leftOut) {
        List<Column> arrived = fresh.stream()
                .filter(column -> named(column.name(), old).isEmpty()
                        && !change.renamedColumns().containsValue(column.name())
                        && passes(column.name()))
                .toList();
        for (Column was : old) {
            Optional<Column> is = named(was.name(), fresh);
            if (is.isPresent()) {
                compareFields(was, is.get());
            } else if (leftOut.contains(was.name()) && !change.renamedColumns().containsKey(was.name())) {
                for (Column heir : arrived) {
                    if (heir.type().sqlType() == was.type().sqlType()) {
                        throw refusal(
                                was.name(),
                                "has given way to \"" + heir.name()
                                        + "\", which would pass.\n  If that holds the same values, leave it out too. ");
                    }
                }
            }
        }
    }

    private void compareFields(Column was, Column is) {
        if (!was.type().equals(is.type())) {
            List<String> passed = before.output().paths();
            compare(
                    was.fields(),
                    is.fields(),
                    was.fields().stream()
                            .map(Column::name)
                            .filter(path -> !passed.contains(path))
                            .collect(Collectors.toSet()));
        }
    }

    private boolean passes(String path) {
        return change.table().column(path).isPresent()
                ? after.origin(rule.recipe().nameFor(path)).filter(path::equals).isPresent()
                : after.output().paths().contains(path);
    }

    private JobException refusal(String column, String event) {
        return rule.refusal("cannot transform " + change.table().id() + ": column \"" + column
                + "\", which is left out, " + event + Rule.AFTER_AN_EDIT);
    }

    private static Optional<Column> named(String name, List<Column> columns) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }
}

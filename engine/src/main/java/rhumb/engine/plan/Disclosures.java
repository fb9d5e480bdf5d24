package rhumb.engine.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.engine.deadletter.Disclosure;

/** Works out which columns of a step's rows reach a sink, and so may be shown. */
public final class Disclosures {
    private Disclosures() {}

    /** For the rows that pass these transforms in order, and then reach a sink. */
    public static Disclosure along(List<PlannedTransform> transforms) {
        return transforms.isEmpty()
                ? Disclosure.ALL
                : before(transforms.get(0), along(transforms.subList(1, transforms.size())));
    }

    /** For the rows that a source reads, or that a transform gets. */
    static Disclosure at(Plan plan, Producer step) {
        Disclosure after = after(plan, step);
        return step instanceof PlannedTransform transform ? before(transform, after) : after;
    }

    /** For the rows that a step gives. A lookup counts as showing nothing, since it gives columns other names. */
    public static Disclosure after(Plan plan, Producer producer) {
        if (plan.feedsSink(producer)) {
            return Disclosure.ALL;
        }
        List<Disclosure> readers = plan.transformsOf(producer)
                .map(transform -> at(plan, transform))
                .toList();
        Map<TableId, Set<String>> shown = new HashMap<>();
        for (CatalogTable table : producer.tables()) {
            Set<String> columns = shown.computeIfAbsent(table.id(), unused -> new HashSet<>());
            readers.forEach(reader -> columns.addAll(reader.shown().getOrDefault(table.id(), Set.of())));
        }
        return new Disclosure(shown);
    }

    private static Disclosure before(PlannedTransform planned, Disclosure after) {
        Map<TableId, Set<String>> inputs = new HashMap<>();
        for (CatalogTable table : planned.tables()) {
            inputs.put(
                    table.id(),
                    table.columnNames().stream()
                            .filter(column -> after.reachesSink(table, column))
                            .flatMap(column -> planned
                                    .transform()
                                    .reveals(table.id(), column)
                                    .map(input -> Disclosure.entry(input, table, column))
                                    .stream())
                            .collect(Collectors.toSet()));
        }
        return new Disclosure(inputs);
    }
}

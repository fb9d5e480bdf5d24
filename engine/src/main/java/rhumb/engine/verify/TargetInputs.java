package rhumb.engine.verify;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.direct.TableFlows;
import rhumb.engine.plan.PlannedSink;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.Target;

/** A target, and the flows of all tables that go there. */
record TargetInputs(PlannedSink sink, Target target, List<TableFlow> flows) {
    static final String NOT_READ_BACK = "its rows cannot be read back by key.";
    static final String NAMED_BY_ROW = "the name of its target depends on each row.";

    /** Those of the chosen tables' targets that can be compared. The others get a message each. Touches no server. */
    static List<TargetInputs> of(PlannedSink sink, TableFlows all, Set<TableId> chosen, Consumer<String> skipped) {
        if (sink.tables().stream().map(CatalogTable::id).noneMatch(chosen::contains)) {
            return List.of();
        } else if (!sink.sink().can(Ability.READ_BACK)) {
            skipped.accept(cannotVerify(sink, "the " + sink.step().connector() + " sink") + NOT_READ_BACK);
            return List.of();
        }
        List<TargetInputs> comparable = new ArrayList<>();
        Set<TableId> unplaced = sink.tables().stream()
                .map(CatalogTable::id)
                .filter(chosen::contains)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        for (Target target : targetsOf(sink).toList()) {
            target.tables().forEach(unplaced::remove);
            if (target.tables().stream().noneMatch(chosen::contains)) {
                continue;
            }
            TargetInputs inputs = into(sink, target, all);
            inputs.obstacle(all)
                    .ifPresentOrElse(
                            reason -> skipped.accept(inputs.cannotVerify() + reason), () -> comparable.add(inputs));
        }
        unplaced.forEach(table -> skipped.accept(cannotVerify(sink, table.toString()) + NAMED_BY_ROW));
        return comparable;
    }

    static Stream<Target> targetsOf(PlannedSink sink) {
        return Stream.concat(sink.sink().targets().stream(), sink.sink().targetsNamedByRows().stream());
    }

    static TargetInputs into(PlannedSink sink, Target target, TableFlows all) {
        List<TableId> tables = target.tables();
        return new TargetInputs(
                sink,
                target,
                all.flows().stream()
                        .filter(flow -> flow.sink().equals(sink)
                                && tables.contains(flow.table().id()))
                        .toList());
    }

    /** Why the rows that the target should hold cannot be made again. */
    Optional<String> obstacle(TableFlows all) {
        List<TableId> tables = target.tables();
        Stream<String> unreadable = all.refusals().stream()
                .filter(refusal -> refusal.sink().equals(sink)
                        && tables.contains(refusal.table().id()))
                .map(TableFlows.Refusal::reason);
        Stream<String> unrepeatable = flows.stream()
                .flatMap(flow -> flow.transforms().stream()
                        .filter(planned -> planned.transform()
                                .identityFor(flow.table().id())
                                .isPresent()))
                .filter(planned -> !planned.transform().isRepeatable())
                .map(planned ->
                        "the transform at line " + planned.step().location().line()
                                + " gives a row another result each time, as with NOW() or RAND().");
        return Stream.concat(unreadable, unrepeatable).findFirst();
    }

    /** Throws with the reason why the target cannot be compared. */
    TargetComparer open() {
        return new TargetComparer(target.describe(), target.openRows(), inputs());
    }

    List<TargetComparer.Input> inputs() {
        return flows.stream()
                .map(flow -> new TargetComparer.Input(
                        flow.source().step().id(),
                        flow.table(),
                        flow::open,
                        flow.source().source()::markEndOfLog))
                .toList();
    }

    /** To be followed by the reason. */
    String cannotVerify() {
        return cannotVerify(sink, target.describe());
    }

    private static String cannotVerify(PlannedSink sink, String subject) {
        return sink.step().location() + ": cannot verify " + subject + ": ";
    }
}

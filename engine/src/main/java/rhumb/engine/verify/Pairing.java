package rhumb.engine.verify;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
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

/** A target, and the routes of all tables that go there. */
record Pairing(PlannedSink sink, Target target, List<TableFlow> routes) {
    /** The sink's pairings. The others get a message each. Touches no server. */
    static List<Pairing> of(PlannedSink sink, TableFlows all, Consumer<String> skipped) {
        if (!sink.sink().can(Ability.READ_BACK)) {
            skipped.accept(cannotVerify(sink, "the " + sink.step().connector() + " sink")
                    + "its rows cannot be read back by key.");
            return List.of();
        }
        List<Pairing> pairings = new ArrayList<>();
        Set<TableId> unplaced =
                sink.tables().stream().map(CatalogTable::id).collect(Collectors.toCollection(LinkedHashSet::new));
        for (Target target : sink.sink().targets()) {
            List<TableId> tables = target.tables();
            tables.forEach(unplaced::remove);
            List<TableFlow> routes = all.routes().stream()
                    .filter(route -> route.sink().equals(sink)
                            && tables.contains(route.table().id()))
                    .toList();
            Stream<String> unreadable = all.refusals().stream()
                    .filter(refusal -> refusal.sink().equals(sink)
                            && tables.contains(refusal.table().id()))
                    .map(TableFlows.Refusal::reason);
            Stream<String> unrepeatable = routes.stream()
                    .flatMap(route -> route.transforms().stream())
                    .filter(planned -> !planned.transform().isRepeatable())
                    .map(planned ->
                            "the transform at line " + planned.step().location().line()
                                    + " gives a row another result each time, as with NOW() or RAND().");
            Pairing pairing = new Pairing(sink, target, routes);
            Stream.concat(unreadable, unrepeatable)
                    .findFirst()
                    .ifPresentOrElse(
                            reason -> skipped.accept(pairing.cannotVerify() + reason), () -> pairings.add(pairing));
        }
        unplaced.forEach(table ->
                skipped.accept(cannotVerify(sink, table.toString()) + "the name of its target depends on each row."));
        return pairings;
    }

    String describe() {
        return target.describe();
    }

    /** To be followed by the reason. */
    String cannotVerify() {
        return cannotVerify(sink, describe());
    }

    private static String cannotVerify(PlannedSink sink, String subject) {
        return sink.step().location() + ": cannot verify " + subject + ": ";
    }
}

package rhumb.engine.identity;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedLookup;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.plan.PlannedTransform;
import rhumb.engine.plan.Producer;
import rhumb.engine.plan.Step;
import rhumb.spi.Target;

/**
 * A planned step's identity, in clear.
 *
 * @param variables those of the step and of the transforms before it
 */
record PlannedIdentity(Step step, StepIdentity clear, VariableValues variables) {
    /**
     * By step id. A transform has no state, so it counts only for what it does to each table on its way to a later
     * step. That lets a table come and go together with its own block, or its own transform.
     */
    static Map<String, PlannedIdentity> of(Plan plan) {
        Map<String, PlannedIdentity> steps = new LinkedHashMap<>();
        for (PlannedSource source : plan.sources()) {
            add(steps, source.step(), source.source().stateIdentity(), withoutTargets(source.tables()), List.of());
        }
        for (PlannedLookup lookup : plan.lookups()) {
            Map<String, String> settings = Map.of(
                    "fact.input",
                    names(lookup.facts().origins()),
                    "dimension.input",
                    names(lookup.dimension().origins()),
                    "what it holds of the dimension",
                    lookup.join().stateLayout());
            List<Producer> inputs = List.of(lookup.facts(), lookup.dimension());
            add(
                    steps,
                    lookup.step(),
                    settings,
                    withoutTargets(lookup.dimension().tables()),
                    inputs);
        }
        for (PlannedSink sink : plan.sinks()) {
            Map<String, String> settings = new TreeMap<>(sink.sink().stateIdentity());
            settings.put("where its rows come from", names(sink.origins()));
            add(steps, sink.step(), settings, targetsOf(sink), sink.inputs());
        }
        return steps;
    }

    /** What may be stored or shown. */
    StepIdentity sealed() {
        return clear.sealed(step.id(), this::isSecret);
    }

    /** A text that looks like a seal is sealed too, so that it is not taken for one. */
    boolean isSecret(String text) {
        return variables.mayBeIn(text) || Seals.isSeal(text);
    }

    static void add(
            Map<String, PlannedIdentity> steps,
            Step step,
            Map<String, String> settings,
            Map<String, String> tables,
            List<Producer> inputs) {
        Map<String, String> transforms = new TreeMap<>();
        inputs.forEach(input ->
                input.tables().forEach(table -> transforms.put(table.id().toString(), effects(inputs, table.id()))));
        Stream<Step> authors = Stream.concat(
                Stream.of(step),
                inputs.stream()
                        .flatMap(Producer::chain)
                        .filter(PlannedTransform.class::isInstance)
                        .map(Producer::step));
        steps.put(
                step.id(),
                new PlannedIdentity(
                        step,
                        new StepIdentity(new TreeMap<>(settings), tables, transforms),
                        new VariableValues(authors.map(Step::options))));
    }

    /** What the transforms up to these producers do to the table, in their order. Empty where they do nothing. */
    private static String effects(List<Producer> producers, TableId table) {
        List<String> ways = new ArrayList<>();
        for (Producer producer : producers) {
            if (producer instanceof PlannedTransform planned
                    && planned.tables().stream().anyMatch(each -> each.id().equals(table))) {
                Optional<String> own = planned.transform().identityFor(table);
                ways.add(Stream.concat(Stream.of(effects(planned.inputs(), table)), own.stream())
                        .filter(effect -> !effect.isEmpty())
                        .collect(Collectors.joining("; then ")));
            }
        }
        return ways.stream().filter(way -> !way.isEmpty()).sorted().collect(Collectors.joining("; beside "));
    }

    static String names(Stream<Producer> producers) {
        return producers.map(producer -> producer.step().name()).sorted().collect(Collectors.joining(", "));
    }

    private static Map<String, String> targetsOf(PlannedSink sink) {
        Map<String, String> tables = withoutTargets(sink.tables());
        sink.step().run(() -> {
            for (Target target : sink.sink().targets()) {
                target.tables().forEach(table -> tables.put(table.toString(), target.describe()));
            }
        });
        return tables;
    }

    private static Map<String, String> withoutTargets(List<CatalogTable> tables) {
        Map<String, String> byName = new TreeMap<>();
        tables.forEach(table -> byName.put(table.id().toString(), ""));
        return byName;
    }
}

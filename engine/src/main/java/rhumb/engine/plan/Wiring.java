package rhumb.engine.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.StepBlock;
import rhumb.engine.lookup.LookupOptions;
import rhumb.spi.Factory;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.TableSourceFactory;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Location;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.Options;

/** The job's steps with their options checked and their inputs found: all that is knowable without a server. */
final class Wiring {
    private static final String SOURCE = "source";

    /** A step that later ones read. */
    sealed interface ProducerStep {
        Step step();
    }

    record SourceStep(Step step, TableSourceFactory factory, String defaultTableName) implements ProducerStep {}

    record TransformStep(Step step, TableTransformFactory factory, List<Step> inputs, List<String> inputNames)
            implements ProducerStep {}

    record LookupStep(Step step, String tableName, Step facts, Step dimension) implements ProducerStep {}

    /** A transform or lookup that has its options, and is not wired yet. */
    private record Pending(Location location, List<String> inputs, Runnable wire) {}

    record SinkStep(Step step, TableSinkFactory factory, List<Step> inputs) {}

    /** A block with no factory has a fault, and only the options that tie it to other steps. */
    private record Checked<F>(String name, Optional<F> factory, Options options) {}

    private final Options env;
    private final Faults faults;
    private final List<Step> unwired = new ArrayList<>();
    private final Outputs outputs = new Outputs();
    private final Map<String, Integer> seen = new HashMap<>();

    private final Map<Step, ProducerStep> producers = new LinkedHashMap<>();
    private final List<SinkStep> sinks = new ArrayList<>();
    private boolean allInputsFound = true;

    Wiring(JobFile file, Options env, Faults faults) {
        this.env = env;
        this.faults = faults;
        Connectors<TableSourceFactory> sourceConnectors = Connectors.sources();
        file.sources().forEach(block -> addSource(check(block, sourceConnectors, StepOptions.SOURCE)));
        addInnerSteps(file);
        Connectors<TableSinkFactory> sinkConnectors = Connectors.sinks();
        file.sinks().forEach(block -> addSink(check(block, sinkConnectors, StepOptions.SINK)));
        lookups().forEach(lookup -> faults.run(() -> requireOnlyReader(lookup.facts(), lookup.step(), lookup)));
        if (allInputsFound) {
            faults.run(outputs::requireAllRead);
        }
    }

    /** The steps that a fault of their own keeps out of the other lists. */
    List<Step> unwired() {
        return unwired;
    }

    /** Each after those that it reads. */
    List<ProducerStep> producers() {
        return List.copyOf(producers.values());
    }

    private List<LookupStep> lookups() {
        return producers.values().stream()
                .filter(LookupStep.class::isInstance)
                .map(LookupStep.class::cast)
                .toList();
    }

    List<SinkStep> sinks() {
        return sinks;
    }

    private <F extends Factory> Checked<F> check(StepBlock block, Connectors<F> connectors, OptionSet common) {
        Optional<F> factory = faults.attempt(() -> connectors.find(block));
        String name = factory.map(Factory::name).orElse(block.connector());
        return factory.flatMap(found -> faults.salvage(
                        Options.class,
                        () -> Options.of(name, block.block(), found.options().plus(common))))
                .map(options -> new Checked<>(name, factory, options))
                .orElseGet(
                        () -> new Checked<>(name, Optional.empty(), LenientOptions.only(common, name, block.block())));
    }

    private void addSource(Checked<TableSourceFactory> block) {
        int number = number(SOURCE, block.name());
        Optional<String> output = block.options().find(StepOptions.OUTPUT);
        String tableName = output.orElse(defaultName(block.name(), number));
        Step step = step(SOURCE, block.name(), output.orElse("#" + number), block.options());
        addOutput(tableName, step);
        block.factory()
                .ifPresentOrElse(
                        factory -> producers.put(step, new SourceStep(step, factory, tableName)),
                        () -> unwired.add(step));
    }

    private void addOutput(String name, Step step) {
        allInputsFound &= faults.run(() -> outputs.add(name, step));
    }

    private Optional<List<Step>> inputsOf(Step step) {
        Optional<List<Step>> inputs = faults.attempt(() -> outputs.readInputsOf(step));
        allInputsFound &= inputs.isPresent();
        return inputs;
    }

    /** Transforms and lookups have a section each and may read one another, so a step waits until its inputs are there. */
    private void addInnerSteps(JobFile file) {
        List<Pending> pending = new ArrayList<>();
        for (StepBlock block : file.transforms()) {
            Checked<TableTransformFactory> checked = check(block, Connectors.transforms(), StepOptions.TRANSFORM);
            pending.add(new Pending(
                    block.location(),
                    checked.options().find(StepOptions.INPUT).orElse(List.of()),
                    () -> addTransform(checked)));
        }
        for (StepBlock block : file.lookups()) {
            Optional<Options> checked =
                    faults.salvage(Options.class, () -> Options.of(JobFile.LOOKUPS, block.block(), StepOptions.LOOKUP));
            List<String> inputs = checked.map(options ->
                            List.of(options.get(LookupOptions.FACT_INPUT), options.get(LookupOptions.DIMENSION_INPUT)))
                    .orElse(List.of());
            pending.add(new Pending(block.location(), inputs, () -> {
                if (checked.isEmpty() || !faults.run(() -> addLookup(block, checked.get()))) {
                    addUnwiredLookup(block);
                }
            }));
        }
        pending.sort(Comparator.comparingInt(step -> step.location().line()));
        while (!pending.isEmpty()) {
            // One that names no input reads the step before it, so it overtakes none.
            Pending next = pending.stream()
                    .filter(step -> step.inputs().isEmpty()
                            ? step.equals(pending.get(0))
                            : step.inputs().stream().allMatch(outputs::has))
                    .findFirst()
                    .orElse(pending.get(0));
            pending.remove(next);
            next.wire().run();
        }
    }

    private void addTransform(Checked<TableTransformFactory> block) {
        int number = number("transform", block.name());
        Optional<String> output = block.options().find(StepOptions.OUTPUT);
        Step step = step("transform", block.name(), output.orElse("#" + number), block.options());
        Optional<TransformStep> wired = inputsOf(step)
                .flatMap(inputs -> block.factory()
                        .map(factory -> new TransformStep(
                                step,
                                factory,
                                inputs,
                                inputs.stream().map(outputs::nameOf).toList())));
        addOutput(output.orElse(defaultName(block.name(), number)), step);
        wired.ifPresentOrElse(transform -> producers.put(step, transform), () -> unwired.add(step));
    }

    private void addUnwiredLookup(StepBlock block) {
        Options options = LenientOptions.only(StepOptions.SOURCE, JobFile.LOOKUPS, block.block());
        Step step = step("lookup", JobFile.LOOKUPS, block.connector(), options);
        addOutput(options.find(StepOptions.OUTPUT).orElse(block.connector()), step);
        unwired.add(step);
        allInputsFound = false;
    }

    private void addLookup(StepBlock block, Options options) {
        String uid = options.find(LookupOptions.UID)
                .filter(given -> !given.isBlank())
                .orElse(block.connector());
        if (lookups().stream().anyMatch(other -> other.step().label().equals(uid))) {
            throw options.refusal(LookupOptions.UID, "two lookups have the uid \"" + uid + "\".\n  Give each its own.");
        }
        Step step = step("lookup", JobFile.LOOKUPS, uid, options);
        Step facts = outputs.read(options.get(LookupOptions.FACT_INPUT), step, LookupOptions.FACT_INPUT);
        Step dimension = outputs.read(options.get(LookupOptions.DIMENSION_INPUT), step, LookupOptions.DIMENSION_INPUT);
        Step origin = beforeTransforms(dimension, step);
        if (origin.equals(beforeTransforms(facts, step)) || producers.get(origin) instanceof LookupStep) {
            throw options.refusal(
                    LookupOptions.DIMENSION_INPUT,
                    "lookup \"" + uid + "\" cannot take its dimension from " + dimension.id()
                            + ", which waits at a gate"
                            + " itself.\n  The dimension must come from a source other than that of the facts, with only transforms between.");
        }
        String tableName = options.find(StepOptions.OUTPUT).orElse(block.connector());
        addOutput(tableName, step);
        producers.put(step, new LookupStep(step, tableName, facts, dimension));
    }

    /** The source or lookup that one of a lookup's inputs comes from. */
    private Step beforeTransforms(Step input, Step lookup) {
        if (!(producers.get(input) instanceof TransformStep transform)) {
            return input;
        }
        if (transform.inputs().size() > 1) {
            throw new JobException(
                    lookup.location(),
                    lookup.id() + " cannot read " + input.id()
                            + ", which merges several steps.\n  Each input of a lookup must come from one source.");
        }
        return beforeTransforms(transform.inputs().get(0), lookup);
    }

    private void addSink(Checked<TableSinkFactory> block) {
        Step step = step("sink", block.name(), "#" + number("sink", block.name()), block.options());
        List<Step> inputs = inputsOf(step).orElse(List.of());
        block.factory()
                .ifPresentOrElse(factory -> sinks.add(new SinkStep(step, factory, inputs)), () -> unwired.add(step));
    }

    private void requireOnlyReader(Step held, Step only, LookupStep lookup) {
        if (producers.get(held) instanceof TransformStep transform) {
            requireOnlyReader(transform.inputs().get(0), held, lookup);
        }
        for (Step reader : outputs.readersOf(held)) {
            if (!reader.equals(only)) {
                throw new JobException(
                        reader.location(),
                        reader.id() + " cannot read " + held.id() + ", which the gate of lookup \""
                                + lookup.step().label() + "\" holds back until its dimension is loaded."
                                + "\n  Give this step a source of its own, or let it read the lookup's result.");
            }
        }
    }

    private static String defaultName(String connector, int number) {
        return connector.toLowerCase(Locale.ROOT) + "_result_table" + number;
    }

    private int number(String role, String connector) {
        return seen.merge(role + " " + connector, 1, Integer::sum);
    }

    private Step step(String role, String connector, String label, Options options) {
        return new Step(
                role,
                connector,
                label,
                options,
                options.find(StepOptions.PARALLELISM).orElse(env.get(EnvOptions.PARALLELISM)));
    }
}

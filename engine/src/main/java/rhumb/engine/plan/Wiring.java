package rhumb.engine.plan;

import static java.util.Objects.requireNonNull;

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
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Location;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.Options;

/** The job's steps with their options checked and their inputs found: all that is knowable without a server. */
final class Wiring {
    static final String SOURCE = "source";
    static final String TRANSFORM = "transform";
    static final String LOOKUP = "lookup";
    static final String SINK = "sink";

    /**
     * A step that can be planned.
     *
     * @param factory the connector of the step's role; a lookup has none
     * @param output the name by which later steps read it
     * @param inputs for a lookup, its facts and then its dimension
     */
    record Wired(Step step, Optional<? extends Factory> factory, String output, List<Step> inputs) {
        <F> F factory(Class<F> role) {
            return role.cast(factory.orElseThrow());
        }
    }

    /** A transform or lookup that has its options, and is not wired yet. */
    private record Pending(Location location, List<String> inputs, Runnable wire) {}

    /** A block with no factory has a fault, and only the options that tie it to other steps. */
    private record Checked(
            String role, String name, String writtenAs, Optional<? extends Factory> factory, Options options) {}

    private final Options env;
    private final Faults faults;
    private final List<Step> unwired = new ArrayList<>();
    private final Outputs outputs = new Outputs();
    private final Map<String, Integer> seen = new HashMap<>();

    private final Map<Step, Wired> wired = new LinkedHashMap<>();
    private boolean allInputsFound = true;

    Wiring(JobFile file, Options env, Faults faults) {
        this.env = env;
        this.faults = faults;
        file.sources().forEach(block -> add(check(block, Connectors.sources(), StepOptions.SOURCE)));
        addInnerSteps(file);
        file.sinks().forEach(block -> add(check(block, Connectors.sinks(), StepOptions.SINK)));
        lookups()
                .forEach(lookup ->
                        faults.run(() -> requireOnlyReader(inputsOf(lookup).get(0), lookup, lookup)));
        if (allInputsFound) {
            faults.run(outputs::requireAllRead);
        }
    }

    /** The steps that a fault of their own keeps out of the other lists. */
    List<Step> unwired() {
        return unwired;
    }

    /** Each after those that it reads. */
    Map<Step, Wired> wired() {
        return wired;
    }

    /** Who reads each step but the sinks, whether it is wired or not. */
    Map<Step, List<Step>> readers() {
        return outputs.readers();
    }

    private List<Step> lookups() {
        return wired.keySet().stream().filter(step -> isWired(step, LOOKUP)).toList();
    }

    private boolean isWired(Step step, String role) {
        return step.role().equals(role) && wired.containsKey(step);
    }

    private List<Step> inputsOf(Step step) {
        return requireNonNull(wired.get(step)).inputs();
    }

    private Checked check(StepBlock block, Connectors<?> connectors, OptionSet common) {
        Optional<Factory> factory = faults.attempt(() -> connectors.find(block));
        String name = factory.map(Factory::name).orElse(block.connector());
        String writtenAs = factory.stream()
                .flatMap(found -> found.aliases().stream())
                .filter(block.connector().strip()::equalsIgnoreCase)
                .findFirst()
                .orElse(name);
        Optional<Options> options = factory.flatMap(found -> faults.salvage(
                Options.class,
                () -> Options.of(name, block.block(), found.options().plus(common))));
        return options.isPresent()
                ? new Checked(connectors.role(), name, writtenAs, factory, options.get())
                : new Checked(
                        connectors.role(),
                        name,
                        writtenAs,
                        Optional.empty(),
                        LenientOptions.only(common, name, block.block()));
    }

    private void add(Checked block) {
        int number = seen.merge(block.role() + " " + block.name(), 1, Integer::sum);
        boolean isSink = block.role().equals(SINK);
        Optional<String> label = isSink ? Optional.empty() : block.options().find(StepOptions.OUTPUT);
        Step step = step(block.role(), block.name(), block.writtenAs(), label.orElse("#" + number), block.options());
        List<Step> inputs = new ArrayList<>();
        boolean found = block.role().equals(SOURCE) || faults.run(() -> inputs.addAll(outputs.readInputsOf(step)));
        allInputsFound &= found;
        String output = label.orElse(block.name().toLowerCase(Locale.ROOT) + "_result_table" + number);
        if (!isSink) {
            addOutput(output, step);
        }
        // A sink that lacks its inputs can still be asked about its server.
        if (block.factory().isPresent() && (found || isSink)) {
            wired.put(step, new Wired(step, block.factory(), output, inputs));
        } else {
            unwired.add(step);
        }
    }

    private void addOutput(String name, Step step) {
        allInputsFound &= faults.run(() -> outputs.add(name, step));
    }

    /** Transforms and lookups have a section each and may read one another, so a step waits until its inputs are there. */
    private void addInnerSteps(JobFile file) {
        List<Pending> pending = new ArrayList<>();
        for (StepBlock block : file.transforms()) {
            Checked checked = check(block, Connectors.transforms(), StepOptions.TRANSFORM);
            pending.add(new Pending(
                    block.location(), checked.options().find(StepOptions.INPUT).orElse(List.of()), () -> add(checked)));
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

    private void addUnwiredLookup(StepBlock block) {
        Options options = LenientOptions.only(StepOptions.SOURCE, JobFile.LOOKUPS, block.block());
        Step step = step(LOOKUP, JobFile.LOOKUPS, JobFile.LOOKUPS, block.connector(), options);
        addOutput(options.find(StepOptions.OUTPUT).orElse(block.connector()), step);
        unwired.add(step);
        allInputsFound = false;
    }

    private void addLookup(StepBlock block, Options options) {
        String uid = options.find(LookupOptions.UID)
                .filter(given -> !given.isBlank())
                .orElse(block.connector());
        if (lookups().stream().anyMatch(other -> other.label().equals(uid))) {
            throw options.refusal(LookupOptions.UID, "two lookups have the uid \"" + uid + "\".\n  Give each its own.");
        }
        Step step = step(LOOKUP, JobFile.LOOKUPS, JobFile.LOOKUPS, uid, options);
        Step facts = outputs.read(options.get(LookupOptions.FACT_INPUT), step, LookupOptions.FACT_INPUT);
        Step dimension = outputs.read(options.get(LookupOptions.DIMENSION_INPUT), step, LookupOptions.DIMENSION_INPUT);
        Step origin = beforeTransforms(dimension, step);
        if (origin.equals(beforeTransforms(facts, step)) || isWired(origin, LOOKUP)) {
            throw options.refusal(
                    LookupOptions.DIMENSION_INPUT,
                    "lookup \"" + uid + "\" cannot take its dimension from " + dimension.id()
                            + ", which waits at a gate"
                            + " itself.\n  The dimension must come from a source other than that of the facts, with only transforms between.");
        }
        String tableName = options.find(StepOptions.OUTPUT).orElse(block.connector());
        addOutput(tableName, step);
        wired.put(step, new Wired(step, Optional.empty(), tableName, List.of(facts, dimension)));
    }

    /** The source or lookup that one of a lookup's inputs comes from. */
    private Step beforeTransforms(Step input, Step lookup) {
        if (!isWired(input, TRANSFORM)) {
            return input;
        }
        if (inputsOf(input).size() > 1) {
            throw new JobException(
                    lookup.location(),
                    lookup.id() + " cannot read " + input.id()
                            + ", which merges several steps.\n  Each input of a lookup must come from one source.");
        }
        return beforeTransforms(inputsOf(input).get(0), lookup);
    }

    private void requireOnlyReader(Step held, Step only, Step lookup) {
        if (isWired(held, TRANSFORM)) {
            requireOnlyReader(inputsOf(held).get(0), held, lookup);
        }
        for (Step reader : outputs.readersOf(held)) {
            if (!reader.equals(only)) {
                throw new JobException(
                        reader.location(),
                        reader.id() + " cannot read " + held.id() + ", which the gate of lookup \""
                                + lookup.label() + "\" holds back until its dimension is loaded."
                                + "\n  Give this step a source of its own, or let it read the lookup's result.");
            }
        }
    }

    private Step step(String role, String connector, String writtenAs, String label, Options options) {
        return new Step(
                role,
                connector,
                writtenAs,
                label,
                options,
                options.find(StepOptions.PARALLELISM).orElse(env.get(EnvOptions.PARALLELISM)));
    }
}

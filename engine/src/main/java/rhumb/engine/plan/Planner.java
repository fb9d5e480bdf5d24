package rhumb.engine.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.deadletter.Disclosure;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.lookup.Join;
import rhumb.engine.plan.Wiring.Wired;
import rhumb.spi.Delivery;
import rhumb.spi.InputTable;
import rhumb.spi.JobMode;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.TableSource;
import rhumb.spi.TableSourceFactory;
import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.letters.KeepsDeadLetters;
import rhumb.spi.option.Options;

/** Asks each source for its tables, and checks that every later step can carry them. Reads no row, writes nothing. */
public final class Planner {
    private final Options env;
    private final JobMode mode;
    private final String name;
    private final JobHome home;
    private final Set<TableId> leftOut;
    private final Faults faults;
    private final Wiring wiring;
    private final Map<Step, Producer> producers = new LinkedHashMap<>();

    /** Finds the faults of the file, and asks no connector yet. */
    private Planner(JobFile file, Optional<JobHome> givenHome, Set<TableId> leftOut, Faults faults) {
        this.leftOut = leftOut;
        this.faults = faults;
        env = LenientOptions.ofEnv(file.env(), faults);
        mode = env.get(EnvOptions.MODE);
        name = nameOf(file, env);
        wiring = new Wiring(file, env, faults);
        home = givenHome.orElseGet(() -> JobHome.at(JobHome.defaultFolder(name)));
    }

    /** Refuses a job with all that is wrong in its file or, if nothing is, with all that its connectors find. */
    public static Plan plan(JobFile file, Optional<JobHome> home) {
        return plan(file, home, Set.of());
    }

    /** As if no pattern matched those tables. */
    public static Plan plan(JobFile file, Optional<JobHome> home, Set<TableId> leftOut) {
        Faults faults = new Faults();
        Planner planner = new Planner(file, home, leftOut, faults);
        faults.throwIfAny();
        Plan plan = planner.planSteps().plan();
        if (!faults.isEmpty()) {
            plan.close();
        }
        faults.throwIfAny();
        return plan;
    }

    /** It plans no step, so the job's tables and targets may be gone. */
    public static LogHolds holdsOf(JobFile file, Optional<JobHome> home) {
        Faults faults = new Faults();
        Planner planner = new Planner(file, home, Set.of(), faults);
        faults.throwIfAny();
        return new LogHolds(
                planner.home,
                planner.wiring.wired().keySet().stream()
                        .filter(step -> step.role().equals(Wiring.SOURCE))
                        .toList());
    }

    /** Plans as much of the job as its faults leave. */
    public static Survey survey(JobFile file, Optional<JobHome> home, Faults faults) {
        return new Planner(file, home, Set.of(), faults).planSteps();
    }

    private Survey planSteps() {
        Optional<DeadLetterQueue> letters =
                faults.attempt(() -> EnvOptions.letters(env, name)).flatMap(queue -> queue);
        List<Step> unplanned = new ArrayList<>(wiring.unwired());
        List<PlannedSink> sinks = new ArrayList<>();
        List<Runnable> serverChecks = new ArrayList<>();
        for (Wired wired : wiring.wired().values()) {
            Step step = wired.step();
            List<Producer> inputs = wired.inputs().stream()
                    .filter(producers::containsKey)
                    .map(producers::get)
                    .toList();
            if (!step.role().equals(Wiring.SINK)) {
                planProducer(wired, inputs)
                        .ifPresentOrElse(found -> producers.put(step, found), () -> unplanned.add(step));
                continue;
            }
            Optional<PlannedSink> sink = planSink(wired, inputs, letters);
            sink.ifPresentOrElse(sinks::add, () -> unplanned.add(step));
            serverChecks.add(() -> step.run(() -> {
                if (sink.isEmpty() || sink.get().sink().targets().isEmpty()) {
                    wired.factory(TableSinkFactory.class).checkServer(step.options());
                }
            }));
        }
        Plan plan = new Plan(name, home, env, List.copyOf(producers.values()), sinks);
        List<TableSource> sources =
                plan.sources().stream().map(PlannedSource::source).toList();
        sinks.forEach(sink -> sink.sink().noteSources(sources));
        return new Survey(plan, unplanned, serverChecks);
    }

    /** The job's name, for which no step is planned. */
    public static String nameOf(JobFile file) {
        return nameOf(file, Options.of("env", file.env(), EnvOptions.ALL));
    }

    static String nameOf(JobFile file, Options env) {
        return env.find(EnvOptions.NAME)
                .map(String::strip)
                .filter(given -> !given.isEmpty())
                .orElse(JobFile.baseName(file.path()));
    }

    /** The inputs are those that no fault keeps out. */
    private Optional<? extends Producer> planProducer(Wired wired, List<Producer> inputs) {
        if (inputs.size() < wired.inputs().size()) {
            return Optional.empty();
        }
        return switch (wired.step().role()) {
            case Wiring.SOURCE -> planSource(wired);
            case Wiring.TRANSFORM -> planTransform(wired, inputs);
            default -> faults.attempt(() -> planLookup(wired, inputs.get(0), inputs.get(1)));
        };
    }

    private <T> Optional<T> create(Class<T> type, Step step, Supplier<T> connectorCode) {
        return faults.salvage(type, () -> step.call(connectorCode));
    }

    private Optional<PlannedSource> planSource(Wired wired) {
        Step step = wired.step();
        var context = new SourceTableFactoryContext(step.connector(), step.options(), mode, wired.output(), leftOut);
        Optional<TableSource> created = create(TableSource.class, step, () -> {
            TableSource source = wired.factory(TableSourceFactory.class).createSource(context);
            if (source.getProducedCatalogTables().isEmpty()) {
                throw new JobException(step.connector() + " finds no table to read.");
            }
            return source;
        });
        return created.map(source -> new PlannedSource(step, source, List.copyOf(source.getProducedCatalogTables())))
                .filter(source -> !source.tables().isEmpty());
    }

    private Optional<PlannedTransform> planTransform(Wired wired, List<Producer> inputs) {
        Step step = wired.step();
        List<String> names = wired.inputs().stream()
                .map(wiring.wired()::get)
                .map(Wired::output)
                .toList();
        List<InputTable> tables =
                inputs.stream().flatMap(input -> input.output().stream()).toList();
        var context = new TransformTableFactoryContext(step.connector(), step.options(), mode, names, tables);
        TableTransformFactory factory = wired.factory(TableTransformFactory.class);
        return create(TableTransform.class, step, () -> factory.createTransform(context))
                .map(transform -> new PlannedTransform(step, transform, inputs, transform.tables()));
    }

    private static PlannedLookup planLookup(Wired wired, Producer facts, Producer dimension) {
        Step step = wired.step();
        Join join = Join.of(step.label(), wired.output(), step.options(), facts.output(), dimension.output());
        return new PlannedLookup(step, join, facts, dimension);
    }

    private Optional<PlannedSink> planSink(Wired wired, List<Producer> inputs, Optional<DeadLetterQueue> letters) {
        TableSinkFactory factory = wired.factory(TableSinkFactory.class);
        Step step = wired.step();
        List<InputTable> tables = inputs.stream()
                .flatMap(input -> input.output().stream())
                .filter(table -> faults.run(() -> step.run(() -> Capabilities.require(factory, table))))
                .toList();
        if (tables.isEmpty()) {
            return Optional.empty();
        }
        SinkTableFactoryContext context = new SinkTableFactoryContext(
                step.connector(),
                step.options(),
                mode,
                name,
                step.id(),
                tables,
                letters.map(queue -> queue.of(step.id(), Disclosure.ALL)).orElse(DeadLetters.NONE),
                home.owner(),
                home.of(step));
        Optional<TableSink> created = create(TableSink.class, step, () -> factory.createSink(context));
        if (letters.isPresent()
                && created.filter(sink -> !sink.can(Ability.DEAD_LETTERS)).isPresent()
                && !(factory instanceof KeepsDeadLetters)) {
            UserLog.warn(step.location() + ": " + step.connector()
                    + " keeps no dead letters, so a row that it refuses still fails the job.");
        }
        created.ifPresent(sink -> faults.run(() -> step.run(() -> requireDistinctNames(step, sink, tables))));
        return created.map(sink -> new PlannedSink(step, sink, inputs));
    }

    private static void requireDistinctNames(Step step, TableSink sink, List<InputTable> tables) {
        Map<TableId, CatalogTable> byId = new HashMap<>();
        for (InputTable input : tables) {
            CatalogTable namesake = byId.put(input.table().id(), input.table());
            if (namesake != null && (sink.delivery() == Delivery.KEYED || !namesake.equals(input.table()))) {
                throw new JobException(step.connector() + " gets two tables named " + namesake.id()
                        + " and cannot tell their rows apart.\n  Give each its own sink.");
            }
        }
    }
}

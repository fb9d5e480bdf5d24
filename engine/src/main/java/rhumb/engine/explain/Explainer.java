package rhumb.engine.explain;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import rhumb.api.explain.Explanation;
import rhumb.api.explain.Explanation.Letter;
import rhumb.api.explain.Explanation.Route;
import rhumb.api.explain.Explanation.Run;
import rhumb.api.explain.Verdict;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.engine.deadletter.DeadLetter;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.direct.TableFlows;
import rhumb.engine.explain.Judgement.Letters;
import rhumb.engine.plan.Disclosures;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.plan.TableNames;
import rhumb.engine.status.Phase;
import rhumb.engine.status.RunStatus;
import rhumb.engine.status.StatusReader;
import rhumb.engine.verify.TargetProbe;
import rhumb.spi.TableSource;
import rhumb.spi.error.JobException;
import rhumb.spi.source.SourceRows;

/** Explains rows of one table. It writes nothing and takes no lease, so the job may run meanwhile. For one thread. */
public final class Explainer implements AutoCloseable {
    /** For a job to reach the end of its log, besides the checkpoints that show it has delivered all before. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final int CHECKPOINTS_AWAITED = 4;
    private static final long PAUSE_MILLIS = 250;

    /** A key that has passed all checks. */
    public interface Question {
        /** The consumer takes a line now and then, while the job is waited for. */
        Explanation answer(Consumer<String> progress);
    }

    private record Settled(Look look, Optional<Standing> job) {}

    private final Plan plan;
    private final Optional<DeadLetterQueue> queue;
    private final TableId table;
    private final Duration interval;
    private final List<Way> ways = new ArrayList<>();

    /** Opens the table's targets, and reads no row. */
    public Explainer(Plan plan, String name, Optional<DeadLetterQueue> queue) {
        this.plan = plan;
        this.queue = queue;
        interval = Duration.ofMillis(plan.env().get(EnvOptions.CHECKPOINT_INTERVAL));
        table = TableNames.resolve(
                name,
                plan.sources().stream()
                        .flatMap(source -> source.tables().stream())
                        .map(CatalogTable::id)
                        .toList());
        TableFlows all = TableFlows.of(plan);
        all.flows().stream()
                .filter(flow -> flow.sourceTable().id().equals(table))
                .forEach(flow -> ways.add(Way.along(plan, all, flow)));
        for (PlannedSource source : plan.sources()) {
            source.tables().stream()
                    .filter(each -> each.id().equals(table) && source.can(TableSource.Ability.READ_ROWS))
                    .forEach(each -> ways.addAll(Way.throughLookups(all, source, each)));
        }
        if (ways.isEmpty()) {
            throw new JobException(
                    "cannot explain a row of " + table + ": its source cannot be asked for its present rows."
                            + "\n  That takes MySQL-CDC, Postgres-CDC or Jdbc. For rows that were refused, see the dead letters.");
        }
    }

    /** Refuses a text that is no key of the table. */
    public Question ask(String text) {
        List<RowKey> keys = ways.stream().map(way -> keyOn(way, text)).toList();
        return progress -> explain(keys, progress);
    }

    @Override
    public void close() {
        ways.stream().flatMap(way -> Optional.ofNullable(way.probe()).stream()).forEach(TargetProbe::close);
    }

    /** Two sources may each have a table of the name. */
    private RowKey keyOn(Way way, String text) {
        return RowKey.parse(
                text,
                way.table(),
                Disclosures.after(plan, way.source()).columnsOf(way.table()),
                ways.stream()
                        .filter(other -> other.source().equals(way.source()))
                        .map(Way::targetKey)
                        .toList());
    }

    private Explanation explain(List<RowKey> keys, Consumer<String> progress) {
        List<Route> routes = new ArrayList<>();
        Set<DeadLetter> letters = new LinkedHashSet<>();
        for (Way way : ways) {
            Settled settled;
            try (SourceRows source =
                    way.source().step().call(() -> way.source().source().openRows(table))) {
                settled = settle(way, source, keys.get(routes.size()), progress);
            }
            Look look = settled.look();
            List<DeadLetter> own = lettersOf(look);
            letters.addAll(own);
            Judgement judgement = Judgement.of(look, kindOf(!own.isEmpty()), settled.job());
            routes.add(new Route(
                    look.trace().stages(),
                    way.target(),
                    look.rows(),
                    look.caveat(),
                    judgement.verdict(),
                    judgement.sentence()));
        }
        Route gravest =
                routes.stream().min(Comparator.comparing(Route::verdict)).orElseThrow();
        List<String> inStep = routes.stream()
                .filter(route -> route.verdict() == Verdict.IN_STEP)
                .map(Route::target)
                .distinct()
                .toList();
        return new Explanation(
                table,
                keys.get(0).text(),
                gravest.verdict(),
                gravest.verdict() == Verdict.IN_STEP
                        ? Judgement.inStep(inStep, kindOf(!letters.isEmpty())).sentence()
                        : gravest.sentence(),
                List.copyOf(routes),
                letters.stream()
                        .map(letter -> new Letter(
                                letter.step(), letter.time(), Optional.ofNullable(letter.position()), letter.reason()))
                        .toList(),
                status().map(Explainer::runOf));
    }

    /**
     * Beside a job that keeps up, a difference is real only if the source's row stays as it is while the job delivers
     * all that was logged before.
     */
    private Settled settle(Way way, SourceRows source, RowKey key, Consumer<String> progress) {
        Look look = Look.at(plan, way, source, key);
        TargetProbe probe = way.probe();
        if (probe == null || !look.isOutOfStep() || !lettersOf(look).isEmpty()) {
            return new Settled(look, Optional.empty());
        }
        long deadline = System.nanoTime()
                + PATIENCE.plus(interval.multipliedBy(CHECKPOINTS_AWAITED)).toNanos();
        BooleanSupplier hasDelivered = null;
        boolean hasChanged = false;
        while (true) {
            Optional<RunStatus> status = status();
            Optional<Standing> job = Standing.of(
                    status.orElse(null),
                    plan.home().folder(),
                    way.source().step().id(),
                    table.toString(),
                    PATIENCE.plus(interval));
            if (job.isPresent()) {
                return new Settled(look, job);
            }
            boolean isLive = status.orElseThrow().phase().isLive();
            if (isLive && hasDelivered == null) {
                hasDelivered = way.source().step().call(() -> probe.catchUp(PATIENCE));
            }
            boolean decides = hasDelivered != null && hasDelivered.getAsBoolean();
            Look before = look;
            look = Look.at(plan, way, source, key);
            boolean differs = !look.trace().rows().equals(before.trace().rows());
            hasChanged |= differs;
            if (!look.isOutOfStep() || !isLive || (decides && !differs)) {
                return new Settled(look, Optional.empty());
            } else if (System.nanoTime() - deadline > 0) {
                return new Settled(
                        look,
                        Optional.of(
                                hasChanged
                                        ? Standing.BUSY_ROW
                                        : Standing.behind("has not delivered the latest changes")));
            } else if (differs) {
                // The wait starts again, for the log as it ends now.
                hasDelivered = null;
            }
            progress.accept(way.target() + " is not in step: waiting for the job to deliver what it has read");
            pause();
        }
    }

    private static void pause() {
        try {
            Thread.sleep(PAUSE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new JobException("stopped while waiting for the job.", e);
        }
    }

    private List<DeadLetter> lettersOf(Look look) {
        return queue.stream()
                .flatMap(kept -> kept.letters().stream())
                .filter(look.trace()::isNamedBy)
                .toList();
    }

    private Letters kindOf(boolean hasLetter) {
        return hasLetter ? Letters.SOME_FOR_THE_ROW : queue.isPresent() ? Letters.NONE_FOR_THE_ROW : Letters.NOT_KEPT;
    }

    private Optional<RunStatus> status() {
        return StatusReader.read(plan.home().folder());
    }

    private static Run runOf(RunStatus status) {
        Phase phase = status.phase();
        return new Run(
                phase.label(),
                Optional.ofNullable(status.lagMillis())
                        .filter(lag -> phase.isLive())
                        .map(Duration::ofMillis),
                status.errors().stream()
                        .filter(error -> phase == Phase.FAILED || phase == Phase.RESTARTING)
                        .reduce((earlier, later) -> later)
                        .map(RunStatus.Fault::message));
    }
}

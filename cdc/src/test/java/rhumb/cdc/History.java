package rhumb.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rhumb.cdc.ModelTables.Kind;
import rhumb.cdc.document.Documents;
import rhumb.cdc.fetch.Worker;
import rhumb.cdc.links.LinkStore;
import rhumb.cdc.log.ChangeLog;
import rhumb.cdc.log.LogPositions;
import rhumb.cdc.plan.Bounds;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.snapshot.ChunkSource;
import rhumb.cdc.snapshot.SnapshotEvents;
import rhumb.cdc.state.CdcSplit;
import rhumb.cdc.state.EnumeratorState;
import rhumb.cdc.state.StateCodec;
import rhumb.core.event.Resync;
import rhumb.core.event.Row;
import rhumb.core.event.Truncation;
import rhumb.core.table.TableId;
import rhumb.spi.SourceDemands;
import rhumb.spi.SourceStatus;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.StepFolder;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.source.OnTruncate;
import rhumb.spi.source.PresentTables;
import rhumb.testing.cdc.ModelFlink;
import rhumb.testing.cdc.ModelSinks;
import rhumb.testing.jobs.Collected;

/** One seeded life of a job: the real source between a model database and model targets, all on one thread. */
final class History implements Database, AutoCloseable {
    private static final int MOST_STEPS = 50_000;

    /** Where a history crashes, if it comes there. */
    enum Moment {
        ROUND_WANTED(SnapshotEvents.RoundWanted.class::isInstance),
        INSIDE_A_CHUNK(seen -> seen instanceof Row row && "snapshot".equals(row.position())),
        INSIDE_A_LATER_CHUNK(seen -> seen instanceof Row row && "snapshot".equals(row.position()) && row.isReread()),
        CHUNK_EMITTED(SnapshotEvents.ChunkEmitted.class::isInstance),
        CHUNK_SAVED(SnapshotEvents.ChunkSaved.class::isInstance),
        CHUNK_NOTED(SnapshotEvents.ChunkNoted.class::isInstance),
        HAND_OVER(SnapshotEvents.RoundDone.class::isInstance),
        INSIDE_A_TRANSACTION(seen -> seen instanceof Row row && !"snapshot".equals(row.position())),
        TRUNCATION(Truncation.class::isInstance),
        RESYNC_BEGUN(seen -> seen instanceof Resync resync && resync.phase() == Resync.Phase.BEGIN),
        RESYNC_ENDED(seen -> seen instanceof Resync resync && resync.phase() == Resync.Phase.END),
        CHECKPOINT_TAKEN(ModelFlink.Milestone.CHECKPOINT_TAKEN::equals),
        CHECKPOINT_COMPLETE(ModelFlink.Milestone.CHECKPOINT_COMPLETE::equals);

        @SuppressWarnings("ImmutableEnumChecker") // None has state.
        private final Predicate<Object> test;

        Moment(Predicate<Object> test) {
            this.test = test;
        }
    }

    /** The job's sinks. */
    enum Sinks {
        KEYED,
        KEYED_EXACTLY_ONCE,
        APPENDING,
        BOTH
    }

    final List<Moment> crashes = new ArrayList<>();

    /** The logged changes of one table that came between two rows of a later reading of the other, with no restart. */
    int changesAmidReadings;

    private final Map<TableId, Integer> changesSinceLastRow = new HashMap<>();

    private final Random random;
    private final Sinks kind;
    private final ModelTables tables;
    private final Collected keyed = new Collected();
    private final Collected appending = new Collected();
    private final ModelSinks sinks;
    private final List<Deque<BooleanSupplier>> workers = new ArrayList<>();
    private final int chunkRows;
    private final boolean uniqueKeys;

    /** Where truncations are ignored, none occurs, and no first reading removes what a crash has left in the target. */
    private final OnTruncate onTruncate;

    private List<TableId> captured;
    private ModelFlink<CdcSplit, EnumeratorState> flink;
    private Moment awaited;
    private boolean due;

    History(long seed, Sinks kind) {
        this.kind = kind;
        random = new Random(new SplittableRandom(seed).nextLong());
        // A sink that appends gets no rows for a rewrite.
        boolean rewrites = kind != Sinks.APPENDING && random.nextBoolean();
        onTruncate = random.nextBoolean() ? OnTruncate.IGNORE : OnTruncate.APPLY;
        List<Kind> statements = new ArrayList<>(Collections.nCopies(rewrites ? 2 : 0, Kind.REWRITE));
        if (onTruncate == OnTruncate.APPLY) {
            statements.add(Kind.TRUNCATION);
        }
        tables = new ModelTables(random, statements, 5 + random.nextInt(40));
        sinks = new ModelSinks(
                kind == Sinks.APPENDING ? null : keyed,
                kind == Sinks.APPENDING || kind == Sinks.BOTH ? appending : null);
        chunkRows = 1 + random.nextInt(6);
        uniqueKeys = random.nextInt(5) > 0;
        captured = ModelTables.IDS.subList(0, 1 + random.nextInt(2));
        // A row of an earlier job, which the first reading must remove.
        if (onTruncate == OnTruncate.APPLY) {
            captured.forEach(id ->
                    keyed.add(Row.insert(new ModelCodec().map(new ModelCodec.Schema(id)), 0, new Object[] {99, -1})));
        }
    }

    /** Throws unless each target ends equal to its table. */
    void live() {
        start(ModelFlink.Checkpoint.NONE);
        if (captured.size() == 1 && random.nextBoolean()) {
            // The job gains a table once its first load is over, while the writes go on.
            runUntil(() -> flink.readings().anyMatch(SourceStatus.Reading::caughtUp));
            flink.close();
            changesSinceLastRow.clear();
            captured = ModelTables.IDS;
            tables.allowMoreWrites();
            start(flink.lastCheckpoint());
            if (random.nextBoolean()) {
                crashAt(Moment.INSIDE_A_CHUNK);
            }
        }
        for (int left = random.nextInt(5); left > 0; left--) {
            crashAt(Moment.values()[random.nextInt(Moment.values().length)]);
        }
        awaited = null;
        runUntil(tables::isQuiet);
        if (random.nextBoolean()) {
            crash();
            runUntil(() -> flink.readings().anyMatch(SourceStatus.Reading::caughtUp));
        } else {
            runUntil(this::hasReachedTheEnd);
            // The end of a resync may follow in a batch of its own.
            int[] left = {200};
            runUntil(() -> left[0]-- == 0);
        }
        flink.checkpoint();
        captured.forEach(this::assertEqual);
    }

    private void crashAt(Moment moment) {
        awaited = moment;
        runUntil(() -> due || (tables.isQuiet() && hasReachedTheEnd()));
        if (due) {
            crashes.add(moment);
            due = false;
            crash();
        }
    }

    private boolean hasReachedTheEnd() {
        return flink.readings()
                .anyMatch(reading -> reading.details().position().equals(Integer.toString(tables.log.size())));
    }

    private void assertEqual(TableId id) {
        if (kind != Sinks.APPENDING) {
            assertThat(rowsOf(keyed, id))
                    .as("the keyed target of %s", id)
                    .isEqualTo(tables.latest(id).rows());
        }
        if ((kind == Sinks.APPENDING || kind == Sinks.BOTH) && tables.latest(id).revision() == 0) {
            appending.assertEachChangeCameOnce(id.table());
            assertThat(rowsOf(appending, id))
                    .as("the appended changes of %s", id)
                    .isEqualTo(tables.latest(id).rows());
        }
    }

    private static Map<Object, Object> rowsOf(Collected target, TableId id) {
        return target.table(id.table()).values().stream()
                .collect(Collectors.toMap(row -> row.get(0), row -> row.get(1)));
    }

    private void runUntil(BooleanSupplier condition) {
        for (int step = 0; !condition.getAsBoolean(); step++) {
            assertThat(step < MOST_STEPS).as("the job gets on").isTrue();
            int choice = random.nextInt(100);
            if (choice < 4) {
                tables.letOthersWork();
            } else if (choice < 6) {
                flink.requestCheckpoint();
            } else if (choice < 35 || !flink.step()) {
                work();
            }
        }
    }

    private void work() {
        Deque<BooleanSupplier> steps = workers.isEmpty() ? null : workers.get(random.nextInt(workers.size()));
        if (steps != null && !steps.isEmpty() && !steps.element().getAsBoolean()) {
            steps.poll();
        }
    }

    private void crash() {
        changesSinceLastRow.clear();
        // What the job has read may be overwritten before it reads again.
        IntStream.range(0, 5).forEach(unused -> tables.letOthersWrite());
        // DDL that a job finds ahead of it puts a reading off.
        if (random.nextBoolean()) {
            tables.letOthersDefine();
        }
        if (random.nextBoolean()) {
            flink.failOver();
        } else {
            flink.close();
            // A job may gain a table while it is stopped.
            captured = random.nextBoolean() ? ModelTables.IDS : captured;
            start(flink.lastCheckpoint());
        }
    }

    private void start(ModelFlink.Checkpoint checkpoint) {
        Map<TableId, CdcPlan.PlannedTable> planned = new LinkedHashMap<>();
        ModelCodec mapper = new ModelCodec();
        captured.forEach(
                id -> planned.put(id, new CdcPlan.PlannedTable(mapper.map(new ModelCodec.Schema(id)), mapper, false)));
        SourceDemands demands = sinks.demands(DeadLetters.NONE, new StepFolder(Path.of("never-written")));
        CdcPlan plan = new CdcPlan(
                        planned,
                        new Documents(List.of(), null),
                        Map.of(),
                        new Bounds(true, true, false, false, null),
                        chunkRows,
                        2,
                        kind == Sinks.KEYED_EXACTLY_ONCE,
                        true,
                        onTruncate,
                        null)
                .meeting(demands);
        flink = new ModelFlink<>(
                new CdcFlinkSource(plan, this, demands.folder(), name -> newWorker()),
                1 + random.nextInt(3),
                checkpoint,
                sinks,
                random,
                this::observe);
    }

    private void observe(Object seen) {
        due |= awaited != null && awaited.test.test(seen) && random.nextBoolean();
        if (seen instanceof Row row && "snapshot".equals(row.position())) {
            changesAmidReadings += changesSinceLastRow.getOrDefault(row.table().id(), 0);
            changesSinceLastRow.put(row.table().id(), 0);
        } else if (seen instanceof Row row) {
            changesSinceLastRow.replaceAll(
                    (id, changes) -> id.equals(row.table().id()) ? changes : changes + 1);
        } else if (seen instanceof SnapshotEvents.RoundDone || seen instanceof Resync || seen instanceof Truncation) {
            changesSinceLastRow.clear();
        }
    }

    private Worker newWorker() {
        Deque<BooleanSupplier> steps = new ArrayDeque<>();
        workers.add(steps);
        return new Worker() {
            @Override
            public void repeat(BooleanSupplier step) {
                steps.add(step);
            }

            @Override
            public void stop() {
                workers.remove(steps);
            }
        };
    }

    @Override
    public StateCodec codec() {
        return new ModelCodec();
    }

    @Override
    public ChunkSource openChunks(CdcPlan plan) {
        return new ModelChunks(tables, plan.fetchRows());
    }

    @Override
    public ChangeLog openLog(CdcPlan plan, LinkStore store, SourceStatus status) {
        return new ModelLog(tables, plan, uniqueKeys);
    }

    @Override
    public LogPositions openPositions() {
        throw new UnsupportedOperationException("only the planner asks");
    }

    @Override
    public List<TableId> matchingTables(SourceTableFactoryContext context) {
        throw new UnsupportedOperationException("only the engine asks");
    }

    @Override
    public Map<TableId, Long> estimatedRows(List<TableId> ids) {
        throw new UnsupportedOperationException("only a plan's report asks");
    }

    @Override
    public Function<CdcPlan.PlannedTable, PresentTables.Table> tableOpener() {
        throw new UnsupportedOperationException("only a comparison asks");
    }

    @Override
    public void close() {
        keyed.close();
        appending.close();
    }
}

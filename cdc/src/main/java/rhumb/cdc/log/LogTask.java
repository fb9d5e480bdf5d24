package rhumb.cdc.log;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.fetch.BackgroundFetcher;
import rhumb.cdc.links.LinkStore;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.LinkState;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.LogPosition;
import rhumb.cdc.state.LogState;
import rhumb.cdc.state.PendingResync;
import rhumb.cdc.state.SavedSchemas;
import rhumb.cdc.state.SnapshotProgress;
import rhumb.cdc.state.TableState;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** The work of the log's thread, from a state to the next pause. */
final class LogTask {
    /** Where a resumed state comes from. */
    enum Origin {
        RESTART,
        PAUSE,
        SNAPSHOT
    }

    private final CdcPlan plan;
    private final ChangeLog log;
    private final LinkStore store;
    private final IncrementalSnapshot incremental;
    private final AskedResyncs asked;
    private final BackgroundFetcher.Output<EventBatch> output;

    LogTask(
            CdcPlan plan,
            ChangeLog log,
            LinkStore store,
            IncrementalSnapshot incremental,
            AskedResyncs asked,
            BackgroundFetcher.Output<EventBatch> output) {
        this.plan = plan;
        this.log = log;
        this.store = store;
        this.incremental = incremental;
        this.asked = asked;
        this.output = output;
    }

    /** Fixes the start. No row may be sent before a checkpoint holds it, or a restart would choose a later one. */
    BackgroundFetcher.Task start() {
        return () -> {
            LogPosition position = plan.bounds().readsLog() ? new LogStart(plan, log.positions()).first() : null;
            CapturedTables none =
                    new CapturedTables(new SavedSchemas(log.schemasAt(position)), Map.of(), 0, LinkState.NONE);
            LogState state = log.started(new LogState(position, Map.of(), reconcile(none), null));
            EventBatcher batcher = new EventBatcher(state, store, output);
            if (plan.bounds().readsTables()) {
                ChangeLog.ReadableTables readable = log.readable(state);
                new Resyncs(plan, batcher)
                        .beginAll(
                                log.relinked(readable.begunIn(state.captured())),
                                readable.readings().keySet());
            }
            batcher.send(EventBatch.Then.PAUSE, null);
            return false;
        };
    }

    BackgroundFetcher.Task resume(LogState saved, Origin origin) {
        return new BackgroundFetcher.Task() {
            private @Nullable Following following;

            @Override
            public boolean step() throws SQLException, InterruptedException {
                if (following != null) {
                    return following.step();
                }
                following = goOn(saved, origin);
                return following != null;
            }
        };
    }

    /** Null where the source pauses or ends before it reads the log. */
    private @Nullable Following goOn(LogState restored, Origin origin) throws SQLException, InterruptedException {
        asked.checkpointed();
        LogState saved = origin == Origin.RESTART ? mindingLostChunks(restored) : restored;
        CapturedTables captured = reconcile(saved.captured());
        LogPosition position = new LogStart(plan, log.positions()).resume(saved);
        if (saved.captured().isSnapshotUnderWay()) {
            // Readers hold chunks of this round, so the tables stay as they are until it is over.
            new EventBatcher(saved, store, output).send(EventBatch.Then.PAUSE, null);
            return null;
        }
        LogState state = new LogState(position, saved.sent(), saved.captured(), saved.journal());
        EventBatcher batcher = new EventBatcher(state, store, output);
        if (position == null) {
            boolean done = captured.tablesToRead().isEmpty();
            batcher.moveTo(done ? captured : log.readable(state.with(captured)).begunIn(captured));
            batcher.send(done ? EventBatch.Then.END : EventBatch.Then.PAUSE, null);
            return null;
        }
        Resyncs resyncs = new Resyncs(plan, batcher);
        if (!position.server().equals(requireNonNull(saved.position()).server())) {
            UserLog.info("Going on with the server " + position.server() + ", at " + position.offset() + ".");
            // Chunks are read ahead of the position, so they may hold transactions that this server never got.
            boolean all = saved.position().mayBeAheadOfStandbys();
            captured = captured.withEach(table -> table.resync() == null && !all
                    ? table
                    : resyncs.request(table, "the job has moved to another server since it was read"));
        }
        batcher.moveTo(log.resumed(captured, resyncs));
        return new Following(
                batcher,
                origin == Origin.SNAPSHOT
                        ? log.positions().end()
                        : captured.lastWatermark().orElse(position.offset()));
    }

    /** A keyed target may hold rows read after the checkpoint, which only changes that a later watermark hides remove. */
    private LogState mindingLostChunks(LogState saved) {
        return plan.feedsAppending() || saved.position() == null
                ? saved
                : saved.with(saved.captured()
                        .withEach(table -> table.reading() != null
                                        || (table.followed()
                                                && !table.coverage().isAllRead())
                                ? table.inexact()
                                : table));
    }

    /** One follower after another, with the kept rows that fall due between them. */
    private final class Following {
        private final EventBatcher batcher;
        private LogOffset earliestStop;
        private @Nullable LogFollower follower;

        Following(EventBatcher batcher, LogOffset snapshotEnd) {
            this.batcher = batcher;
            earliestStop = snapshotEnd;
        }

        boolean step() throws SQLException, InterruptedException {
            try {
                EventBatch.Then then = follow();
                if (then == null) {
                    return true;
                } else if (then == EventBatch.Then.MORE) {
                    earliestStop = earliestStop.max(
                            requireNonNull(batcher.state().position()).offset());
                    return true;
                }
                batcher.send(then, null);
            } catch (JobException e) {
                batcher.send(EventBatch.Then.STOP, e);
            }
            return false;
        }

        private EventBatch.@Nullable Then follow() throws SQLException, InterruptedException {
            LogFollower open = follower;
            if (open == null) {
                log.sendKeptRows(batcher);
                open = new LogFollower(plan, log, batcher, incremental, earliestStop);
                follower = open;
            }
            boolean goesOn = false;
            try {
                EventBatch.Then then =
                        open.isBetweenTransactions() && asked.takeInto(batcher) ? EventBatch.Then.PAUSE : open.step();
                goesOn = then == null;
                return then;
            } finally {
                if (!goesOn) {
                    earliestStop = open.earliestStop();
                    follower = null;
                    open.close();
                }
            }
        }
    }

    /** Takes in the tables that the job file has gained, and lets go of those that it has lost. */
    private CapturedTables reconcile(CapturedTables captured) {
        new LogStart(plan, log.positions()).requireSameKeys(captured);
        Map<TableId, TableState> tables = new LinkedHashMap<>();
        plan.tables()
                .keySet()
                .forEach(id -> tables.put(
                        id,
                        Objects.requireNonNullElseGet(
                                captured.tables().get(id),
                                () -> newTable(id, !captured.tables().isEmpty()))));
        captured.tables().keySet().stream()
                .filter(id -> !plan.captures(id))
                .forEach(id -> UserLog.warn(id + " is no longer in the job. Its rows stay in the target."));
        return new CapturedTables(captured.schemas(), tables, captured.round(), captured.links());
    }

    private TableState newTable(TableId id, boolean late) {
        boolean reads = plan.bounds().readsTables();
        return new TableState(
                id,
                plan.planned(id).mapper().configuredKey(),
                0,
                !reads,
                plan.needsWatermarks(),
                reads ? SnapshotProgress.NOTHING : SnapshotProgress.EVERYTHING,
                null,
                plan.resyncsAtStart() ? PendingResync.FIRST : null,
                false,
                late);
    }
}

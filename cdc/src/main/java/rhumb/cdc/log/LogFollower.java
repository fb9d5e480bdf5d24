package rhumb.cdc.log;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.document.dirty.RowWatcher;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.LogPosition;
import rhumb.cdc.state.TableState;
import rhumb.core.table.TableId;
import rhumb.spi.error.UserLog;

/** Follows the log, and sends chunks between its transactions, until it has to pause or the source ends. The database's {@link LogReader} reports to it. */
public final class LogFollower implements AutoCloseable {
    private static final int READS_PER_BATCH = 32;

    private final CdcPlan plan;
    private final ChangeLog log;
    private final EventBatcher batcher;
    private final Resyncs resyncs;
    private final StaleTables stale;
    private final IncrementalSnapshot incremental;

    /** The end of the log as this run, or its last snapshot, found it. */
    private final LogOffset caughtUpAt;

    private final @Nullable LogOffset stopAt;

    /** A resync waits for this, so that one reading serves for every reason that the backlog holds. */
    private final LogOffset backlogEnd;

    private final LogReader reader;

    /** Both by folded name. */
    private final Map<TableId, TableState> followed = new HashMap<>();

    private final Map<TableId, TableOutput> outputs = new HashMap<>();

    /** The tables of documents, and what watches those that have been written since the last {@link #update}. */
    private final Map<TableId, TableId> watched = new HashMap<>();

    private final Map<TableId, RowWatcher> watchers = new HashMap<>();

    /** Runs ahead of the batcher's within a transaction. */
    private CapturedTables captured;

    private LogOffset boundary;

    /** The rows that have been sent may hold changes up to here. */
    private LogOffset earliestStop;

    /** Until here, DDL that is still to be read keeps the snapshot from beginning. */
    private LogOffset snapshotAt;

    private @Nullable LogOffset lastWatermark;
    private List<TableId> toRead = List.of();
    private boolean onlyRereads;
    private boolean hasFinishedResyncs;
    private boolean allRead;
    private boolean caughtUp;
    private int reads;

    /** @param earliestStop a snapshot may hold changes up to here */
    public LogFollower(
            CdcPlan plan, ChangeLog log, EventBatcher batcher, IncrementalSnapshot incremental, LogOffset earliestStop)
            throws SQLException {
        this.plan = plan;
        this.log = log;
        this.batcher = batcher;
        this.incremental = incremental;
        this.earliestStop = earliestStop;
        captured = batcher.state().captured();
        resyncs = new Resyncs(plan, batcher);
        plan.watched().keySet().forEach(id -> watched.put(captured.fold(id), id));
        stale = new StaleTables(plan, resyncs, captured::fold);
        boundary = requireNonNull(batcher.state().position()).offset();
        snapshotAt = boundary;
        caughtUpAt = log.positions().end();
        stopAt = plan.bounds().stopsAtLatest() ? caughtUpAt : plan.bounds().stopOffset();
        backlogEnd = stopAt != null && stopAt.isBefore(caughtUpAt) ? stopAt : caughtUpAt;
        noteNeeds();
        reader = log.open(this);
    }

    /**
     * Reads one event, and returns null; or returns why it has ended. After {@link EventBatch.Then#MORE}, kept rows have
     * been read or are due to be sent, and another follower goes on.
     */
    public EventBatch.@Nullable Then step() throws SQLException, InterruptedException {
        boolean between = !reader.isInTransaction();
        EventBatch.Then end = between ? betweenTransactions() : null;
        if (end == null && between && incremental.hasChunk() && isTimeToRead()) {
            sendChunk();
        } else if (end == null) {
            // While more is sure to come at once, batches may fill up.
            if (!reader.hasBuffered() && ((between && hasReached(caughtUpAt)) || ++reads % READS_PER_BATCH == 0)) {
                batcher.flush();
            }
            reader.advance();
        }
        return end;
    }

    private EventBatch.@Nullable Then betweenTransactions() throws SQLException, InterruptedException {
        if (!toRead.isEmpty() && reader.loadsBeforeSnapshots() && reader.loadKeptRows()) {
            return EventBatch.Then.MORE;
        }
        if (isTimeToRead() && tryToBeginSnapshot()) {
            return EventBatch.Then.PAUSE;
        }
        // Until the log has passed all that a reading saw, a move to another server calls for a new one.
        if (hasFinishedResyncs && hasReached(backlogEnd) && hasReached(earliestStop)) {
            resyncs.endFinished(table -> true);
            update(batcher.state().captured());
        }
        if (allRead && stopAt != null && hasReached(stopAt) && hasReached(earliestStop)) {
            if (!plan.bounds().stopsAtLatest() && stopAt.isBefore(earliestStop)) {
                UserLog.warn("the source ended at " + boundary + ", not at " + stopAt
                        + ", because it had got further by the start of this run or the end of its snapshot.");
            }
            return EventBatch.Then.END;
        }
        if ((!allRead && batcher.state().tableToSend().isPresent()) || reader.loadKeptRows()) {
            return EventBatch.Then.MORE;
        }
        if (!caughtUp && allRead && !reader.lacksKeptRows() && hasReached(caughtUpAt) && hasReached(earliestStop)) {
            caughtUp = true;
            batcher.send(EventBatch.Then.CAUGHT_UP, null);
        }
        return null;
    }

    private boolean isTimeToRead() {
        return !toRead.isEmpty() && hasReached(earliestStop) && (!onlyRereads || hasReached(backlogEnd));
    }

    /** True if a checkpoint must come first. Without it a restart could follow a table from a later place than its rows are of. */
    private boolean tryToBeginSnapshot() throws SQLException, InterruptedException {
        if (!hasReached(snapshotAt)
                || !incremental.lacksAnyOf(toRead)
                || toRead.stream().allMatch(log::holdsBack)) {
            return false;
        }
        batcher.flush();
        ChangeLog.ReadableTables readable = log.readable(batcher.state());
        CapturedTables found = batcher.state().captured().with(readable.schemas());
        Map<TableId, TableState.Reading> besideLog = new HashMap<>();
        Map<TableId, TableState.Reading> inRound = new HashMap<>();
        boolean begins = false;
        for (var reading : readable.readings().entrySet()) {
            TableState table = requireNonNull(found.tables().get(reading.getKey()));
            KeyOrder order = log.keyOrderOf(found.schemaOf(table.id()).orElseThrow());
            (incremental.takes(table, order) ? besideLog : inRound).put(table.id(), reading.getValue());
            begins |= !table.hasBegunReading();
        }
        found = found.withEach(table -> besideLog.containsKey(table.id()) ? table.beingRead(null) : table);
        update(log.relinked(inRound.isEmpty() ? found : found.inNextRound(inRound)));
        resyncs.beginAll(captured, readable.readings().keySet());
        update(batcher.state().captured());
        incremental.add(captured, besideLog);
        snapshotAt = Objects.requireNonNullElse(readable.retryAt(), snapshotAt);
        return begins || captured.isSnapshotUnderWay();
    }

    private void sendChunk() throws SQLException, InterruptedException {
        batcher.moveTo(captured);
        batcher.leaveLog();
        incremental.sendChunk(batcher);
        update(batcher.state().captured());
        batcher.moveTo(captured);
        earliestStop = log.positions().end();
        if (hasReached(earliestStop)) {
            batcher.idle();
        }
        batcher.flush();
    }

    LogOffset earliestStop() {
        return earliestStop;
    }

    boolean isBetweenTransactions() {
        return !reader.isInTransaction();
    }

    public EventBatcher batcher() {
        return batcher;
    }

    public StaleTables stale() {
        return stale;
    }

    public CapturedTables captured() {
        return captured;
    }

    /** Where the present transaction starts. */
    public LogOffset boundary() {
        return boundary;
    }

    public boolean hasReached(LogOffset offset) {
        return !boundary.isBefore(offset);
    }

    /** Whether the present transaction was in the log already when this follower began. */
    public boolean isInBacklog() {
        return !hasReached(caughtUpAt);
    }

    /** Whether it stands between two transactions, with all the rows that it must keep. */
    public boolean isReady() {
        return !reader.isInTransaction() && !reader.lacksKeptRows();
    }

    /** The job's name for the table of that folded one, if its changes are sent or make documents dirty. */
    public @Nullable TableId wanted(TableId folded) {
        TableState table = followed.get(folded);
        return table == null ? watched.get(folded) : table.id();
    }

    /** As {@link #outputOf}, for documents. */
    public @Nullable RowWatcher watcherOf(TableId folded) {
        TableId id = watched.get(folded);
        return id == null
                ? null
                : watchers.computeIfAbsent(
                        folded,
                        name -> new RowWatcher(
                                plan.documents().all(),
                                plan.catalogTable(captured.schemaOf(id).orElseThrow()),
                                batcher::noteChange));
    }

    /** The table of that folded name, if its changes are sent. */
    public @Nullable TableState followed(TableId folded) {
        return followed.get(folded);
    }

    /** Where the rows of a table go, until the next {@link #update}; null if they are not sent. Its schema must be known. */
    public @Nullable TableOutput outputOf(TableId folded) {
        TableOutput output = outputs.get(folded);
        TableState state = output == null ? followed.get(folded) : null;
        if (state != null) {
            output = new TableOutput(plan, log, captured.schemaOf(state.id()).orElseThrow(), state, batcher, stale);
            outputs.put(folded, output);
        }
        return output;
    }

    /** A transaction has ended, or an event outside any has gone by. */
    public void passed(LogPosition position) {
        boundary = position.offset();
        if (lastWatermark != null && hasReached(lastWatermark)) {
            update(captured.withEach(TableState::withoutWatermarks));
        }
        if (stale.any()) {
            watchers.clear();
            watched.forEach((folded, id) ->
                    stale.causeOf(folded).ifPresent(cause -> new TableEvents(plan, batcher, "").rewritten(id, cause)));
            CapturedTables settled = stale.settle(captured);
            if (!settled.equals(captured)) {
                update(log.relinked(settled));
            }
        }
        batcher.moveTo(position, captured);
    }

    /** The change is part of the state once the present transaction has {@linkplain #passed passed}. */
    public void update(CapturedTables changed) {
        CapturedTables before = captured;
        Map<TableId, TableState> followedBefore = new HashMap<>(followed);
        captured = changed;
        watchers.clear();
        noteNeeds();
        // The others stay, as one may be counting a transaction's rows.
        outputs.keySet()
                .removeIf(id -> !Objects.equals(followedBefore.get(id), followed.get(id))
                        || !before.schemaOf(id).equals(changed.schemaOf(id)));
        reader.tablesChanged();
    }

    private void noteNeeds() {
        followed.clear();
        captured.tables().values().stream()
                .filter(TableState::followed)
                .forEach(table -> followed.put(captured.fold(table.id()), table));
        toRead = captured.tablesToRead();
        incremental.tablesChanged(captured, toRead);
        onlyRereads = toRead.stream()
                .allMatch(id -> requireNonNull(captured.tables().get(id)).isRereading());
        hasFinishedResyncs = captured.tables().values().stream().anyMatch(Resyncs::isFinished);
        allRead = captured.isAllRead();
        lastWatermark = captured.lastWatermark().orElse(null);
    }

    @Override
    public void close() {
        reader.close();
    }
}

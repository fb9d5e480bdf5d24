package rhumb.cdc.snapshot;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.document.dirty.BuildMessage;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.state.CdcSplit;
import rhumb.cdc.state.ChunkAssignment;
import rhumb.cdc.state.ChunkAssignment.Stage;
import rhumb.cdc.state.EnumeratorState;
import rhumb.cdc.state.KeyRange;
import rhumb.cdc.state.SnapshotProgress;
import rhumb.cdc.state.SnapshotRound;
import rhumb.cdc.state.SnapshotTable;
import rhumb.core.table.TableId;
import rhumb.spi.SourceStatus;

/** Gives one reader the log, and spreads the chunks of each snapshot that this reader asks for over all of them. */
public final class CdcEnumerator implements SplitEnumerator<CdcSplit, EnumeratorState> {
    private static final int NOBODY = -1;

    private record Emitted(int reader, long rows) {}

    private final SplitEnumeratorContext<CdcSplit> context;
    private final SourceStatus status;
    private final CdcPlan plan;
    private final Supplier<ChunkSource> sources;
    private final Deque<Integer> requests = new ArrayDeque<>();
    private final Map<Long, Emitted> emitted = new HashMap<>();
    /** Empty until the log's reader has asked for the round in this run. */
    private final Map<TableId, SnapshotTable> tables = new HashMap<>();

    private final List<BuildMessage> relayed = new ArrayList<>();
    private boolean logAssigned;
    private boolean ended;
    private int round;
    private ChunkAssigner assigner;
    private long rowsRead;
    private Map<TableId, Long> estimates = Map.of();
    private long estimatedRows;
    private int waitingReader = NOBODY;
    private @Nullable ChunkSource cutter;
    private boolean cutting;
    private boolean checkpointAsked;
    private long completedCheckpoint;
    private long outlivedCheckpoint;

    public CdcEnumerator(
            CdcPlan plan,
            Supplier<ChunkSource> sources,
            SplitEnumeratorContext<CdcSplit> context,
            EnumeratorState state) {

        this.context = context;
        status = SourceStatus.register(context.metricGroup());
        this.plan = plan;
        this.sources = sources;
        logAssigned = state.logAssigned();
        ended = state.ended();
        round = state.round();
        rowsRead = state.rowsRead();
        assigner = new ChunkAssigner(state.assignments());
    }

    @Override
    public void start() {}

    @Override
    public void addReader(int reader) {
        if (!logAssigned && reader == 0) {
            logAssigned = true;
            context.assignSplit(new CdcSplit.LogSplit(null, null), reader);
        }
        if (ended) {
            context.signalNoMoreSplits(reader);
        }
        relay();
    }

    @Override
    public void handleSplitRequest(int reader, @Nullable String host) {
        requests.add(reader);
        dispatch();
    }

    @Override
    public void addSplitsBack(List<CdcSplit> splits, int reader) {
        outlivedCheckpoint = completedCheckpoint;
        relayed.clear();
        requests.removeIf(asker -> asker == reader);
        emitted.values().removeIf(range -> range.reader() == reader);
        if (waitingReader == reader) {
            waitingReader = NOBODY;
        }
        for (CdcSplit split : splits) {
            if (split instanceof CdcSplit.ChunkSplit range) {
                TableId table = range.table().id();
                assigner.find(table, Stage.ASSIGNED, id -> range.round() == round && id == range.id())
                        .ifPresent(assignment -> assigner.replace(table, assignment.in(Stage.WAITING)));
            } else {
                logAssigned = false;
            }
        }
        dispatch();
    }

    @Override
    public void handleSourceEvent(int reader, SourceEvent event) {
        if (event instanceof BuildMessage message) {
            relayed.add(message);
            relay();
            return;
        } else if (event instanceof SnapshotEvents.RoundWanted wanted) {
            begin(wanted.round());
            waitingReader = reader;
        } else if (event instanceof SnapshotEvents.ChunkEmitted range && range.round() == round) {
            emitted.put(range.id(), new Emitted(reader, range.rows()));
        } else if (event instanceof SnapshotEvents.ChunkSaved range) {
            note(range);
            context.sendEventToSourceReader(reader, new SnapshotEvents.ChunkNoted(range.splitId()));
        } else if (event instanceof SnapshotEvents.StillRunning running) {
            outlivedCheckpoint = Math.max(outlivedCheckpoint, running.checkpoint());
            relay();
        } else if (event instanceof SnapshotEvents.Ended) {
            ended = true;
            context.registeredReaders().keySet().forEach(context::signalNoMoreSplits);
        }
        dispatch();
    }

    /** In the order of their coming, to each reader that can take them. */
    private void relay() {
        if (outlivedCheckpoint >= completedCheckpoint) {
            relayed.removeIf(message -> {
                boolean present = context.registeredReaders().containsKey(message.to());
                if (present) {
                    context.sendEventToSourceReader(message.to(), message);
                }
                return present;
            });
        }
    }

    private void begin(SnapshotRound wanted) {
        if (wanted.number() != round) {
            round = wanted.number();
            assigner = ChunkAssigner.of(wanted);
            rowsRead = 0;
            emitted.clear();
            checkpointAsked = false;
        }
        estimates = wanted.estimatedRows();
        estimatedRows = estimates.values().stream().mapToLong(Long::longValue).sum();
        tables.clear();
        wanted.tables().forEach(table -> tables.put(table.id(), table));
    }

    private void note(SnapshotEvents.ChunkSaved range) {
        if (range.round() == round
                && assigner.find(range.table(), Stage.ASSIGNED, id -> id == range.id())
                        .isPresent()) {
            assigner.replace(range.table(), new ChunkAssignment(range.id(), Stage.DONE, range.coverage()));
            emitted.remove(range.id());
            rowsRead += range.rows();
            if (!range.coverage().isAllRead()) {
                assigner.abandon(range.table());
            }
        }
    }

    private void dispatch() {
        // Flink fails a stop if anything is sent to a reader that the stop's savepoint has ended.
        if (tables.isEmpty() || outlivedCheckpoint < completedCheckpoint) {
            return;
        }
        Map<TableId, Long> unread = new HashMap<>(estimates);
        unread.keySet().removeIf(table -> !assigner.isOpen(table));
        status.unreadTables(unread);
        if (assigner.isDone()) {
            status.snapshotFinished();
            if (context.registeredReaders().containsKey(waitingReader)) {
                context.sendEventToSourceReader(
                        waitingReader, new SnapshotEvents.RoundDone(round, assigner.coverage()));
                waitingReader = NOBODY;
            }
            return;
        }
        assign();
        cutAhead();
        long rows =
                rowsRead + emitted.values().stream().mapToLong(Emitted::rows).sum();
        status.snapshotProgress(rows, Math.max(1, Math.max(rows, estimatedRows)));
        askForCheckpointIfAllEmitted();
    }

    private void assign() {
        requests.removeIf(reader -> !context.registeredReaders().containsKey(reader));
        for (ChunkAssigner.Entry entry :
                assigner.in(Stage.WAITING).limit(requests.size()).toList()) {
            ChunkAssignment assignment = entry.assignment();
            assigner.replace(entry.table(), assignment.in(Stage.ASSIGNED));
            SnapshotTable table = requireNonNull(tables.get(entry.table()));
            context.assignSplit(
                    new CdcSplit.ChunkSplit(
                            round,
                            assignment.id(),
                            table,
                            new SnapshotProgress(List.of()),
                            assignment.range(),
                            0,
                            false),
                    requests.remove());
        }
    }

    private void cutAhead() {
        if (cutting || assigner.in(Stage.WAITING).count() >= context.currentParallelism()) {
            return;
        }
        ChunkAssigner.Entry uncut = assigner.in(Stage.UNCUT).findFirst().orElse(null);
        if (uncut == null) {
            return;
        }
        cutting = true;
        ChunkAssigner asked = assigner;
        SnapshotTable table = requireNonNull(tables.get(uncut.table()));
        ChunkSource source = cutter == null ? sources.get() : cutter;
        cutter = source;
        context.callAsync(() -> cut(source, table, uncut.assignment().range()), (front, failure) -> {
            cutting = false;
            if (failure != null) {
                throw failure instanceof RuntimeException known ? known : new IllegalStateException(failure);
            }
            if (front.isEmpty()) {
                asked.abandon(table.id());
            } else {
                asked.find(table.id(), Stage.UNCUT, id -> true)
                        .ifPresent(assignment -> asked.cut(table.id(), assignment, front.get()));
            }
            if (assigner.in(Stage.UNCUT).findAny().isEmpty()) {
                close();
            }
            dispatch();
        });
    }

    /** On the enumerator's worker thread. None if the table cannot be read in this round. */
    private Optional<KeyRange> cut(ChunkSource source, SnapshotTable table, KeyRange rest) {
        try {
            return plan.captures(table.id()) ? source.cut(table, rest, plan.splitRows()) : Optional.empty();
        } catch (SQLException e) {
            throw source.failure("split " + table.id() + " into chunks", e);
        }
    }

    private void askForCheckpointIfAllEmitted() {
        boolean allEmitted = assigner.in(Stage.UNCUT).findAny().isEmpty()
                && assigner.in(Stage.WAITING).findAny().isEmpty()
                && assigner.in(Stage.ASSIGNED)
                        .allMatch(
                                entry -> emitted.containsKey(entry.assignment().id()));
        if (allEmitted && !checkpointAsked) {
            status.requestCheckpoint();
        }
        checkpointAsked = allEmitted;
    }

    @Override
    public EnumeratorState snapshotState(long checkpoint) {
        return new EnumeratorState(logAssigned, ended, round, rowsRead, assigner.assignments());
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        completedCheckpoint = checkpoint;
    }

    @Override
    public void close() {
        if (cutter != null) {
            cutter.close();
            cutter = null;
        }
    }
}

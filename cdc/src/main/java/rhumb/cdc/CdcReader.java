package rhumb.cdc;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.document.Documents;
import rhumb.cdc.document.dirty.BuildMessage;
import rhumb.cdc.document.dirty.DocumentBuilder;
import rhumb.cdc.document.dirty.DocumentScheduler;
import rhumb.cdc.log.IncrementalSnapshot;
import rhumb.cdc.log.LogEmitter;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.snapshot.ChunkEmitter;
import rhumb.cdc.snapshot.SnapshotEvents;
import rhumb.cdc.state.CdcSplit;
import rhumb.cdc.value.UnreadableRows;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.spi.SourceStatus;

/** One subtask: it reads the chunks of a round that it is given and, if it is the one, the log, which waits for any round. */
final class CdcReader implements SourceReader<Event, CdcSplit> {
    private static final long NONE = -1;

    private final CdcPlan plan;
    private final CdcFlinkSource source;
    private final UnreadableRows unreadable;
    private final SourceReaderContext context;
    private final SourceStatus status;
    private final ChunkEmitter chunks;
    private @Nullable LogEmitter log;
    private @Nullable DocumentScheduler scheduler;
    private @Nullable DocumentBuilder builder;
    /** Completes when a call from Flink may have given the reader something new to wait for. */
    private CompletableFuture<Void> news = new CompletableFuture<>();

    private long completedCheckpoint = NONE;
    private boolean ended;
    private Runnable endWatch = () -> {};

    CdcReader(CdcFlinkSource source, SourceReaderContext context) {
        this.source = source;
        plan = source.plan();
        unreadable = new UnreadableRows(plan.consumers().deadLetters());
        this.context = context;
        status = SourceStatus.register(context.metricGroup());
        chunks = new ChunkEmitter(plan, context, () -> source.database().openChunks(plan), source.workers());
    }

    @Override
    public void start() {
        chunks.start();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Event> output) {
        if (completedCheckpoint != NONE) {
            actOnCheckpoint();
        }
        Event event = log == null ? null : log.poll();
        LogEmitter origin = event == null ? null : log;
        if (event == null) {
            event = chunks.poll();
        }
        if (event == null && scheduler != null) {
            event = scheduler.poll();
        }
        if (event == null && builder != null) {
            event = builder.poll();
        }

        if (event == null) {
            return ended ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
        }
        if (event instanceof Row row) {
            if (plan.consumers().positions()) {
                row.setPosition(origin == null ? "snapshot" : origin.positionOfLastEvent());
            }
            event = unreadable.screen(row);
        }
        if (event != null) {
            output.collect(event);
        }
        return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        // Flink goes on waiting for an earlier future until that one completes.
        if (news.isDone()) {
            news = new CompletableFuture<>();
        }
        CompletableFuture<Void> wakeUp = news;
        wakeUpAfter(chunks.available(), wakeUp);
        wakeUpAfter(log == null ? null : log.available(), wakeUp);
        wakeUpAfter(scheduler == null ? null : scheduler.available(), wakeUp);
        if (builder != null) {
            builder.available().forEach(lane -> wakeUpAfter(lane, wakeUp));
        }
        if (ended || completedCheckpoint != NONE) {
            wakeUp.complete(null);
        }
        return wakeUp;
    }

    private static void wakeUpAfter(@Nullable CompletableFuture<Void> cause, CompletableFuture<Void> wakeUp) {
        if (cause != null) {
            var unused = cause.whenComplete((nothing, failure) -> wakeUp.complete(null));
        }
    }

    @Override
    public void addSplits(List<CdcSplit> splits) {
        for (CdcSplit split : splits) {
            if (split instanceof CdcSplit.ChunkSplit chunk) {
                chunks.add(chunk);
            } else {
                follow((CdcSplit.LogSplit) split);
            }
        }
        news.complete(null);
    }

    private void follow(CdcSplit.LogSplit split) {
        Documents documents = plan.documents();
        if (!documents.all().isEmpty()) {
            scheduler = new DocumentScheduler(
                    documents.all(),
                    plan.documentRules(),
                    split.documents(),
                    documents.dialect().openSession(),
                    source.workers().start("rhumb-roots"),
                    context,
                    status,
                    this::post);
        }
        endWatch = source.database().watchHeldLog(status);
        log = new LogEmitter(
                plan,
                context,
                status,
                source.folder(),
                store -> source.database().openLog(plan, store, status),
                new IncrementalSnapshot(plan, () -> source.database().openChunks(plan), status),
                source.workers(),
                split,
                scheduler);
    }

    private void post(BuildMessage message) {
        if (message.to() != context.getIndexOfSubtask()) {
            context.sendSourceEventToCoordinator(message);
        } else if (message instanceof BuildMessage.Request request) {
            if (builder == null) {
                builder = new DocumentBuilder(
                        plan.documents().all(), plan.documents().dialect(), source.workers(), this::post);
            }
            builder.add(request);
        } else {
            requireNonNull(scheduler).answered((BuildMessage.Answer) message);
        }
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof SnapshotEvents.ChunkNoted noted) {
            chunks.noted(noted);
        } else if (event instanceof SnapshotEvents.RoundDone done && log != null) {
            log.roundDone(done);
        } else if (event instanceof BuildMessage message) {
            post(message);
        }
        news.complete(null);
    }

    @Override
    public void notifyNoMoreSplits() {
        ended = true;
        news.complete(null);
    }

    @Override
    public List<CdcSplit> snapshotState(long checkpoint) {
        unreadable.flush();
        List<CdcSplit> splits = new ArrayList<>(chunks.snapshot(checkpoint));
        if (log != null) {
            splits.add(log.snapshot(checkpoint));
        }
        return splits;
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        if (log != null) {
            log.confirm(checkpoint);
        }
        completedCheckpoint = checkpoint;
        news.complete(null);
    }

    /** Done in a poll, since none follows the savepoint of a stop, when an answer would find the task gone. */
    private void actOnCheckpoint() {
        context.sendSourceEventToCoordinator(new SnapshotEvents.StillRunning(completedCheckpoint));
        chunks.checkpointCompleted(completedCheckpoint);
        if (log != null) {
            log.checkpointCompleted(completedCheckpoint);
        }
        if (scheduler != null) {
            scheduler.checkpointCompleted(completedCheckpoint);
        }
        completedCheckpoint = NONE;
    }

    @Override
    public void close() {
        endWatch.run();
        chunks.close();
        if (log != null) {
            log.close();
        }
        if (scheduler != null) {
            scheduler.close();
        }
        if (builder != null) {
            builder.close();
        }
    }
}

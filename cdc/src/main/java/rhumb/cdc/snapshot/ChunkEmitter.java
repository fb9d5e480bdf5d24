package rhumb.cdc.snapshot;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.fetch.BackgroundFetcher;
import rhumb.cdc.fetch.Worker;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.state.CdcSplit;
import rhumb.cdc.state.Chunk;
import rhumb.cdc.state.KeyRange;
import rhumb.cdc.state.SnapshotProgress;
import rhumb.core.event.Row;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;

/** One reader's chunks, from their assignment until the enumerator has noted them. */
public final class ChunkEmitter implements AutoCloseable {
    /** The next chunk is begun on a connection of its own while this one is read, since the server's thread is the limit. */
    private static final int CHUNKS_AT_ONCE = 2;

    private final CdcPlan plan;
    private final SourceReaderContext context;
    private final Deque<CdcSplit.ChunkSplit> unfinished = new ArrayDeque<>();
    private final Map<String, Finished> finished = new LinkedHashMap<>();
    private final Supplier<ChunkSource> sources;
    private final Worker.Factory workers;
    /** They take the chunks in turn. Each connects when it gets its first. */
    private final @Nullable Lane[] lanes = new Lane[CHUNKS_AT_ONCE];
    /** The lane of each of the first unfinished chunks, which are being fetched. */
    private final Deque<Lane> fetching = new ArrayDeque<>();

    private int turn;

    private ChunkFetch.@Nullable Rows rows;
    private int next;

    private long emitted;

    private record Lane(BackgroundFetcher<ChunkFetch.Item> fetcher, ChunkFetch fetch) {}

    private static final class Finished {
        final CdcSplit.ChunkSplit range;
        long firstCheckpoint = Long.MAX_VALUE;
        boolean reported;

        Finished(CdcSplit.ChunkSplit range) {
            this.range = range;
        }
    }

    public ChunkEmitter(
            CdcPlan plan, SourceReaderContext context, Supplier<ChunkSource> sources, Worker.Factory workers) {
        this.plan = plan;
        this.context = context;
        this.sources = sources;
        this.workers = workers;
    }

    /** Called once the restored chunks are added. A chunk restored as finished is in a completed checkpoint. */
    public void start() {
        finished.values().forEach(this::report);
        for (int held = unfinished.size(); held < CHUNKS_AT_ONCE; held++) {
            context.sendSplitRequest();
        }
    }

    public static void requireResumable(CdcPlan plan, CdcSplit.ChunkSplit range) {
        TableId id = range.table().id();
        boolean exact = plan.bounds().readsLog() ? range.table().exact() : plan.exactlyOnce();
        if (range.torn() && exact && plan.captures(id)) {
            throw new JobException("cannot resume the snapshot of " + id + " exactly once: it was cut short, and no"
                    + " unique key tells which rows were sent.\n"
                    + "  Run the job with --from-scratch. With a primary key the snapshot can resume.");
        }
    }

    public void add(CdcSplit.ChunkSplit range) {
        KeyRange ahead = range.ahead();
        if (ahead == null) {
            finished.put(range.splitId(), new Finished(range));
            return;
        }
        requireResumable(plan, range);
        unfinished.add(range);
        fetchAhead();
    }

    /**
     * The next chunk waits until this one has its view. Otherwise DDL could come between them: this chunk would wait for the
     * DDL, the DDL for the next chunk's view, and the next chunk for this one to be emitted.
     */
    private void fetchAhead() {
        unfinished.stream()
                .limit(rows == null ? 1 : CHUNKS_AT_ONCE)
                .skip(fetching.size())
                .toList()
                .forEach(range -> {
                    Lane lane = nextLane();
                    fetching.add(lane);
                    lane.fetcher().submit("read " + range.table().id(), () -> {
                        lane.fetch().read(range.table(), requireNonNull(range.ahead()));
                        return false;
                    });
                });
    }

    private Lane nextLane() {
        turn = (turn + 1) % lanes.length;
        Lane lane = lanes[turn];
        if (lane == null) {
            ChunkSource source = sources.get();
            BackgroundFetcher<ChunkFetch.Item> fetcher =
                    new BackgroundFetcher<>(source, workers.start("rhumb-snapshot"));
            lane = new Lane(fetcher, new ChunkFetch(plan, source, fetcher::put));
            lanes[turn] = lane;
        }
        return lane;
    }

    /** The next row, or null if none is ready. */
    public @Nullable Row poll() {
        while (true) {
            ChunkFetch.Rows current = rows;
            while (current != null && next < current.batch().rows().size()) {
                @Nullable Object[] values = current.batch().rows().get(next++);
                if (!current.omits(values)) {
                    emitted++;
                    return current.rowOf(unfinished.element().table(), values);
                }
            }
            ChunkFetch.Item item =
                    fetching.isEmpty() ? null : fetching.element().fetcher().poll();
            if (item instanceof ChunkFetch.Rows more) {
                rows = more;
                next = 0;
                if (current == null) {
                    fetchAhead();
                }
            } else if (item instanceof ChunkFetch.End end) {
                finish(end.chunk());
            } else {
                return null;
            }
        }
    }

    /** Null while there is no chunk to wait for. */
    public @Nullable CompletableFuture<Void> available() {
        return fetching.isEmpty() ? null : fetching.element().fetcher().available();
    }

    public List<CdcSplit> snapshot(long checkpoint) {
        List<CdcSplit> splits = new ArrayList<>();
        for (Finished done : finished.values()) {
            done.firstCheckpoint = Math.min(done.firstCheckpoint, checkpoint);
            splits.add(done.range);
        }
        unfinished.stream().limit(1).map(this::cut).forEach(splits::add);
        unfinished.stream().skip(1).forEach(splits::add);
        return splits;
    }

    public void checkpointCompleted(long checkpoint) {
        finished.values().stream()
                .filter(done -> !done.reported && done.firstCheckpoint <= checkpoint)
                .forEach(this::report);
    }

    public void noted(SnapshotEvents.ChunkNoted event) {
        finished.remove(event.splitId());
        if (finished.isEmpty() && unfinished.isEmpty()) {
            close();
        }
    }

    private CdcSplit.ChunkSplit cut(CdcSplit.ChunkSplit range) {
        ChunkFetch.Rows current = rows;
        if (current == null || next == 0) {
            return range;
        }
        KeyRange whole = requireNonNull(range.ahead());
        KeyRange rest = current.batch().remainderAfter().apply(next - 1);
        if (rest.equals(whole)) {
            return new CdcSplit.ChunkSplit(
                    range.round(), range.id(), range.table(), range.behind(), whole, range.rows(), true);
        }
        return advance(range, new Chunk(new KeyRange(whole.after(), rest.after()), true, current.watermarks()), rest);
    }

    private void finish(Chunk chunk) {
        CdcSplit.ChunkSplit range = advance(unfinished.remove(), chunk, null);
        finished.put(range.splitId(), new Finished(range));
        rows = null;
        emitted = 0;
        fetching.remove();
        fetchAhead();
        context.sendSourceEventToCoordinator(new SnapshotEvents.ChunkEmitted(range.round(), range.id(), range.rows()));
        context.sendSplitRequest();
    }

    private CdcSplit.ChunkSplit advance(CdcSplit.ChunkSplit range, Chunk chunk, @Nullable KeyRange rest) {
        SnapshotProgress behind = range.behind().followedBy(new SnapshotProgress(List.of(chunk)));
        return new CdcSplit.ChunkSplit(
                range.round(), range.id(), range.table(), behind, rest, range.rows() + emitted, false);
    }

    private void report(Finished done) {
        done.reported = true;
        CdcSplit.ChunkSplit range = done.range;
        context.sendSourceEventToCoordinator(new SnapshotEvents.ChunkSaved(
                range.splitId(), range.round(), range.table().id(), range.id(), range.behind(), range.rows()));
    }

    /** A chunk that is added later connects again. */
    @Override
    public void close() {
        Arrays.stream(lanes)
                .filter(Objects::nonNull)
                .forEach(lane -> lane.fetcher().close());
        Arrays.fill(lanes, null);
    }
}

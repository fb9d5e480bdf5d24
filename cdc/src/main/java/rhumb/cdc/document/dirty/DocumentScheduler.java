package rhumb.cdc.document.dirty;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.document.dirty.DirtyDocument.Control;
import rhumb.cdc.document.dirty.DirtyDocument.Sweep;
import rhumb.cdc.document.dirty.Epochs.Epoch;
import rhumb.cdc.document.tree.Document;
import rhumb.cdc.document.tree.Join;
import rhumb.cdc.document.tree.Tuple;
import rhumb.cdc.fetch.Worker;
import rhumb.cdc.sql.SqlSession;
import rhumb.core.event.Event;
import rhumb.core.event.Resync;
import rhumb.core.event.SchemaChange;
import rhumb.core.event.Truncation;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.CatalogTableJson;
import rhumb.core.table.TableId;
import rhumb.spi.SourceStatus;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/**
 * Keeps the dirty keys of all documents, beside the log and in its split, and deals them out to the subtasks. A key
 * leaves the state when its builder has answered.
 *
 * <p>A key always goes to the same subtask, so its documents stay in order. The first load, and a change that reaches
 * many roots, go through their keys a page at a time and let other changes go first.
 */
public final class DocumentScheduler implements AutoCloseable {
    private static final int KEYS_PER_REQUEST = 500;

    /** One lane's requests at a time: the next is read while the last is emitted. */
    private static final int REQUESTS_OF_A_KIND = 2;

    /** Beyond this the log waits. */
    private static final int MOST_DIRTY = 50_000;

    private static final long NO_CHECKPOINT = Long.MAX_VALUE;

    /**
     * What the job asks of its documents.
     *
     * @param loads whether a first start sends them all
     * @param resyncs whether a sweep of all roots is sent as a {@link Resync}
     * @param resyncsAtStart the same for a first load
     * @param resyncMendsAll whether a resync can stand for a truncation
     */
    public record Rules(
            boolean loads,
            boolean resyncs,
            boolean resyncsAtStart,
            boolean resyncMendsAll,
            boolean followsSchemaChanges) {}

    /** A control event has a checkpoint on either side, with no row between those. */
    private enum Phase {
        BUILDING,
        AWAITING_CHECKPOINT_BEFORE,
        SENDING_CONTROLS,
        AWAITING_CHECKPOINT_AFTER
    }

    private record Building(
            DirtyDocument of,
            int lane,
            boolean isSwept,
            DirtyKeys keys,
            CatalogTable table,
            @Nullable Epoch altered) {}

    private final Rules rules;
    private final int subtask;
    private final int lanes;
    private final SourceStatus status;
    private final Consumer<BuildMessage> post;
    private final List<DirtyDocument> documents;
    private final RootResolver resolver;
    private final Epochs epochs = new Epochs();
    private final Map<Long, Building> building = new HashMap<>();
    private Phase phase = Phase.BUILDING;
    private long awaitedCheckpoint = NO_CHECKPOINT;
    private long nextId;
    private boolean begun;
    private @Nullable String server;
    private boolean full;
    private boolean showsProgress;

    public DocumentScheduler(
            List<Document> planned,
            Rules rules,
            @Nullable JsonNode saved,
            SqlSession session,
            Worker worker,
            SourceReaderContext context,
            SourceStatus status,
            Consumer<BuildMessage> post) {
        this.rules = rules;
        this.status = status;
        this.post = post;
        subtask = context.getIndexOfSubtask();
        lanes = context.currentParallelism() * DocumentBuilder.LANES;
        documents = planned.stream()
                .map(document -> new DirtyDocument(document, lanes))
                .toList();
        resolver = new RootResolver(documents, session, worker);
        server = saved == null ? null : saved.path("server").textValue();
        documents.forEach(dirty -> restore(
                dirty, saved == null ? null : saved.required("documents").get(dirty.document.name())));
    }

    /** Whether a scheduler that is restored from this state makes all of the document again, for an edit. */
    public static boolean isRedefined(Document document, JsonNode state) {
        JsonNode saved = state.required("documents").get(document.name());
        return saved != null && !isAsSaved(document, saved);
    }

    private static boolean isAsSaved(Document document, JsonNode saved) {
        return saved.required("fingerprint").asText().equals(document.fingerprint());
    }

    private void restore(DirtyDocument dirty, @Nullable JsonNode saved) {
        if (saved == null) {
            if (rules.loads) {
                dirty.isFirstLoad = true;
                sweepAll(dirty, rules.resyncsAtStart, epochs.hold());
            }
            return;
        }
        dirty.version = saved.required("version").asInt();
        dirty.keepsLostRows = saved.required("keepsLostRows").asBoolean();
        if (isAsSaved(dirty.document, saved)) {
            dirty.restore(saved, epochs);
        } else {
            dirty.version++;
            CatalogTable before = CatalogTableJson.fromTree(saved.required("table"));
            if (rules.followsSchemaChanges && !before.equals(dirty.table)) {
                dirty.controls.add(
                        new Control(new SchemaChange(before, dirty.table, dirty.version, Map.of()), epochs.hold()));
            }
            // The roots that were deleted last are known to no sweep.
            saved.required("changed").forEach(key -> {
                if (key.size() == dirty.document.rootKey().size()) {
                    dirty.add(dirty.changed, Tuple.fromTree(key), epochs.hold());
                }
            });
            readAgain(dirty, "its definition has changed");
        }
    }

    /** The log is being followed on this server, from a position that a checkpoint holds. No work is done before. */
    public void follows(@Nullable String present) {
        if (!begun && server != null && !server.equals(present)) {
            // Documents are read ahead of the position, so they may hold transactions that this server never got.
            documents.forEach(dirty -> readAgain(dirty, "the job has moved to another server"));
        }
        server = present;
        begun = true;
    }

    public void mark(List<DirtyMark> marks) {
        for (DirtyMark mark : marks) {
            DirtyDocument dirty = documents.get(mark.document());
            if (mark instanceof DirtyMark.Changed change) {
                mark(dirty, change);
            } else if (mark instanceof DirtyMark.Stale stale) {
                dirty.keepsLostRows |= stale.loss() == DirtyMark.RootLoss.IGNORE;
                if (stale.loss() == DirtyMark.RootLoss.APPLY && (!rules.resyncMendsAll || dirty.keepsLostRows)) {
                    dirty.controls.add(new Control(new Truncation(dirty.table), epochs.hold()));
                }
                readAgain(dirty, stale.cause());
            } else if (dirty.altered == null) {
                dirty.altered = epochs.hold();
            }
        }
    }

    private void mark(DirtyDocument dirty, DirtyMark.Changed change) {
        List<Join> path = dirty.document.watches().get(change.watch()).path();
        // Integers need no database to compare them, so a row that holds its root's key names that root.
        if (path.isEmpty()
                || (path.size() == 1
                        && path.get(0).outerColumns().equals(dirty.document.rootKey())
                        && change.values().holdsOnlyIntegers()
                        && dirty.hasIntegerKey())) {
            dirty.add(dirty.changed, change.values(), epochs.hold());
        } else {
            dirty.unresolved.get(change.watch()).add(change.values(), epochs.hold());
        }
    }

    private void readAgain(DirtyDocument dirty, String cause) {
        if (dirty.isAboutToSweepAll()) {
            // Its beginning does for both, but its roots may have been found too early.
            Epoch held = dirty.sweepsAll() ? dirty.sweeps.remove().held() : epochs.hold();
            dirty.sweeps.addFirst(new Sweep(0, null, null, held));
            return;
        }
        UserLog.info("Making every document of " + dirty.document.name() + " again: " + cause + ".");
        dirty.isFirstLoad = false;
        sweepAll(dirty, rules.resyncs, epochs.hold());
    }

    private void sweepAll(DirtyDocument dirty, boolean asResync, Epoch cause) {
        Epoch held = cause;
        // It stands for all sweeps before it, and takes over their wait.
        for (Sweep sweep : dirty.sweeps) {
            held = Epoch.earlier(held, sweep.held());
        }
        if (dirty.resync != null) {
            held = Epoch.earlier(held, dirty.resync.held());
            dirty.resync = null;
        }
        dirty.sweeps.clear();
        dirty.sweeps.add(new Sweep(0, null, null, held));
        dirty.sweptRows = 0;
        if (asResync && !dirty.keepsLostRows) {
            Resync begin = new Resync(
                    dirty.table,
                    ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE),
                    Resync.Phase.BEGIN,
                    dirty.resyncKind());
            dirty.controls.add(new Control(begin, held.hold()));
            dirty.resync = new Control(begin, held.hold());
        }
    }

    /** Runs the action once every document that is dirty now has been emitted. */
    public void afterPresentWork(Runnable action) {
        epochs.afterPresentWork(action);
        advance();
    }

    /** Whether the log must wait. */
    public boolean isFull() {
        return full;
    }

    /** The next control event, or null if none is due. */
    public @Nullable Event poll() {
        if (phase == Phase.SENDING_CONTROLS) {
            for (DirtyDocument dirty : documents) {
                Control control = dirty.controls.poll();
                if (control != null) {
                    control.held().release();
                    return control.event();
                }
            }
            awaitCheckpoint(Phase.AWAITING_CHECKPOINT_AFTER);
            advance();
        } else if (resolver.hasAnswer()) {
            advance();
        }
        return null;
    }

    public void answered(BuildMessage.Answer answer) {
        Building done = requireNonNull(building.remove(answer.id()));
        DirtyDocument dirty = done.of;
        CatalogTable now = answer.otherColumns();
        if (now == null) {
            done.keys.clear();
        } else {
            dirty.changed.get(done.lane).addAll(done.keys);
            if (done.table.equals(dirty.table)) {
                changeColumns(dirty, now, done.altered == null ? epochs.hold() : done.altered.hold());
            }
        }
        if (done.altered != null) {
            done.altered.release();
        }
        advance();
    }

    private void changeColumns(DirtyDocument dirty, CatalogTable now, Epoch held) {
        if (!rules.followsSchemaChanges) {
            throw new JobException("cannot go on with the document " + dirty.document.name()
                    + ": DDL has changed its fields." + "\n  Set schema-changes.enabled = true and run the job again.");
        }
        dirty.controls.add(new Control(new SchemaChange(dirty.table, now, ++dirty.version, Map.of()), held.hold()));
        dirty.table = now;
        UserLog.info("Making every document of " + dirty.document.name() + " again: its fields have changed.");
        dirty.isFirstLoad = false;
        sweepAll(dirty, rules.resyncs, held);
    }

    private void advance() {
        if (begun) {
            resolver.advance(server, MOST_DIRTY);
            documents.forEach(this::endSweepOfAll);
            if (phase == Phase.BUILDING && documents.stream().allMatch(dirty -> dirty.controls.isEmpty())) {
                IntStream.range(0, lanes).forEach(this::request);
                resolver.advance(server, MOST_DIRTY);
                documents.forEach(this::endSweepOfAll);
            }
            if (phase == Phase.BUILDING
                    && building.isEmpty()
                    && documents.stream().anyMatch(dirty -> !dirty.controls.isEmpty())) {
                awaitCheckpoint(Phase.AWAITING_CHECKPOINT_BEFORE);
            }
            showProgress();
        }
        full = begun
                && documents.stream()
                                .mapToInt(dirty -> DirtyDocument.sizeOf(dirty.changed)
                                        + DirtyDocument.sizeOf(dirty.unresolved)
                                        + 100 * dirty.sweeps.size())
                                .sum()
                        > MOST_DIRTY;
        epochs.runDue();
    }

    private void endSweepOfAll(DirtyDocument dirty) {
        if (dirty.sweepsAll() || DirtyDocument.sizeOf(dirty.swept) > 0) {
            return;
        }
        dirty.isFirstLoad = false;
        if (dirty.resync != null) {
            Resync begin = (Resync) dirty.resync.event();
            dirty.controls.add(new Control(
                    new Resync(dirty.table, begin.id(), Resync.Phase.END, begin.kind()), dirty.resync.held()));
            dirty.resync = null;
        }
    }

    private void request(int lane) {
        for (int index = 0; index < documents.size(); index++) {
            DirtyDocument dirty = documents.get(index);
            for (boolean isSwept : List.of(false, true)) {
                DirtyKeys waiting = (isSwept ? dirty.swept : dirty.changed).get(lane);
                // A change waits behind all that was asked for before it.
                int most = (isSwept ? dirty.isFirstLoad : waiting.size() >= KEYS_PER_REQUEST) ? REQUESTS_OF_A_KIND : 1;
                while ((!waiting.isEmpty() || dirty.altered != null) && requestsOf(dirty, lane, isSwept) < most) {
                    Building work = new Building(
                            dirty,
                            lane,
                            isSwept,
                            waiting.take(keysPerRequest(waiting.size())),
                            dirty.table,
                            dirty.altered);
                    dirty.altered = null;
                    building.put(nextId, work);
                    post.accept(new BuildMessage.Request(
                            lane / DocumentBuilder.LANES,
                            lane % DocumentBuilder.LANES,
                            subtask,
                            nextId++,
                            index,
                            dirty.table,
                            dirty.version,
                            work.keys.list(),
                            isSwept && dirty.isFirstLoad,
                            server));
                }
            }
        }
    }

    /** Each request has a view of its own to pay for, so a long backlog goes in larger ones. */
    private static int keysPerRequest(int waiting) {
        return waiting < 16 * KEYS_PER_REQUEST ? KEYS_PER_REQUEST : 4 * KEYS_PER_REQUEST;
    }

    private long requestsOf(DirtyDocument dirty, int lane, boolean isSwept) {
        return building.values().stream()
                .filter(other -> other.of == dirty && other.lane == lane && other.isSwept == isSwept)
                .count();
    }

    private void showProgress() {
        Map<TableId, Long> sweeping = new HashMap<>();
        long done = 0;
        for (DirtyDocument dirty : documents) {
            if (dirty.sweeps.isEmpty() && DirtyDocument.sizeOf(dirty.swept) == 0) {
                dirty.sweptRows = 0;
            } else {
                done += dirty.sweptRows - DirtyDocument.sizeOf(dirty.swept);
                sweeping.put(dirty.table.id(), dirty.document.estimatedRoots());
            }
        }
        if (!sweeping.isEmpty()) {
            status.unreadTables(sweeping);
            status.snapshotProgress(
                    Math.max(0, done),
                    Math.max(
                            done + 1,
                            sweeping.values().stream()
                                    .mapToLong(Long::longValue)
                                    .sum()));
        } else if (showsProgress) {
            status.snapshotFinished();
        }
        showsProgress = !sweeping.isEmpty();
    }

    private void awaitCheckpoint(Phase waiting) {
        phase = waiting;
        awaitedCheckpoint = NO_CHECKPOINT;
        status.requestCheckpoint();
    }

    public JsonNode snapshot(long checkpoint) {
        awaitedCheckpoint = Math.min(awaitedCheckpoint, checkpoint);
        ObjectNode tree = JsonNodeFactory.instance.objectNode().put("server", server);
        ObjectNode byName = tree.putObject("documents");
        for (DirtyDocument dirty : documents) {
            List<Building> own = building.values().stream()
                    .filter(request -> request.of == dirty)
                    .toList();
            ObjectNode saved = dirty.toTree(resolver.resolving(dirty), keysOf(own, false), keysOf(own, true));
            byName.set(
                    dirty.document.name(),
                    saved.put(
                            "altered",
                            dirty.altered != null || own.stream().anyMatch(request -> request.altered != null)));
        }
        return tree;
    }

    private static Stream<Tuple> keysOf(List<Building> requests, boolean areSwept) {
        return requests.stream()
                .filter(request -> request.isSwept == areSwept)
                .flatMap(request -> request.keys.list().stream());
    }

    public void checkpointCompleted(long checkpoint) {
        if (checkpoint >= awaitedCheckpoint && phase == Phase.AWAITING_CHECKPOINT_BEFORE) {
            phase = Phase.SENDING_CONTROLS;
        } else if (checkpoint >= awaitedCheckpoint && phase == Phase.AWAITING_CHECKPOINT_AFTER) {
            phase = Phase.BUILDING;
            advance();
        }
    }

    /** Null while no question is open. */
    public @Nullable CompletableFuture<Void> available() {
        return resolver.available();
    }

    @Override
    public void close() {
        resolver.close();
    }
}

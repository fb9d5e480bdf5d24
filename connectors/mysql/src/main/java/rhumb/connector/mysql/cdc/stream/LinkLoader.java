package rhumb.connector.mysql.cdc.stream;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.links.ViewWindow;
import rhumb.cdc.log.EventBatcher;
import rhumb.cdc.log.LogFollower;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.LogOffset;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.connector.mysql.cdc.binlog.BinlogPosition;
import rhumb.connector.mysql.cdc.binlog.BinlogQueries;
import rhumb.connector.mysql.cdc.links.LinkGraph;
import rhumb.connector.mysql.ddl.TableChange;
import rhumb.core.table.TableId;
import rhumb.spi.error.UserLog;

/** Keeps the graph of linked tables in step with the follower, and chooses when to read those whose rows are not exact. */
final class LinkLoader {
    private static final int VIEWS_WORTH_TELLING = 5000;

    /** A view stays open until the follower reaches it, so it is taken once that is no further behind than this. */
    private static final long NEAR_THE_END_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final BinlogContext context;
    private final LogFollower follower;
    private CapturedTables graphed;
    private LinkGraph graph;
    private boolean needed;

    /** Until here, DDL that is still to be read, or the distance to the end, keeps a view from being taken. */
    private LogOffset loadAt;

    private @Nullable LinkLoad load;
    private @Nullable ViewWindow window;
    private int spoiledViews;
    private long sawEndNanos = System.nanoTime() - 2 * NEAR_THE_END_NANOS;

    LinkLoader(BinlogContext context, LogFollower follower) {
        this.context = context;
        this.follower = follower;
        loadAt = follower.boundary();
        graphed = follower.captured();
        graph = context.links().graphOf(graphed);
        needed = graph.needsLoad();
    }

    LinkGraph graph() {
        return graph;
    }

    boolean isNeeded() {
        return needed;
    }

    void begins(BinlogOffset transaction) {
        window = load == null ? null : load.windowOf(transaction);
    }

    /** What the present transaction's changes must be shown to, if a view may hold it. */
    @Nullable
    ViewWindow window() {
        return window;
    }

    /** For tables whose schemas or links may have changed. */
    void relink(CapturedTables changed, List<TableChange> changes) {
        follower.update(context.links().reconcile(changed, changes));
    }

    void tablesChanged() {
        CapturedTables now = follower.captured();
        if (!now.links().equals(graphed.links())) {
            abandon();
        } else if (now.schemas() == graphed.schemas()) {
            return;
        } else if (window != null) {
            // It knows links by their identity.
            window.spoil();
        }
        graphed = now;
        graph = context.links().graphOf(now);
        needed = graph.needsLoad();
    }

    /** Goes as far as it can before the follower must read on, and returns whether that was to the end. */
    boolean tryToLoad() throws SQLException, InterruptedException {
        EventBatcher batcher = follower.batcher();
        while (needed && follower.hasReached(loadAt)) {
            BinlogPosition position = BinlogPosition.of(batcher.state());
            if (load == null && System.nanoTime() - sawEndNanos > NEAR_THE_END_NANOS) {
                loadAt = loadAt.max(new BinlogQueries(context.connection()).end());
                sawEndNanos = System.nanoTime();
            } else if (load == null) {
                batcher.flush();
                findLinkedTables(position);
            } else if (load.isSpoiled()) {
                if (++spoiledViews == VIEWS_WORTH_TELLING) {
                    UserLog.warn(
                            "the tables that foreign keys link are written without a pause, and the job waits for one to read them."
                                    + "\n  If one of them has no primary key, add one.");
                }
                load.takeView();
                loadAt = load.high();
            } else {
                batcher.leaveLog();
                load.read(position, follower.captured()).ifPresent(loaded -> relink(loaded, List.of()));
                context.store().compactIfDue();
                batcher.moveTo(follower.captured());
                return true;
            }
        }
        return !needed;
    }

    private void findLinkedTables(BinlogPosition position) throws SQLException, InterruptedException {
        LiveCatalog.Attempt attempt = new LiveCatalog(context).findLinkedTables(position, follower.captured(), graph);
        if (attempt.retryAt() != null) {
            loadAt = attempt.retryAt();
        } else if (attempt.captured().equals(follower.captured())) {
            load = new LinkLoad(context, position.server());
            loadAt = load.high();
        } else {
            Set<TableId> found = graph.unknown();
            relink(attempt.captured(), List.of());
            found.stream()
                    .filter(graph.keys().children()::containsKey)
                    .forEach(id -> graph.keys()
                            .descendantsOf(List.of(id))
                            .forEach(below ->
                                    follower.stale().mark(below, "the foreign keys of " + id + " were not known")));
            follower.passed(position);
        }
    }

    void abandon() {
        if (load != null) {
            load.close();
            load = null;
        }
    }
}

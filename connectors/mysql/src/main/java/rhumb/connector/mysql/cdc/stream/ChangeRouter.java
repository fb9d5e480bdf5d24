package rhumb.connector.mysql.cdc.stream;

import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.document.dirty.RowWatcher;
import rhumb.cdc.links.Cascades;
import rhumb.cdc.links.LinkedTable;
import rhumb.cdc.links.ViewWindow;
import rhumb.cdc.log.LogFollower;
import rhumb.cdc.log.TableOutput;
import rhumb.connector.mysql.cdc.binlog.BinlogEvent;
import rhumb.connector.mysql.cdc.binlog.RowsDecoder;
import rhumb.connector.mysql.cdc.binlog.TableMap;
import rhumb.connector.mysql.cdc.links.LinkGraph;
import rhumb.connector.mysql.ddl.MySqlSchemas;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;

/** Takes each rows event to where it is wanted, until the tables change: to the sinks, to the kept rows, and down its cascades. */
final class ChangeRouter implements Cascades.Listener<InterruptedException> {
    private static final String UNSEEN_CASCADE = "a cascade reached it before its rows were known";

    private final BinlogContext context;
    private final LogFollower follower;
    private final LinkLoader loader;
    private final LinkGraph graph;
    private final ComputedColumns computed;
    private final Cascades<InterruptedException> cascades = new Cascades<>(this);

    /** By folded name. */
    private final Map<TableId, TablePath> paths = new HashMap<>();

    ChangeRouter(BinlogContext context, LogFollower follower, LinkLoader loader) {
        this.context = context;
        this.follower = follower;
        this.loader = loader;
        graph = loader.graph();
        computed = new ComputedColumns(context, graph);
    }

    TablePath pathOf(TableId id) {
        return paths.computeIfAbsent(id, TablePath::new);
    }

    /** The way of one table's rows. */
    final class TablePath implements RowsDecoder.Receiver {
        private final TableId id;
        private final @Nullable TableOutput output;
        private final @Nullable RowWatcher watcher;
        private final @Nullable LinkedTable linked;
        private final @Nullable LoggedRows rows;
        private final boolean isParent;
        private boolean hidesCascades;

        private TablePath(TableId id) {
            this.id = id;
            LinkGraph.Member member = graph.members().get(id);
            output = follower.outputOf(id);
            watcher = follower.watcherOf(id);
            linked = member == null ? null : member.linked();
            isParent = graph.keys().parents().contains(id);
            CatalogTable table = output != null ? output.table() : watcher != null ? watcher.table() : null;
            if (table != null) {
                rows = new LoggedRows(
                        context,
                        MySqlSchemas.in(follower.captured())
                                .schemaOf(table.id())
                                .orElseThrow(),
                        table,
                        column -> true);
            } else {
                rows = member == null ? null : new LoggedRows(context, member);
            }
        }

        /** Returns whether the event may have cascaded in a way that cannot be worked out. */
        boolean read(TableMap map, BinlogEvent event) throws SQLException, InterruptedException {
            hidesCascades = isParent && event.hidesCascades();
            boolean unseen = hidesCascades && linked == null;
            if (unseen) {
                markStale(graph.keys().referencesTo(id).stream()
                        .map(reference ->
                                follower.captured().fold(reference.child().id()))
                        .toList());
            }
            // A parent that is neither sent nor kept matters only for its cascades.
            if (rows != null
                    && (output != null
                            || watcher != null
                            || hidesCascades
                            || (linked != null && linked.rows() != null))) {
                rows.read(map, event, this);
            }
            return unseen;
        }

        @Override
        public void changed(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after, int imageBytes)
                throws SQLException, InterruptedException {
            if (linked != null) {
                ViewWindow window = loader.window();
                if (window != null) {
                    window.note(linked, before, after, hidesCascades);
                }
                try {
                    Cascades.keep(linked, before, after);
                    if (hidesCascades && before != null) {
                        cascades.follow(linked, before, after);
                    }
                } catch (IOException e) {
                    throw context.store().failure(e);
                }
            }
            if (watcher != null) {
                watcher.changed(before, after);
            }
            if (output != null) {
                output.logged(follower.boundary(), before, after, imageBytes);
            }
        }
    }

    @Override
    public void recompute(LinkedTable table, @Nullable Object[] after) {
        computed.recompute(table, after);
    }

    @Override
    public void changed(LinkedTable table, @Nullable Object[] before, @Nullable Object @Nullable [] after)
            throws InterruptedException {
        RowWatcher watcher = follower.watcherOf(table.id());
        if (watcher != null) {
            watcher.changed(before, after);
        }
        TableOutput output = follower.outputOf(table.id());
        try {
            if (output != null) {
                output.cascaded(follower.boundary(), before, after);
            }
        } catch (SQLException e) {
            throw context.access().failure("read the binlog", e);
        }
    }

    @Override
    public void reachedInexact(LinkedTable table) {
        markStale(List.of(table.id()));
    }

    private void markStale(List<TableId> tables) {
        graph.keys().descendantsOf(tables).forEach(id -> follower.stale().mark(id, UNSEEN_CASCADE));
    }
}

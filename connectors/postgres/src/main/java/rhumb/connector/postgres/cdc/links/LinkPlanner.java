package rhumb.connector.postgres.cdc.links;

import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import rhumb.cdc.connection.Connections;
import rhumb.cdc.kept.KeptTables;
import rhumb.cdc.links.KeptRows;
import rhumb.cdc.links.KeptTable;
import rhumb.cdc.links.LinkStore;
import rhumb.cdc.links.Reshaping;
import rhumb.cdc.links.RowLayout;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.Chunk;
import rhumb.cdc.state.KeyRange;
import rhumb.cdc.state.SnapshotProgress;
import rhumb.cdc.state.Watermarks;
import rhumb.connector.postgres.cdc.wal.Lsn;
import rhumb.connector.postgres.cdc.wal.WalPosition;
import rhumb.connector.postgres.schema.PostgresTable;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.SourceStatus;

/** Decides what is kept of which table, keeps that in step with the schemas, and reads what is missing. */
public final class LinkPlanner {
    private final CdcPlan plan;
    private final LinkStore store;
    private final KeptTables tables;
    private final Connections access;
    private final SourceStatus status;

    public LinkPlanner(CdcPlan plan, LinkStore store, String password, Connections access, SourceStatus status) {
        this.plan = plan;
        this.store = store;
        this.access = access;
        this.status = status;
        tables = new KeptTables(plan, store, password);
    }

    /** Makes the kept rows fit the state's schemas. Those of which anything is in doubt are dropped. */
    public CapturedTables reconcile(CapturedTables given) {
        List<KeptColumns> wanted = plan.followed().stream()
                .filter(id -> plan.bounds().readsLog())
                .flatMap(id -> given.schemaOf(id).stream())
                .map(schema -> KeptColumns.of(plan, (PostgresTable) schema))
                .filter(columns -> !columns.isEmpty())
                .toList();
        CapturedTables captured =
                wanted.isEmpty() ? given : given.with(given.links().salted());
        Map<TableId, KeptTable> kept = new HashMap<>();
        int number = captured.links().nextNumber();
        try {
            for (KeptColumns columns : wanted) {
                KeptTable table = carried(captured, columns, number);
                number += table.number() == number ? 1 : 0;
                kept.put(columns.schema().id(), table);
            }
            tables.dropUnused(captured.links().kept().values(), kept.values());
        } catch (IOException e) {
            throw store.failure(e);
        }
        return captured.with(captured.links().keeping(kept));
    }

    private KeptTable carried(CapturedTables captured, KeptColumns columns, int number) throws IOException {
        RowLayout layout =
                tables.layoutOf(captured, plan.catalogTable(columns.schema()), columns.wanted(), columns::tagged);
        KeptTable old = captured.keptRowsOf(columns.schema().id()).orElse(null);
        if (old != null && old.layout().equals(layout)) {
            return old;
        } else if (old == null || !old.exact()) {
            return new KeptTable(number, layout, false);
        }
        KeptRows from = tables.rowsOf(captured, old);
        CatalogTable before = old.layout().table();
        Map<String, String> names = KeptColumns.successors(before, layout.table());
        List<String> held = from.readable().stream().map(names::get).toList();
        if (before.primaryKeyColumns().size() != columns.identity().size()
                || !layout.kept().stream()
                        .allMatch(name -> held.contains(name) || columns.isNewAndLarge(name, before))) {
            return new KeptTable(number, layout, false);
        }
        KeptTable carried = new KeptTable(number, layout, true, old.view());
        Reshaping.copy(from, tables.rowsOf(captured, carried), names, layout.table());
        return carried;
    }

    /** The state in which to go on from a position that may be on another server. */
    public static CapturedTables movedTo(CapturedTables captured, WalPosition position) {
        Map<TableId, KeptTable> kept = new HashMap<>(captured.links().kept());
        kept.replaceAll(
                (id, table) -> table.exact() && KeptView.of(table).isLostAt(position) ? table.inexact() : table);
        return captured.with(captured.links().keeping(kept));
    }

    /** "From now on" may as well be the moment at which a table's values were read, and then no change lacks its own. */
    public static CapturedTables startingAtViews(CapturedTables captured) {
        return captured.withEach(table -> captured.keptRowsOf(table.id())
                .filter(KeptTable::exact)
                .map(kept -> new Watermarks(Lsn.ZERO, KeptView.of(kept).mark(), Set.of()))
                .map(view -> table.withProgress(new SnapshotProgress(List.of(new Chunk(KeyRange.ALL, true, view)))))
                .orElse(table));
    }

    /** Whether any table's rows must be read. */
    public static boolean needsLoad(CapturedTables captured) {
        return captured.links().kept().values().stream().anyMatch(table -> !table.exact());
    }

    /**
     * Reads the inexact tables of a {@linkplain #reconcile reconciled} state, but for those that DDL has changed since its position.
     *
     * @param relinked hears of each table whose documents may have missed a change for want of its old links
     */
    public CapturedTables load(CapturedTables captured, Consumer<TableId> relinked) throws SQLException {
        Map<TableId, KeptTable> kept = new HashMap<>(captured.links().kept());
        try {
            for (Map.Entry<TableId, KeptTable> entry : kept.entrySet()) {
                KeptTable table = entry.getValue();
                if (!table.exact()) {
                    KeptColumns columns = KeptColumns.of(plan, (PostgresTable)
                            captured.schemaOf(entry.getKey()).orElseThrow());
                    store.index().drop(table.number());
                    Optional<KeptView> view =
                            new LinkLoad(access.current(), columns, status).readInto(tables.rowsOf(captured, table));
                    view.ifPresent(mark ->
                            entry.setValue(new KeptTable(table.number(), table.layout(), true, mark.toString())));
                    if (view.isPresent() && !columns.links().isEmpty()) {
                        relinked.accept(entry.getKey());
                    }
                }
            }
        } catch (IOException e) {
            throw store.failure(e);
        }
        return captured.with(captured.links().keeping(kept));
    }

    /** What fills the gaps in one table's changes, until the state changes. */
    public Gaps gapsOf(CapturedTables captured, PostgresTable schema) {
        KeptValues kept = captured.keptRowsOf(schema.id())
                .filter(KeptTable::exact)
                .map(table -> new KeptValues(KeptColumns.of(plan, schema), tables.rowsOf(captured, table), store))
                .orElse(null);
        return new Gaps(plan, schema, kept, access);
    }
}

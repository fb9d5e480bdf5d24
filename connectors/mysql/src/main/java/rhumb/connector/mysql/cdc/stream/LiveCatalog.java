package rhumb.connector.mysql.cdc.stream;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.log.ChangeLog;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.LinkState;
import rhumb.cdc.state.TableState;
import rhumb.connector.mysql.cdc.binlog.BinlogAccess;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.connector.mysql.cdc.binlog.BinlogPosition;
import rhumb.connector.mysql.cdc.binlog.BinlogQueries;
import rhumb.connector.mysql.cdc.binlog.Visibility;
import rhumb.connector.mysql.cdc.links.LinkGraph;
import rhumb.connector.mysql.cdc.plan.MySqlPlan;
import rhumb.connector.mysql.ddl.MySqlSchemas;
import rhumb.connector.mysql.schema.ForeignKey;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.TableDefinition;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;

/** The server's catalog, used only for tables that no DDL has changed since the stream's position. */
public final class LiveCatalog {
    /** @param retryAt where the stream should try again */
    record Attempt(CapturedTables captured, @Nullable BinlogOffset retryAt) {}

    private final CdcPlan plan;
    private final MySqlPlan mysql;
    private final BinlogAccess access;

    public LiveCatalog(BinlogContext context) {
        mysql = context.mysql();
        plan = context.plan();
        access = context.access();
    }

    /** Every table's schema at the position. One that changed later is unknown. */
    public MySqlSchemas schemasAt(@Nullable BinlogPosition position) throws SQLException, InterruptedException {
        try (MySqlCatalog catalog = openAfter(position)) {
            MySqlSchemas schemas = MySqlSchemas.load(catalog);
            if (position != null) {
                for (TableId id : ddlSince(catalog, schemas, position, null).changedTables()) {
                    schemas = schemas.without(id);
                }
            }
            return schemas;
        }
    }

    /**
     * The schema of a table that the stream does not know, as it is once the transaction at the position has ended.
     *
     * @param why it is not known
     */
    MySqlTable schemaAfter(BinlogPosition position, CapturedTables captured, TableId id, String why)
            throws SQLException, InterruptedException {
        try (MySqlCatalog catalog = openAfter(position)) {
            Optional<MySqlTable> table = catalog.find(id);
            MySqlSchemas known = table.map(MySqlSchemas.in(captured)::with).orElse(MySqlSchemas.in(captured));
            Optional<BinlogOffset> later =
                    ddlSince(catalog, known, position, position.offset()).lastChangeOf(id);
            if (later.isPresent()) {
                throw new JobException(
                        "cannot tell which columns " + id + " had at " + position.offset() + ": " + why
                                + ", and the statement at " + later.get() + " has changed it since.\n"
                                + "  Start after that statement, or run the job with startup.mode = initial and --from-scratch.");
            }
            return table.orElseGet(() -> catalog.table(id)).withId(id);
        }
    }

    Optional<MySqlTable> today(TableId id) throws SQLException, InterruptedException {
        try (MySqlCatalog catalog = openAfter(null)) {
            return catalog.find(id).map(table -> table.withId(id));
        }
    }

    Map<TableId, Long> estimatedRows(List<TableId> ids) throws SQLException, InterruptedException {
        try (MySqlCatalog catalog = openAfter(null)) {
            return catalog.estimatedRows(ids);
        }
    }

    /** For a state of the first format. */
    public MySqlSchemas withForeignKeys(MySqlSchemas schemas) throws SQLException, InterruptedException {
        try (MySqlCatalog catalog = openAfter(null)) {
            return schemas.withDetailsFrom(catalog);
        }
    }

    /** Where the stream will have passed all DDL that has changed any of the tables since the position, if some has. */
    Optional<BinlogOffset> laterDdl(BinlogPosition position, CapturedTables captured, Collection<TableId> ids)
            throws SQLException, InterruptedException {
        try (MySqlCatalog catalog = openAfter(position)) {
            return ddlSince(catalog, MySqlSchemas.in(captured), position, null).pastLastChangeOf(ids);
        }
    }

    /** Finds the linked tables that the stream does not know, and holds the others' keys against the catalog's. */
    Attempt findLinkedTables(BinlogPosition position, CapturedTables captured, LinkGraph graph)
            throws SQLException, InterruptedException {
        List<TableId> ids = Stream.concat(graph.unknown().stream(), graph.members().keySet().stream())
                .toList();
        try (MySqlCatalog catalog = openAfter(position)) {
            Map<TableId, MySqlTable> live = catalog.findAll(ids);
            Optional<BinlogOffset> later =
                    ddlSince(catalog, MySqlSchemas.in(captured), position, null).pastLastChangeOf(ids);
            if (later.isPresent()) {
                return new Attempt(captured, later.get());
            }
            MySqlSchemas schemas = MySqlSchemas.in(captured);
            Set<TableId> absent = new HashSet<>(captured.links().absent());
            for (TableId id : ids) {
                MySqlTable now = live.get(id);
                Optional<MySqlTable> known = schemas.table(id);
                if (known.isEmpty() || now == null) {
                    if (graph.keys().parents().contains(id)) {
                        graph.keys().requireReadable(id, catalog, mysql.connection());
                    }
                    schemas = now == null ? schemas : schemas.with(now);
                    if (now == null) {
                        absent.add(id);
                    }
                } else {
                    requireSame(known.get(), now);
                    if (!known.get().foreignKeys().equals(now.foreignKeys())) {
                        schemas = schemas.with(known.get().withForeignKeys(now.foreignKeys()));
                    }
                }
            }
            return new Attempt(captured.with(schemas).with(captured.links().withAbsent(absent)), null);
        }
    }

    /** See {@link ChangeLog#readable}. */
    public ChangeLog.ReadableTables readable(@Nullable BinlogPosition position, CapturedTables captured)
            throws SQLException, InterruptedException {
        try (MySqlCatalog catalog = openAfter(position)) {
            Map<TableId, String> definitions = new LinkedHashMap<>();
            for (TableId id : captured.tablesToRead()) {
                definitions.put(id, TableDefinition.digest(catalog.connection(), id));
            }
            List<TableId> present = definitions.keySet().stream()
                    .filter(id -> !"".equals(definitions.get(id)))
                    .toList();
            Map<TableId, MySqlTable> live = new HashMap<>();
            Iterator<MySqlTable> found = catalog.tables(present).iterator();
            present.forEach(id -> live.put(id, found.next().withId(id)));
            LaterDdl later = position == null ? null : ddlSince(catalog, MySqlSchemas.in(captured), position, null);
            Map<TableId, Long> estimates = catalog.estimatedRows(present);

            MySqlSchemas schemas = MySqlSchemas.in(captured);
            Map<TableId, TableState.Reading> readings = new HashMap<>();
            List<BinlogOffset> obstacles = new ArrayList<>();
            for (Map.Entry<TableId, String> definition : definitions.entrySet()) {
                TableId id = definition.getKey();
                Optional<BinlogOffset> change = later == null ? Optional.empty() : later.lastChangeOf(id);
                if (change.isPresent()) {
                    obstacles.add(change.get());
                    continue;
                }
                MySqlTable table = live.containsKey(id) ? live.get(id) : catalog.table(id);
                Optional<MySqlTable> known = MySqlSchemas.in(captured).schemaOf(id);
                if (known.isPresent()
                        && requireNonNull(captured.tables().get(id)).followed()) {
                    requireSame(known.get(), table);
                } else if (!known.equals(Optional.of(table))) {
                    schemas = schemas.with(table);
                }
                // A table that turns out to be linked is sent from its kept rows.
                if (known.isPresent()
                        || captured.links().derive() == LinkState.Derive.NEVER
                        || table.foreignKeys().stream().noneMatch(ForeignKey::cascades)) {
                    readings.put(id, new TableState.Reading(definition.getValue(), estimates.getOrDefault(id, 0L)));
                }
            }
            Optional<BinlogOffset> retryAt =
                    obstacles.stream().min(Comparator.naturalOrder()).map(LaterDdl::past);
            return new ChangeLog.ReadableTables(schemas, readings, readings.isEmpty() ? retryAt.orElse(null) : null);
        }
    }

    private void requireSame(MySqlTable known, MySqlTable live) {
        if (!known.sameLayoutAs(live)) {
            throw new JobException("cannot read " + live.id() + ": its columns have changed "
                    + (plan.bounds().readsLog() ? "in a way that the binlog does not show" : "during the snapshot")
                    + ".\n  Run the job with --from-scratch.");
        }
    }

    /** Waits first until all DDL up to the position has taken effect. */
    private MySqlCatalog openAfter(@Nullable BinlogPosition position) throws SQLException, InterruptedException {
        MySqlCatalog catalog = new MySqlCatalog(mysql.connection());
        try {
            if (position != null) {
                BinlogQueries queries = new BinlogQueries(catalog.connection());
                queries.requireServer(position.server());
                new Visibility(queries).awaitEnd();
            }
            return catalog;
        } catch (SQLException | InterruptedException | RuntimeException e) {
            catalog.close();
            throw e;
        }
    }

    /** Called after the catalog is read, so that it covers all DDL that the catalog showed. */
    private LaterDdl ddlSince(
            MySqlCatalog catalog, MySqlSchemas schemas, BinlogPosition position, @Nullable BinlogOffset excepted)
            throws SQLException, InterruptedException {
        LaterDdl later = new LaterDdl(mysql.traits(), schemas, position, excepted);
        access.scan(position.server(), position.offset(), new BinlogQueries(catalog.connection()).end(), later);
        return later;
    }
}

package rhumb.connector.postgres.cdc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.links.LinkStore;
import rhumb.cdc.log.ChangeLog;
import rhumb.cdc.log.KeyOrder;
import rhumb.cdc.log.LogFollower;
import rhumb.cdc.log.LogPositions;
import rhumb.cdc.log.LogReader;
import rhumb.cdc.log.Resyncs;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.LogPosition;
import rhumb.cdc.state.LogState;
import rhumb.cdc.state.Schemas;
import rhumb.cdc.state.TableSchema;
import rhumb.cdc.state.TableState;
import rhumb.connector.postgres.cdc.catalog.Definition;
import rhumb.connector.postgres.cdc.catalog.LiveCatalog;
import rhumb.connector.postgres.cdc.catalog.PostgresSchemas;
import rhumb.connector.postgres.cdc.links.LinkPlanner;
import rhumb.connector.postgres.cdc.plan.PostgresCdcOptions;
import rhumb.connector.postgres.cdc.plan.PostgresPlan;
import rhumb.connector.postgres.cdc.stream.LinkLoader;
import rhumb.connector.postgres.cdc.stream.PostgresLogReader;
import rhumb.connector.postgres.cdc.stream.WalContext;
import rhumb.connector.postgres.cdc.wal.Lsn;
import rhumb.connector.postgres.cdc.wal.Visibility;
import rhumb.connector.postgres.cdc.wal.WalConnection;
import rhumb.connector.postgres.cdc.wal.WalPosition;
import rhumb.connector.postgres.range.PostgresKeyOrder;
import rhumb.connector.postgres.range.SplitKey;
import rhumb.connector.postgres.schema.PostgresCatalog;
import rhumb.connector.postgres.schema.PostgresTable;
import rhumb.connector.postgres.schema.TableDefinition;
import rhumb.core.table.TableId;
import rhumb.spi.SourceStatus;
import rhumb.spi.StepFolder;
import rhumb.spi.error.JobException;

/** A slot's log, with the definitions that the catalog gives its tables. */
final class PostgresLog implements ChangeLog {
    private final CdcPlan plan;
    private final PostgresPlan postgres;
    private final PostgresPositions access;
    private final WalContext context;
    private final LiveCatalog catalog;

    private @Nullable WalConnection wal;
    private @Nullable Lsn checkpointed;
    private boolean closed;

    PostgresLog(CdcPlan plan, PostgresPlan postgres, StepFolder step, LinkStore store, SourceStatus status) {
        this.plan = plan;
        this.postgres = postgres;
        access = new PostgresPositions(postgres, step);
        Visibility visibility = new Visibility(access);
        catalog = new LiveCatalog(
                access,
                visibility,
                plan.bounds().readsLog() ? access.subscription().publication() : null,
                plan);
        context = new WalContext(
                plan,
                access,
                visibility,
                catalog,
                store,
                new LinkPlanner(plan, store, postgres.connection().password(), access, status),
                postgres.startup() == PostgresCdcOptions.StartupMode.EARLIEST,
                postgres.takesLaterValues());
    }

    @Override
    public LogPositions positions() {
        return access;
    }

    @Override
    public Schemas schemasAt(@Nullable LogPosition position) throws SQLException, InterruptedException {
        return new PostgresSchemas(catalog.published(plan.followed(), new PostgresSchemas(Map.of())));
    }

    @Override
    public ReadableTables readable(LogState state) throws SQLException, InterruptedException {
        PostgresSchemas known = PostgresSchemas.in(state.captured());
        List<TableId> wanted = state.captured().tablesToRead();
        Map<TableId, Definition> today = catalog.today(wanted);
        List<PostgresTable> readable = new ArrayList<>();
        for (TableId id : wanted) {
            Definition now = today.get(id);
            if (state.position() == null) {
                known = known.with(requireSameColumns(id, known, now));
            } else if (now == null && known.definitionOf(id).isEmpty()) {
                throw LiveCatalog.gone(id);
            }
            known.definitionOf(id)
                    .filter(definition -> definition.equals(now))
                    .ifPresent(definition -> readable.add(definition.table()));
        }
        if (readable.isEmpty()) {
            return new ReadableTables(
                    known,
                    Map.of(),
                    state.position() == null ? null : catalog.look(known).orElse(null));
        }
        try (PostgresCatalog statistics = new PostgresCatalog(postgres.connection())) {
            Map<TableId, Long> rows = statistics.estimatedRows(
                    readable.stream().map(PostgresTable::id).toList());
            return new ReadableTables(
                    known,
                    readable.stream()
                            .collect(Collectors.toMap(
                                    PostgresTable::id,
                                    table -> new TableState.Reading(
                                            TableDefinition.digest(table), rows.getOrDefault(table.id(), 0L)))),
                    null);
        }
    }

    private static Definition requireSameColumns(TableId id, PostgresSchemas known, @Nullable Definition now) {
        if (now == null
                || known.schemaOf(id)
                        .filter(was -> !TableDefinition.digest(was).equals(TableDefinition.digest(now.table())))
                        .isPresent()) {
            throw new JobException(
                    "cannot read " + id
                            + ": it was dropped, or its columns have changed, during the snapshot.\n  Run the job with --from-scratch.");
        }
        return now;
    }

    @Override
    public boolean holdsBack(TableId table) {
        return catalog.awaitsWritersOf(table);
    }

    @Override
    public KeyOrder keyOrderOf(TableSchema schema) {
        return new PostgresKeyOrder(access.connect(), SplitKey.of((PostgresTable) schema));
    }

    /** Before any row or document is read, so that none is older than the kept rows. */
    @Override
    public LogState started(LogState first) throws SQLException {
        CapturedTables loaded = context.links().load(context.links().reconcile(first.captured()), table -> {});
        if (postgres.startup() == PostgresCdcOptions.StartupMode.LATEST && plan.feedsAppending()) {
            loaded = LinkPlanner.startingAtViews(loaded);
        }
        return new LogState(
                first.position(), first.sent(), loaded, context.store().mark());
    }

    /** What DDL has done meanwhile takes effect before the source counts as caught up. */
    @Override
    public CapturedTables resumed(CapturedTables captured, Resyncs resyncs) throws SQLException, InterruptedException {
        WalPosition position = WalPosition.of(resyncs.batcher().state());
        checkpointed(position);
        PostgresSchemas known = PostgresSchemas.in(captured).only(plan.followed());
        // A table that is new to the job and is not read first has no other way to its columns.
        List<TableId> unknown = new ArrayList<>(plan.followed());
        unknown.removeAll(known.definitions().keySet());
        unknown.removeAll(captured.tablesToRead());
        if (!unknown.isEmpty()) {
            for (Definition definition : catalog.published(unknown, known).values()) {
                known = known.with(definition);
            }
        }
        catalog.look(known);
        access.subscription().keepOnly(plan.followed());
        return LinkLoader.loaded(context, LinkPlanner.movedTo(captured.with(known), position), resyncs.batcher());
    }

    @Override
    public LogReader open(LogFollower follower) {
        return new PostgresLogReader(
                context, follower, start -> reading(access.subscription().open(start)));
    }

    private synchronized WalConnection reading(WalConnection opened) {
        wal = opened;
        if (closed) {
            opened.close();
        } else if (checkpointed != null) {
            opened.confirm(checkpointed);
        }
        return opened;
    }

    @Override
    public synchronized void checkpointed(LogPosition position) {
        checkpointed = ((WalPosition) position).offset();
        if (wal != null) {
            wal.confirm(checkpointed);
        }
    }

    @Override
    public RuntimeException failure(String doing, SQLException cause) {
        return access.failure(doing, cause);
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (wal != null) {
            wal.close();
        }
        access.close();
    }
}

package rhumb.connector.postgres.cdc;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.Database;
import rhumb.cdc.connection.ConnectionFactory;
import rhumb.cdc.connection.Connections;
import rhumb.cdc.links.LinkStore;
import rhumb.cdc.log.ChangeLog;
import rhumb.cdc.log.LogPositions;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.range.Zone;
import rhumb.cdc.snapshot.ChunkSource;
import rhumb.cdc.state.StateCodec;
import rhumb.connector.postgres.cdc.plan.PostgresCdcOptions;
import rhumb.connector.postgres.cdc.plan.PostgresPlan;
import rhumb.connector.postgres.cdc.plan.PostgresPlanner;
import rhumb.connector.postgres.cdc.slot.HeldLog;
import rhumb.connector.postgres.cdc.slot.SlotNames;
import rhumb.connector.postgres.range.ScanRows;
import rhumb.connector.postgres.range.TableScan;
import rhumb.connector.postgres.schema.PostgresCatalog;
import rhumb.core.table.TableId;
import rhumb.spi.SourceStatus;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.StepFolder;
import rhumb.spi.source.PresentTables;

/**
 * PostgreSQL, as the shared source sees it.
 *
 * @param step null outside a run, where no slot is touched
 */
record PostgresDatabase(PostgresPlan postgres, @Nullable StepFolder step) implements Database {
    @Override
    public Database readBy(StepFolder reader) {
        return new PostgresDatabase(postgres, reader);
    }

    @Override
    public Optional<ConnectionFactory> server() {
        return Optional.of(postgres.connection());
    }

    @Override
    public StateCodec codec() {
        return new PostgresStateCodec();
    }

    @Override
    public ChunkSource openChunks(CdcPlan plan) {
        return new PostgresChunks(plan, postgres.connection());
    }

    @Override
    public LogPositions openPositions() {
        return new PostgresPositions(postgres, step);
    }

    @Override
    public ChangeLog openLog(CdcPlan plan, LinkStore store, SourceStatus status) {
        return new PostgresLog(plan, postgres, requireNonNull(step), store, status);
    }

    @Override
    public Runnable watchHeldLog(SourceStatus status) {
        return postgres.startup() == PostgresCdcOptions.StartupMode.SNAPSHOT_ONLY
                ? () -> {}
                : HeldLog.watch(postgres.connection(), SlotNames.of(postgres.options(), requireNonNull(step)), status);
    }

    @Override
    public List<TableId> matchingTables(SourceTableFactoryContext context) {
        return PostgresPlanner.matching(context, postgres.connection());
    }

    @Override
    public Map<TableId, Long> estimatedRows(List<TableId> tables) {
        try (PostgresCatalog catalog = new PostgresCatalog(postgres.connection())) {
            return catalog.estimatedRows(tables);
        }
    }

    @Override
    public Function<CdcPlan.PlannedTable, PresentTables.Table> tableOpener() {
        Connections shared = new Connections(postgres.connection());
        return planned -> {
            try (PostgresCatalog catalog = new PostgresCatalog(postgres.connection())) {
                TableScan scan = TableScan.of(catalog.table(planned.table().id()), planned.mapper());
                return new PresentTables.Table(
                        scan.table(), new ScanRows(postgres.connection(), shared, scan, Zone.UTC));
            }
        };
    }
}

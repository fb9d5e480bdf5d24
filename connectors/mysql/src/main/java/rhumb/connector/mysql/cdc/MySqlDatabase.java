package rhumb.connector.mysql.cdc;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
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
import rhumb.connector.mysql.cdc.plan.MySqlPlan;
import rhumb.connector.mysql.cdc.plan.MySqlPlanner;
import rhumb.connector.mysql.range.ScanRows;
import rhumb.connector.mysql.range.TableScan;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.core.table.TableId;
import rhumb.spi.SourceStatus;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.source.PresentTables;

/** MySQL, as the shared source sees it. */
record MySqlDatabase(MySqlPlan mysql) implements Database {
    @Override
    public Optional<ConnectionFactory> server() {
        return Optional.of(mysql.connection());
    }

    @Override
    public StateCodec codec() {
        return new MySqlStateCodec();
    }

    @Override
    public ChunkSource openChunks(CdcPlan plan) {
        return new MySqlChunks(plan, mysql);
    }

    @Override
    public LogPositions openPositions() {
        return new MySqlPositions(mysql);
    }

    @Override
    public ChangeLog openLog(CdcPlan plan, LinkStore store, SourceStatus status) {
        return new MySqlLog(plan, mysql, store, status);
    }

    @Override
    public List<TableId> matchingTables(SourceTableFactoryContext context) {
        return MySqlPlanner.matching(context, mysql.connection());
    }

    @Override
    public Map<TableId, Long> estimatedRows(List<TableId> tables) {
        try (MySqlCatalog catalog = new MySqlCatalog(mysql.connection())) {
            return catalog.estimatedRows(tables);
        }
    }

    @Override
    public Function<CdcPlan.PlannedTable, PresentTables.Table> tableOpener() {
        Connections shared = new Connections(mysql.connection());
        return planned -> {
            try (MySqlCatalog catalog = new MySqlCatalog(mysql.connection())) {
                TableScan scan = TableScan.of(catalog.table(planned.table().id()), planned.mapper());
                return new PresentTables.Table(scan.table(), new ScanRows(mysql.connection(), shared, scan, Zone.UTC));
            }
        };
    }
}

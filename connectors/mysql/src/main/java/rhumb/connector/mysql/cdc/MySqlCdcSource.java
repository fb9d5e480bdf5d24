package rhumb.connector.mysql.cdc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.connector.mysql.cdc.binlog.BinlogQueries;
import rhumb.connector.mysql.cdc.links.LinkStore;
import rhumb.connector.mysql.cdc.plan.CdcOptions;
import rhumb.connector.mysql.cdc.plan.CdcPlan;
import rhumb.connector.mysql.cdc.snapshot.RangeEmitter;
import rhumb.connector.mysql.cdc.state.CdcSplit;
import rhumb.connector.mysql.cdc.state.StreamState;
import rhumb.connector.mysql.cdc.stream.StreamStart;
import rhumb.connector.mysql.connection.ConnectionOptions;
import rhumb.connector.mysql.range.ScanRows;
import rhumb.connector.mysql.range.TableScan;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Catalogs;
import rhumb.spi.Changes;
import rhumb.spi.SourceDemands;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.TableSource;
import rhumb.spi.error.JobException;
import rhumb.spi.source.SourceRows;

/** The planned source. */
record MySqlCdcSource(SourceTableFactoryContext context, CdcPlan plan) implements TableSource {
    @Override
    public List<CatalogTable> getProducedCatalogTables() {
        return plan.tables().values().stream().map(CdcPlan.PlannedTable::table).toList();
    }

    @Override
    public Changes changes() {
        if (!plan.bounds().readsBinlog()) {
            return Changes.INSERTS;
        }
        Changes changes =
                plan.followsSchemaChanges() ? Changes.CHANGELOG.with(Changes.Control.SCHEMA_CHANGE) : Changes.CHANGELOG;
        return plan.onTruncate() == CdcOptions.OnTruncate.APPLY ? changes.with(Changes.Control.TRUNCATION) : changes;
    }

    /** Not the URL: the state knows its server by UUID, and may move to a replica. */
    @Override
    public Map<String, String> stateIdentity() {
        return Map.of(
                "startup.mode",
                plan.bounds().describeStart(),
                ConnectionOptions.INT_TYPE_NARROWING.name(),
                context.options().get(ConnectionOptions.INT_TYPE_NARROWING).toString());
    }

    @Override
    public SourceRows openRows(TableId table) {
        try (MySqlCatalog catalog = Catalogs.open(context, MySqlCatalog.class)) {
            TableScan scan = plan.scanOf(catalog.table(table));
            if (!scan.table().columns().equals(plan.planned(table).table().columns())) {
                throw new JobException("cannot read " + table
                        + ": its columns have changed since the job was planned.\n  Run the command again.");
            }
            return new ScanRows(plan.connection(), scan, ScanRows.Zone.UTC);
        }
    }

    @Override
    public Optional<Predicate<String>> markEndOfLog() {
        if (!plan.bounds().readsBinlog()) {
            return Optional.empty();
        }
        try (Connection connection = plan.connection().open()) {
            BinlogOffset end = new BinlogQueries(connection).end();
            return Optional.of(position -> !BinlogOffset.parse(position).isBefore(end));
        } catch (SQLException e) {
            throw plan.connection().failure("find the end of the binlog", e);
        }
    }

    @Override
    public Set<Ability> abilities() {
        Set<Ability> abilities = EnumSet.of(Ability.READ_ROWS);
        if (plan.canResync()) {
            abilities.add(Ability.RESYNC);
        }
        if (plan.resyncsAtStart()) {
            abilities.add(Ability.RESYNC_AT_START);
        }
        return abilities;
    }

    @Override
    public boolean resumesWithOtherTables() {
        return true;
    }

    @Override
    public Source<Event, ?, ?> createFlinkSource(SourceDemands demands) {
        return new CdcFlinkSource(plan.meeting(demands), demands.folder());
    }

    @Override
    public void checkStart(SourceDemands demands, List<? extends SourceSplit> saved) {
        StreamState stream = null;
        for (SourceSplit split : saved) {
            if (split instanceof CdcSplit.Range range) {
                RangeEmitter.requireResumable(plan.meeting(demands), range);
            } else {
                stream = ((CdcSplit.Binlog) split).state();
            }
        }
        if (stream != null && stream.journal() != null) {
            LinkStore.check(demands.folder(), stream.journal());
        }
        if (saved.isEmpty() || stream != null) {
            StreamStart.check(plan, stream);
        }
    }
}

package rhumb.connector.iceberg.source;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Source;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Catalogs;
import rhumb.spi.JobMode;
import rhumb.spi.SourceDemands;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.TableSource;
import rhumb.spi.error.Faults;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** A planned {@code Iceberg} source. */
public record IcebergSource(SourceTableFactoryContext context, Map<TableName, PlannedRead> reads, List<Options> tables)
        implements TableSource {
    public static TableSource plan(SourceTableFactoryContext context) {
        Options options = context.options();
        for (Option<?> single : List.of(SourceOptions.TABLE, SourceOptions.SNAPSHOT_ID, SourceOptions.SNAPSHOT_TIME)) {
            if (options.has(SourceOptions.TABLES) && options.has(single)) {
                throw options.refusal(
                        single, single.name() + " cannot stand beside table_list.\n  Move it into the list.");
            }
        }
        List<Options> tables = options.find(SourceOptions.TABLES).orElse(List.of(options));
        String namespace = options.find(SourceOptions.NAMESPACE).orElse("");
        Map<TableName, PlannedRead> reads = new LinkedHashMap<>();
        Faults faults = new Faults();
        try (IcebergCatalog catalog = Catalogs.open(context, IcebergCatalog.class)) {
            for (Options table : tables) {
                faults.attempt(() -> PlannedRead.of(catalog, table, namespace))
                        .map(read -> reads.put(read.name(), read))
                        .ifPresent(twin -> faults.add(table.refusal(
                                SourceOptions.TABLE,
                                "table_list has " + twin.name().describe() + " twice.")));
            }
        }
        faults.throwIfAny();
        for (Options table : tables) {
            if (context.mode() == JobMode.STREAMING
                    && !table.has(SourceOptions.SNAPSHOT_ID)
                    && !table.has(SourceOptions.SNAPSHOT_TIME)) {
                throw table.refusal(
                        SourceOptions.TABLE,
                        "job.mode is STREAMING, but the Iceberg source reads one snapshot of \""
                                + table.get(SourceOptions.TABLE) + "\" and would miss every later commit."
                                + "\n  Set job.mode = BATCH, or name the snapshot with use_snapshot_id or use_snapshot_timestamp.");
            }
        }
        return new IcebergSource(context, reads, tables);
    }

    @Override
    public List<CatalogTable> getProducedCatalogTables() {
        return reads.values().stream().map(PlannedRead::table).toList();
    }

    @Override
    public Map<String, String> stateIdentity() {
        Map<String, String> identity =
                new HashMap<>(CatalogSettings.of(context.options()).identity());
        for (Options table : tables) {
            for (Option<Long> option : List.of(SourceOptions.SNAPSHOT_ID, SourceOptions.SNAPSHOT_TIME)) {
                table.find(option)
                        .ifPresent(value -> identity.put(
                                option.name() + " of " + table.get(SourceOptions.TABLE), value.toString()));
            }
        }
        return identity;
    }

    @Override
    public Source<Event, ?, ?> createFlinkSource(SourceDemands demands) {
        return new DataFileSource(CatalogSettings.of(context.options()), reads);
    }
}

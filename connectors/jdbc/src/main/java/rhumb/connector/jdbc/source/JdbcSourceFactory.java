package rhumb.connector.jdbc.source;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Source;
import rhumb.cdc.connection.ConnectionFactory;
import rhumb.cdc.connection.ServerOptions;
import rhumb.cdc.document.DocumentPlanner;
import rhumb.cdc.document.Documents;
import rhumb.cdc.scan.Scan;
import rhumb.cdc.scan.ScanCatalog;
import rhumb.cdc.scan.ScanProvider;
import rhumb.cdc.sink.SourceReads;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.SourceDemands;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.TableSource;
import rhumb.spi.TableSourceFactory;
import rhumb.spi.error.Faults;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.Options;
import rhumb.spi.source.Omission;
import rhumb.spi.source.SourceRows;

/** The Jdbc source. */
public final class JdbcSourceFactory implements TableSourceFactory {
    private final List<ScanProvider> providers =
            ServiceLoader.load(ScanProvider.class, getClass().getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .sorted(Comparator.comparing(ScanProvider::name))
                    .toList();

    @Override
    public String name() {
        return "Jdbc";
    }

    @Override
    public String summary() {
        return "Reads tables or queries of MySQL or PostgreSQL once, in parallel ranges.";
    }

    @Override
    public OptionSet options() {
        return providers.stream().map(ScanProvider::options).reduce(JdbcOptions.ALL, OptionSet::plus);
    }

    @Override
    public TableSource createSource(SourceTableFactoryContext context) {
        Options options = context.options();
        ScanProvider provider = providerOf(options);
        List<Options> entries = ScanPlanner.entries(options);
        try (ScanCatalog catalog = provider.open(options)) {
            Faults faults = new Faults();
            ScanPlanner planner = new ScanPlanner(context, catalog);
            Documents documents = DocumentPlanner.plan(options, catalog.dialect(), faults);
            List<PlannedScan> scans = Stream.concat(
                            planner.plan(entries, faults).stream(),
                            documents.all().stream().map(planner::scanOf))
                    .toList();
            int fetchSize = options.get(JdbcOptions.FETCH_SIZE);
            return faults.orThrow(new Planned(
                    context,
                    provider,
                    catalog.server(),
                    scans,
                    documents,
                    fetchSize == 0 ? Integer.MAX_VALUE : fetchSize));
        }
    }

    private ScanProvider providerOf(Options options) {
        String url = options.get(ServerOptions.URL).strip();

        ScanProvider provider = providers.stream()
                .filter(each -> url.startsWith(each.urlPrefix()))
                .findFirst()
                .orElseThrow(() -> options.refusal(
                        ServerOptions.URL,
                        "the URL is not of the form "
                                + providers.stream()
                                        .map(each -> each.urlPrefix() + "HOST:PORT/DATABASE")
                                        .collect(Collectors.joining(" or "))
                                + ".\n  Jdbc reads no other kind of database."));
        options.find(JdbcOptions.DRIVER)
                .filter(driver -> !provider.drivers().contains(driver.strip()))
                .ifPresent(driver -> {
                    throw options.refusal(
                            JdbcOptions.DRIVER,
                            "the URL is one of " + provider.name() + ", which the driver \"" + driver
                                    + "\" cannot read.\n  Remove the option.");
                });
        return provider;
    }

    private record Planned(
            SourceTableFactoryContext context,
            ScanProvider provider,
            ConnectionFactory server,
            List<PlannedScan> scans,
            Documents documents,
            int batchRows)
            implements TableSource, SourceReads.Reader {
        @Override
        public Optional<SourceReads> reads() {
            List<Scan> all = scans.stream().map(PlannedScan::scan).toList();
            // A query's result may have the name of a table that it does not read.
            Stream<TableId> named = all.stream()
                    .filter(scan -> !scan.rows().isQuery())
                    .map(scan -> scan.table().id());
            return Optional.of(new SourceReads(
                    server,
                    Stream.concat(named, documents.tables().stream()).toList(),
                    all.stream()
                            .map(scan -> scan.rows().select(List.of(scan.rows().isQuery() ? "*" : "1"), List.of()))
                            .toList()));
        }

        @Override
        public Set<Ability> abilities() {
            return Set.of(Ability.READ_ROWS);
        }

        @Override
        public Optional<TableSource> only(Set<TableId> tables) {
            List<PlannedScan> fewer = scans.stream()
                    .filter(scan -> tables.contains(scan.output().id()))
                    .toList();
            return Optional.of(new Planned(context, provider, server, fewer, documents.only(tables), batchRows));
        }

        @Override
        public SourceRows openRows(TableId table) {
            PlannedScan planned = PlannedScan.named(table.toString(), scans);
            return documents.openRows(table).orElseGet(planned.scan()::openRows);
        }

        @Override
        public Optional<Omission> whyAbsent(TableId table, List<String> columns, List<Object> key) {
            return Optional.ofNullable(
                            PlannedScan.named(table.toString(), scans).chooser())
                    .map(chooser -> new Omission(chooser, /* isCertain= */ false))
                    .or(() -> documents.whyAbsent(table, columns, key));
        }

        @Override
        public List<String> explain(TableId table) {
            return documents.explain(table);
        }

        @Override
        public void advise() {
            documents.advise();
        }

        @Override
        public List<CatalogTable> getProducedCatalogTables() {
            return scans.stream().map(PlannedScan::output).toList();
        }

        @Override
        public Map<String, String> stateIdentity() {
            Map<String, String> identity = new HashMap<>();
            for (Option<?> option : provider.options()
                    .plus(OptionSet.of(ServerOptions.SERVER_TIME_ZONE))
                    .options()) {
                identity.put(
                        option.name(),
                        context.options().find(option).map(Object::toString).orElse(""));
            }
            for (PlannedScan planned : scans) {
                identity.put(
                        "the rows of " + planned.name(), planned.scan().rows().select(List.of("*"), List.of()));
                identity.put(
                        "the range key of " + planned.name(),
                        planned.scan().key().identity());
            }
            documents
                    .all()
                    .forEach(document -> identity.put("the definition of " + document.name(), document.fingerprint()));
            return identity;
        }

        @Override
        public Source<Event, ?, ?> createFlinkSource(SourceDemands demands) {
            return new JdbcSource(server, scans, batchRows, demands.downstream(), documents.dialect());
        }
    }
}

package rhumb.connector.iceberg.sink;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import rhumb.connector.iceberg.catalog.Failures;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.read.StoredTable;
import rhumb.connector.iceberg.value.RowLayout;
import rhumb.connector.iceberg.write.Batch;
import rhumb.connector.iceberg.write.FileWriter;
import rhumb.connector.iceberg.write.NewTable;
import rhumb.connector.iceberg.write.TableCommit;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.option.Options;
import rhumb.spi.scan.Scan;
import rhumb.spi.schema.SchemaMatch;
import rhumb.spi.sink.RowCheck;
import rhumb.spi.verify.KeyedTableRows;
import rhumb.spi.verify.TargetRows;

/** One Iceberg table, and the inputs that go there. A new one is laid out after the first of them. */
record IcebergTarget(List<Route> routes, Options options, Supplier<IcebergCatalog> catalog) implements Target {
    TableName name() {
        return routes.get(0).name();
    }

    @Override
    public String describe() {
        return name().describe();
    }

    @Override
    public List<TableId> tables() {
        return routes.stream().map(route -> route.source().id()).toList();
    }

    @Override
    public TargetRows openRows() {
        return new KeyedTableRows(new ComparedTable(catalog.get(), routes));
    }

    @Override
    public boolean exists() {
        return catalog.get().find(name()).isPresent();
    }

    @Override
    public Optional<String> identity() {
        return catalog.get().find(name()).map(Table::uuid).map(UUID::toString);
    }

    @Override
    public boolean holdsRows() {
        Table table = catalog.get().load(name());
        Snapshot snapshot = table.currentSnapshot();
        Map<String, String> totals = snapshot == null ? Map.of() : snapshot.summary();
        if (Stream.of(SnapshotSummary.TOTAL_EQ_DELETES_PROP, SnapshotSummary.TOTAL_POS_DELETES_PROP)
                        .allMatch(deletes -> "0".equals(totals.get(deletes)))
                && totals.containsKey(SnapshotSummary.TOTAL_RECORDS_PROP)) {
            return !"0".equals(totals.get(SnapshotSummary.TOTAL_RECORDS_PROP));
        }
        try (Scan scan = new StoredTable(table, routes.get(0).source()).scan(List.of(), List.of())) {
            return scan.next() != null;
        }
    }

    @Override
    public void checkSchema() {
        check(routes);
    }

    /** A source that sends schema changes may be about to replay some; its rows are checked as they come. */
    @Override
    public void checkSchemaToResume() {
        check(routes.stream()
                .filter(route -> route.evolution() == Route.Evolution.NEVER)
                .toList());
    }

    @Override
    public void checkCreatable() {
        NewTable table = newTable();
        Failures.run("create " + describe(), table::tryOut);
        catalog.get().settings().requireWritable();
        Faults faults = new Faults();
        routes.stream()
                .skip(1)
                .filter(route -> route.evolution() != Route.Evolution.ALWAYS)
                .forEach(route -> faults.run(() -> SchemaMatch.check(
                        route.mode(), route.planned(), new TableSchema(route, table.schema(), route.planned()))));
        faults.throwIfAny();
    }

    @Override
    public void create() {
        NewTable table = newTable();
        catalog.get().create(name(), table.schema(), table.spec(), table.properties());
    }

    @Override
    public void drop() {
        catalog.get().drop(name());
    }

    @Override
    public void clear() {
        TableCommit.apply(catalog.get(), name(), List.of(), List.of(Batch.TRUNCATION), table -> Optional.of(Map.of()));
    }

    RowCheck rowCheck(CatalogTable input, RowCheck.Against against) {
        Route route = routes.get(tables().indexOf(input.id()));
        Schema schema = against == RowCheck.Against.PRESENT_TARGET && exists()
                ? new Alteration(route, catalog.get().load(name()), input)
                        .prepare()
                        .schema()
                : newTable().schema();
        RowLayout layout = new RowLayout(route.keyed(input), schema, schema);
        return row -> {
            try {
                layout.cells(row);
                return Optional.empty();
            } catch (RefusedValueException e) {
                return Optional.ofNullable(e.getMessage());
            }
        };
    }

    private NewTable newTable() {
        Route first = routes.get(0);
        List<String> partitionKeys = options.forTable(first.source())
                .find(SinkOptions.PARTITION_KEYS)
                .orElse(List.of());
        return Failures.call(
                "create " + describe(), () -> NewTable.of(first.planned(), partitionKeys, first.properties()));
    }

    private void check(List<Route> checked) {
        Table table = catalog.get().load(name());
        Faults faults = new Faults();
        for (Route route : checked) {
            faults.run(() -> Failures.run("write to " + describe(), () -> {
                Schema schema =
                        new Alteration(route, table, route.source()).prepare().schema();
                if (!route.properties().isEmpty()) {
                    FileWriter.tryOut(schema, route.properties());
                }
            }));
        }
        faults.throwIfAny();
    }
}

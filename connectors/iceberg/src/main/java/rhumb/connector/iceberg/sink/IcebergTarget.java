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
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.IcebergErrors;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.commit.TableCommit;
import rhumb.connector.iceberg.read.StoredTable;
import rhumb.connector.iceberg.schema.Alteration;
import rhumb.connector.iceberg.schema.NewTable;
import rhumb.connector.iceberg.schema.PlannedTable;
import rhumb.connector.iceberg.schema.SinkOptions;
import rhumb.connector.iceberg.schema.TableSchema;
import rhumb.connector.iceberg.value.RowLayout;
import rhumb.connector.iceberg.write.Batch;
import rhumb.connector.iceberg.write.FileWriter;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.option.Options;
import rhumb.spi.scan.Scan;
import rhumb.spi.schema.SchemaMatch;
import rhumb.spi.sink.RowCheck;
import rhumb.spi.verify.KeyedTableRows;
import rhumb.spi.verify.TargetRows;

/** One Iceberg table, and the inputs that go there. A new one is laid out after the first of them. */
record IcebergTarget(List<PlannedTable> plans, Options options, Supplier<IcebergCatalog> catalog) implements Target {
    TableName name() {
        return plans.get(0).name();
    }

    @Override
    public String describe() {
        return name().describe();
    }

    @Override
    public List<TableId> tables() {
        return plans.stream().map(plan -> plan.input().id()).toList();
    }

    @Override
    public TargetRows openRows() {
        return new KeyedTableRows(new ComparedTable(catalog.get(), plans));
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
        try (Scan scan = new StoredTable(table, plans.get(0).input()).scan(List.of(), List.of())) {
            return scan.next() != null;
        }
    }

    @Override
    public void checkSchema() {
        check(plans);
    }

    /** A source that sends schema changes may be about to replay some; its rows are checked as they come. */
    @Override
    public void checkSchemaToResume() {
        check(plans.stream()
                .filter(plan -> plan.evolution() == PlannedTable.Evolution.NEVER)
                .toList());
    }

    @Override
    public void checkCreatable() {
        NewTable table = newTable();
        IcebergErrors.run("create " + describe(), table::tryOut);
        catalog.get().settings().requireWritable();
        Faults faults = new Faults();
        plans.stream()
                .skip(1)
                .filter(plan -> plan.evolution() != PlannedTable.Evolution.ALWAYS)
                .forEach(plan -> faults.run(() -> SchemaMatch.check(
                        plan.mode(), plan.planned(), new TableSchema(plan, table.schema(), plan.planned()))));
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
        PlannedTable plan = plans.get(tables().indexOf(input.id()));
        Schema schema = against == RowCheck.Against.PRESENT_TARGET && exists()
                ? new Alteration(plan, catalog.get().load(name()), input)
                        .prepare()
                        .schema()
                : newTable().schema();
        RowLayout layout = new RowLayout(plan.keyed(input), schema, schema);
        return RowCheck.of(layout::cells);
    }

    private NewTable newTable() {
        PlannedTable first = plans.get(0);
        List<String> partitionKeys =
                options.forTable(first.input()).find(SinkOptions.PARTITION_KEYS).orElse(List.of());
        return IcebergErrors.call(
                "create " + describe(), () -> NewTable.of(first.planned(), partitionKeys, first.properties()));
    }

    private void check(List<PlannedTable> checked) {
        Table table = catalog.get().load(name());
        Faults faults = new Faults();
        for (PlannedTable plan : checked) {
            faults.run(() -> IcebergErrors.run("write to " + describe(), () -> {
                Schema schema =
                        new Alteration(plan, table, plan.input()).prepare().schema();
                if (!plan.properties().isEmpty()) {
                    FileWriter.tryOut(schema, plan.properties());
                }
            }));
        }
        faults.throwIfAny();
    }
}

package rhumb.connector.iceberg.read;

import java.util.List;
import java.util.Optional;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.value.RhumbTypes;
import rhumb.core.table.CatalogTable;
import rhumb.spi.scan.Condition;
import rhumb.spi.scan.Scan;
import rhumb.spi.scan.ScanChain;
import rhumb.spi.scan.ScannableTable;

/** A table as it was when it was loaded. */
public record StoredTable(Table iceberg, CatalogTable table) implements ScannableTable {
    public static StoredTable of(IcebergCatalog catalog, TableName name, Table table) {
        return new StoredTable(table, RhumbTypes.tableOf(catalog.settings().name(), name.id(), table, table.schema()));
    }

    @Override
    public Scan scan(List<String> columns, List<Condition> conditions) {
        Schema schema = iceberg.schema();
        Snapshot snapshot = iceberg.currentSnapshot();
        SnapshotReader reader = new SnapshotReader(
                iceberg, snapshot == null ? 0 : snapshot.snapshotId(), schema, new Pruning(table, schema, conditions));
        List<FileScanTask> files = snapshot == null ? List.of() : reader.plan();
        String total = snapshot == null ? null : snapshot.summary().get(SnapshotSummary.TOTAL_DATA_FILES_PROP);
        List<NestedField> fields =
                columns.stream().map(schema.asStruct()::field).toList();
        return new ScanChain<>(
                total == null ? files.size() : Long.parseLong(total),
                files,
                file -> Optional.of(reader.open(file, fields, 0)));
    }
}

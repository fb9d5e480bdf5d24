package rhumb.connector.iceberg;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.IcebergErrors;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.commit.TableCommit;
import rhumb.connector.iceberg.read.StoredTable;
import rhumb.connector.iceberg.schema.NewTable;
import rhumb.connector.iceberg.value.IcebergTypes;
import rhumb.connector.iceberg.value.RowLayout;
import rhumb.connector.iceberg.write.Author;
import rhumb.connector.iceberg.write.Batch;
import rhumb.connector.iceberg.write.FileWriter;
import rhumb.connector.iceberg.write.RowBuffer;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.DecimalType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.scan.ScannableTable;
import rhumb.spi.scan.Warehouse;

/** A catalog's tables, read and written in the caller's thread. */
record IcebergWarehouse(IcebergCatalog catalog) implements Warehouse {

    @Override
    public List<TableId> listTables() {
        return catalog.listTables();
    }

    @Override
    public Optional<ScannableTable> findTable(TableId id) {
        TableName name = TableName.of(id);
        return catalog.find(name).map(table -> StoredTable.of(catalog, name, table));
    }

    @Override
    public long create(CatalogTable table, Iterator<@Nullable Object[]> rows) {
        TableName name = TableName.of(table.id());
        List<String> faults = new ArrayList<>(NewTable.faults(table));
        if (catalog.find(name).isPresent()) {
            faults.add("It exists already. Choose another name, or add rows to it with INSERT.");
        }
        for (Column column : table.columns()) {
            if (column.type() instanceof DecimalType decimal
                    && decimal.precision() > IcebergTypes.MOST_DECIMAL_DIGITS) {
                faults.add("column \"" + column.name() + "\" is " + decimal
                        + ", and Iceberg's decimals have at most 38 digits. Use a narrower DECIMAL, or STRING.");
            }
        }
        if (!faults.isEmpty()) {
            throw new JobException("cannot create " + name.describe() + "\n  " + String.join("\n  ", faults));
        }
        catalog.settings().requireWritable();
        String action = "create " + name.describe() + " in " + catalog.settings();
        NewTable plan = NewTable.declared(table);
        Transaction creation = IcebergErrors.call(
                action, () -> catalog.startCreating(name, plan.schema(), plan.spec(), plan.properties()));
        List<Batch> batches = new ArrayList<>();
        long count = write(name, creation.table(), table, rows, batches);
        IcebergErrors.run(action, () -> TableCommit.create(name, creation, batches));
        return count;
    }

    /** In a table with identifier fields, a row replaces the one with its key. */
    @Override
    public long append(TableId id, Iterator<@Nullable Object[]> rows) {
        TableName name = TableName.of(id);
        Table table = catalog.load(name);
        CatalogTable columns = StoredTable.of(catalog, name, table).table();
        List<Batch> batches = new ArrayList<>();
        long count = write(name, table, columns, rows, batches);
        if (count > 0) {
            TableCommit.apply(catalog, name, List.of(), batches, now -> {
                name.requireSame(table.uuid(), now);
                return Optional.of(Map.of());
            });
        }
        return count;
    }

    @Override
    public void close() {
        catalog.close();
    }

    private static long write(
            TableName name, Table table, CatalogTable input, Iterator<@Nullable Object[]> rows, List<Batch> batches) {
        Schema schema = table.schema();
        RowBuffer buffer = new RowBuffer(
                name,
                new RowLayout(input, schema, schema),
                new FileWriter(table, table::io, schema, Map.of(), Author.PERSON));
        long budget = RowBuffer.budget(1);
        long count = 0;
        try {
            for (; rows.hasNext(); count++) {
                Row row = Row.insert(input, 0, rows.next());
                try {
                    buffer.put(row);
                } catch (RefusedValueException e) {
                    throw buffer.refusal(row, e);
                }
                if (buffer.bytes() > budget) {
                    batches.addAll(buffer.drain());
                }
            }
            batches.addAll(buffer.drain());
            return count;
        } catch (RuntimeException e) {
            batches.forEach(batch -> batch.discard(table));
            buffer.clear();
            throw e;
        }
    }
}

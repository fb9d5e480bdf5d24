package rhumb.connector.fluss.write;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.metadata.TableChange;
import org.apache.fluss.metadata.TableInfo;
import rhumb.connector.fluss.client.Client;
import rhumb.connector.fluss.resync.Ownership;
import rhumb.connector.fluss.schema.PlannedTable;
import rhumb.connector.fluss.schema.TableCheck;
import rhumb.connector.fluss.value.SpatialProperties;
import rhumb.connector.fluss.value.TypeMapping;
import rhumb.core.event.SchemaChange;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;

/**
 * Makes a table ready for rows of one schema: applies the mode, and only then adds columns and records SRIDs. Other
 * subtasks may be doing the same, and a replay may find it done.
 */
record SchemaFollower(Client client, Ownership ownership, PlannedTable plan) {
    /** For rows that no change announced. */
    Table prepare(CatalogTable input) {
        return prepare(input, plan.input(), Set.of());
    }

    Table follow(SchemaChange change) {
        Set<String> lost = new HashSet<>(change.previous().columnNames());
        change.table().columnNames().forEach(lost::remove);
        Table table = prepare(change.table(), change.previous(), lost);
        List<String> kept = table.getTableInfo().getRowType().getFieldNames();
        lost.stream()
                .filter(kept::contains)
                .sorted()
                .forEach(name -> UserLog.info(
                        "column \"" + name + "\" of " + change.table().id() + " is "
                                + (change.renamedColumns().containsKey(name)
                                        ? "renamed, and Fluss cannot rename"
                                        : "gone, and Fluss cannot drop")
                                + " one. It stays in " + plan.target()
                                + ", and is null in rows written from now on."));
        return table;
    }

    private Table prepare(CatalogTable input, CatalogTable previous, Set<String> lost) {
        Table table = ownership.open(client, plan.path());
        while (true) {
            TableInfo before = table.getTableInfo();
            List<Column> added = new TableCheck(plan, before.toTableDescriptor()).whileRunning(input, previous, lost);
            // First, so that no reader sees a spatial column without its SRID.
            recordSrids(before, input, added);
            if (added.isEmpty()) {
                return table;
            }
            try {
                client.alter(
                        plan.path(),
                        added.stream().map(SchemaFollower::addition).toList());
            } catch (JobException | OutageException e) {
                table = client.table(plan.path());
                if (table.getTableInfo().getSchemaId() == before.getSchemaId()) {
                    throw e;
                }
                // Another subtask came first.
                continue;
            }
            added.forEach(column -> UserLog.info("added column \"" + column.name() + "\" to " + plan.target() + "."));
            table = client.patiently(() -> newerThan(before));
        }
    }

    private Table newerThan(TableInfo before) {
        Table table = client.table(plan.path());
        if (table.getTableInfo().getSchemaId() == before.getSchemaId()) {
            throw new OutageException(plan.target() + " does not show its new columns yet.");
        }
        return table;
    }

    private void recordSrids(TableInfo table, CatalogTable input, List<Column> added) {
        List<Column> written = input.columns().stream()
                .filter(column -> added.contains(column) || table.getRowType().getFieldIndex(column.name()) >= 0)
                .toList();
        Map<String, String> kept = table.getCustomProperties().toMap();
        List<TableChange> changes = SpatialProperties.of(written).entrySet().stream()
                .filter(property -> !property.getValue().equals(kept.get(property.getKey())))
                .<TableChange>map(property -> TableChange.set(property.getKey(), property.getValue()))
                .toList();
        if (!changes.isEmpty()) {
            client.alter(plan.path(), changes);
        }
    }

    private static TableChange addition(Column column) {
        return TableChange.addColumn(
                column.name(), TypeMapping.typeFor(column), column.comment(), TableChange.ColumnPosition.last());
    }
}

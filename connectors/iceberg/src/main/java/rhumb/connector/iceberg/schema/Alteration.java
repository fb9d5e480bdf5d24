package rhumb.connector.iceberg.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import rhumb.connector.iceberg.value.EdgeProperties;
import rhumb.connector.iceberg.value.IcebergTypes;
import rhumb.connector.iceberg.value.WkbColumns;
import rhumb.core.event.SchemaChange;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.RowType;
import rhumb.spi.error.UserLog;
import rhumb.spi.schema.SchemaMatch;
import rhumb.spi.schema.SchemaValidationMode;

/** The changes that make a table fit an input. They are made in a transaction, which shows nothing until it commits. */
public final class Alteration {
    private final PlannedTable plan;
    private final Transaction transaction;
    private final CatalogTable input;
    private final List<Column> added = new ArrayList<>();

    public Alteration(PlannedTable plan, Table table, CatalogTable input) {
        this.plan = plan;
        this.transaction = table.newTransaction();
        this.input = plan.keyed(input);
        plan.refuse(NewTable.faults(this.input));
    }

    public Schema schema() {
        return transaction.table().schema();
    }

    /** For rows that no change announced. */
    public Alteration prepare() {
        if (plan.evolution() != PlannedTable.Evolution.NEVER) {
            grow(plan.planned()::column);
        }
        return check();
    }

    /**
     * For rows of a later schema than the first. A table that was swapped in brings other columns with no change to
     * announce them, and after a restart the plan has them too. Only a permissive job may lack a column on purpose.
     */
    Alteration catchUp() {
        if (plan.evolution() != PlannedTable.Evolution.NEVER) {
            UpdateSchema update = transaction.updateSchema();
            schema().columns().stream()
                    .filter(field -> input.column(field.name()).isEmpty()
                            && !schema().identifierFieldIds().contains(field.fieldId()))
                    .forEach(field -> update.makeColumnOptional(field.name()));
            update.commit();
            CatalogTable planned = plan.planned();
            boolean mayLack = plan.mode() == SchemaValidationMode.PERMISSIVE;
            grow(name -> planned.column(name).filter(column -> mayLack || names().contains(name)));
        }
        return check();
    }

    Alteration follow(SchemaChange change) {
        CatalogTable previous = plan.keyed(change.previous());
        Map<String, String> renamed = WkbColumns.withCompanions(change.renamedColumns(), previous, input);
        UnaryOperator<String> newName = name -> renamed.getOrDefault(name, name);
        Set<String> oldKey = previous.primaryKeyColumns().stream().map(newName).collect(Collectors.toSet());
        boolean rekeyed = !oldKey.equals(Set.copyOf(input.primaryKeyColumns()));
        if (rekeyed && (plan.shared() || plan.evolution() == PlannedTable.Evolution.NEVER)) {
            plan.refuse(List.of("Its primary key has changed, and the table keeps the old one, as "
                    + (plan.shared()
                            ? "other inputs go there too."
                            : "iceberg.table.schema-evolution-enabled is false. Remove that option and run the same command again.")
                    + " To make the table anew, run once with --from-scratch and schema_save_mode = RECREATE_SCHEMA."));
        }
        if (plan.evolution() == PlannedTable.Evolution.NEVER) {
            return check();
        }
        boolean inOrder = names().equals(previous.columnNames());
        Map<String, Column> before = new HashMap<>();
        for (Column column : previous.columns()) {
            // In a shared table, a renamed column counts as a new one.
            if (!plan.shared() || !renamed.containsKey(column.name())) {
                before.put(newName.apply(column.name()), column.withName(newName.apply(column.name())));
            }
        }
        boolean identified = !schema().identifierFieldIds().isEmpty();
        if (rekeyed) {
            identifyBy(List.of());
        }
        shrink(previous, renamed);
        grow(name -> Optional.ofNullable(before.get(name)));
        // Identifier fields must be required, and rows that the resync has yet to replace may hold null.
        if (rekeyed
                && identified
                && input.primaryKeyColumns().stream()
                        .map(schema().asStruct()::field)
                        .allMatch(field -> field != null && field.isRequired())) {
            identifyBy(input.primaryKeyColumns());
        }
        if (inOrder && Set.copyOf(names()).equals(Set.copyOf(input.columnNames())) && !plan.shared()) {
            reorder();
        }
        return check();
    }

    void commit(Map<String, String> properties) {
        properties.forEach(
                (name, value) -> transaction.updateProperties().set(name, value).commit());
        EdgeProperties.of(input).forEach((name, edges) -> {
            if (!edges.equals(transaction.table().properties().get(name))) {
                transaction.updateProperties().set(name, edges).commit();
            }
        });
        transaction.commitTransaction();
        added.forEach(column -> UserLog.info("added column \"" + column.name() + "\" to " + plan.target() + "."));
    }

    private Alteration check() {
        if (plan.upserts() && TableUtil.formatVersion(transaction.table()) < 2) {
            plan.refuse(List.of("It has format version 1, which has no deletes. Set its format-version to 3."));
        }
        SchemaMatch.check(plan.mode(), input, new TableSchema(plan, schema(), input));
        return this;
    }

    /** Drops and renames. A column that other inputs, the partitions or the deletes by an old key need stays, and is null from now on. */
    private void shrink(CatalogTable previous, Map<String, String> renamed) {
        UpdateSchema drops = transaction.updateSchema();
        for (String name : previous.columnNames()) {
            NestedField field = schema().asStruct().field(name);
            boolean dropped =
                    !renamed.containsKey(name) && (input.column(name).isEmpty() || renamed.containsValue(name));
            if (field == null) {
                continue;
            }
            if (dropped
                    && !plan.shared()
                    && !partitionsBy(field)
                    && !previous.primaryKeyColumns().contains(name)) {
                drops.deleteColumn(name);
            } else if ((dropped || (plan.shared() && renamed.containsKey(name)))
                    && !schema().identifierFieldIds().contains(field.fieldId())) {
                drops.makeColumnOptional(name);
            }
        }
        drops.commit();
        if (!plan.shared()) {
            List<String> names = names();
            UpdateSchema renames = transaction.updateSchema();
            renamed.forEach((from, to) -> {
                if (names.contains(from) && (!names.contains(to) || renamed.containsKey(to))) {
                    renames.renameColumn(from, to);
                }
            });
            renames.commit();
        }
    }

    /** Adds and widens. The function gives each column as it was when the table was last checked. */
    private void grow(Function<String, Optional<Column>> known) {
        boolean always = plan.evolution() == PlannedTable.Evolution.ALWAYS;
        UpdateSchema update = transaction.updateSchema();
        for (Column column : input.columns()) {
            NestedField field = schema().asStruct().field(column.name());
            Optional<Column> before = known.apply(column.name());
            if (field == null && (always || before.isEmpty())) {
                update.addColumn(null, column.name(), IcebergTypes.typeFor(column), NewTable.commentOf(column));
                added.add(column);
            } else if (field != null && (always || !before.equals(Optional.of(column)))) {
                widen(update, field, column);
            }
        }
        update.commit();
    }

    private void widen(UpdateSchema update, NestedField field, Column column) {
        widenType(update, field, column);
        if (column.nullable()
                && !input.primaryKeyColumns().contains(column.name())
                && !schema().identifierFieldIds().contains(field.fieldId())) {
            update.makeColumnOptional(field.name());
        }
    }

    /** A part of a document also gets the fields that it lacks. One that the part has lost stays, and is null from now on. */
    private void widenType(UpdateSchema update, NestedField field, Column column) {
        String path = schema().findColumnName(field.fieldId());
        if (column.type() instanceof ArrayType array && field.type().isListType()) {
            widenType(update, field.type().asListType().fields().get(0), column.withType(array.element()));
        } else if (column.isNested()
                && column.type() instanceof RowType row
                && field.type().isStructType()) {
            for (RowType.Field inner : row.fields()) {
                NestedField held = field.type().asStructType().field(inner.name());
                if (held == null) {
                    update.addColumn(path, inner.name(), IcebergTypes.typeFor(column.field(inner)));
                } else {
                    widenType(update, held, column.field(inner));
                }
            }
        } else if (IcebergTypes.typeFor(column) instanceof Type.PrimitiveType type
                && TypeUtil.isPromotionAllowed(field.type(), type)) {
            update.updateColumn(path, type);
        }
    }

    private void identifyBy(List<String> key) {
        transaction.updateSchema().setIdentifierFields(key).commit();
    }

    private void reorder() {
        List<String> wanted = input.columnNames();
        UpdateSchema update = transaction.updateSchema();
        for (int i = wanted.size() - 1; i >= 0; i--) {
            update.moveFirst(wanted.get(i));
        }
        update.commit();
    }

    private boolean partitionsBy(NestedField field) {
        return transaction.table().specs().values().stream()
                .anyMatch(spec -> !spec.getFieldsBySourceId(field.fieldId()).isEmpty());
    }

    private List<String> names() {
        return schema().columns().stream().map(NestedField::name).toList();
    }
}

package rhumb.connector.iceberg.schema;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import rhumb.connector.iceberg.value.IcebergConversions;
import rhumb.connector.iceberg.value.IcebergTypes;
import rhumb.connector.iceberg.value.RhumbTypes;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.schema.Fit;
import rhumb.spi.schema.TargetSchema;

/** An Iceberg table's schema, as the rule of {@code schema-validation-mode} sees it. */
public record TableSchema(PlannedTable plan, Schema schema, CatalogTable input) implements TargetSchema {
    @Override
    public String describe() {
        return plan.target();
    }

    @Override
    public List<Field> fields() {
        return schema.columns().stream()
                .map(field -> new Field(field.name(), field.type().toString(), field.isOptional()))
                .toList();
    }

    @Override
    public Optional<List<String>> primaryKey() {
        return Optional.of(RhumbTypes.keyOf(schema))
                .filter(key -> !key.isEmpty() && plan.writing() != PlannedTable.Writing.APPEND_BY_CHOICE);
    }

    @Override
    public Fit fit(Column column, Field field) {
        return IcebergConversions.between(column, schema.asStruct().field(field.name()))
                .fit();
    }

    @Override
    public String typeFor(Column column) {
        return IcebergTypes.typeFor(column).toString();
    }

    @Override
    public Absence absence(Column column) {
        return input.primaryKeyColumns().contains(column.name()) ? Absence.REFUSED : Absence.DROPPED;
    }
}

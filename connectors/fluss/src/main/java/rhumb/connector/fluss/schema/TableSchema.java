package rhumb.connector.fluss.schema;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.types.DataType;
import rhumb.connector.fluss.client.FlussNames;
import rhumb.connector.fluss.value.FlussConversions;
import rhumb.connector.fluss.value.SpatialProperties;
import rhumb.connector.fluss.value.TypeMapping;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.schema.Fit;
import rhumb.spi.schema.TargetSchema;

/** A Fluss table as {@code schema-validation-mode} sees it. */
final class TableSchema implements TargetSchema {
    private final TablePath path;
    private final TableDescriptor table;
    private final CatalogTable input;
    private final Map<String, DataType> types = new LinkedHashMap<>();

    /** The table as it is. */
    TableSchema(TablePath path, TableDescriptor table, CatalogTable input) {
        this.path = path;
        this.table = table;
        this.input = input;
        table.getSchema().getColumns().forEach(column -> types.put(column.getName(), column.getDataType()));
    }

    /** Counts the column as added, last, which is the only place where Fluss adds one. */
    void assumeAdded(Column column) {
        types.put(column.name(), TypeMapping.typeFor(column));
    }

    /**
     * Leaves out nullable columns at the table's end that the input has yet to get. After a restart, rows from before
     * an ADD COLUMN come again, and find that column there.
     *
     * @param known the columns that the input has, or has just lost
     */
    void overlookLaterColumns(Set<String> known) {
        List<String> names = List.copyOf(types.keySet());
        for (int last = names.size() - 1; last >= 0 && !known.contains(names.get(last)); last--) {
            if (isRequired(names.get(last))) {
                return;
            }
            types.remove(names.get(last));
        }
    }

    /** Whether it is a part of a document that its column cannot take. */
    boolean isOutgrownBy(Column column) {
        DataType type = types.get(column.name());
        return column.isNested()
                && type != null
                && FlussConversions.between(column, type).fit() == Fit.NONE;
    }

    boolean has(Column column) {
        return types.containsKey(column.name());
    }

    @Override
    public String describe() {
        return FlussNames.describe(path);
    }

    @Override
    public List<Field> fields() {
        return types.entrySet().stream()
                .map(entry -> new Field(
                        entry.getKey(),
                        spell(entry.getValue(), keptShape(entry.getKey())),
                        !isRequired(entry.getKey())))
                .toList();
    }

    @Override
    public Optional<List<String>> primaryKey() {
        return Optional.of(table.getSchema().getPrimaryKeyColumnNames());
    }

    /** A column that keeps no SRID yet gets the input's. One that keeps another takes none of its values. */
    @Override
    public Fit fit(Column column, Field field) {
        Optional<String> kept = keptShape(field.name());
        if (kept.isPresent() && !kept.equals(SpatialProperties.spelling(column))) {
            return Fit.NONE;
        }
        return FlussConversions.between(column, requireNonNull(types.get(field.name())))
                .fit();
    }

    @Override
    public String typeFor(Column column) {
        return spell(TypeMapping.typeFor(column), SpatialProperties.spelling(column));
    }

    /** A column that picks the partition or the bucket cannot be padded with null, whatever its type says. */
    private boolean isRequired(String name) {
        boolean places =
                table.getPartitionKeys().contains(name) || table.getBucketKeys().contains(name);
        return !requireNonNull(types.get(name)).isNullable()
                || (places && input.column(name).isEmpty());
    }

    private Optional<String> keptShape(String name) {
        return SpatialProperties.spelling(name, table.getCustomProperties());
    }

    private static String spell(DataType type, Optional<String> shape) {
        return type.copy(true) + shape.map(spelling -> " as " + spelling).orElse("");
    }
}

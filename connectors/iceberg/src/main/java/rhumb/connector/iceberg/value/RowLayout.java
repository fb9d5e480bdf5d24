package rhumb.connector.iceberg.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.schema.Conversion;

/** Lays the rows of one input schema out as those of one Iceberg schema. For one thread at a time. */
public final class RowLayout {
    private record Slot(String name, Function<Row, @Nullable Object> source, Conversion conversion) {}

    private final Schema schema;
    private final Slot[] slots;
    private final int[] keyPositions;

    /**
     * Matches columns by name.
     *
     * @param input its primary key, if any, is the one by which rows replace each other
     * @param naming the schema whose names the input has, by field id; it may be an earlier one
     */
    public RowLayout(CatalogTable input, Schema schema, Schema naming) {
        this.schema = schema;
        List<String> names = input.columnNames();
        WkbColumns shapes = new WkbColumns();
        List<Integer> key = new ArrayList<>();
        slots = new Slot[schema.columns().size()];
        for (int i = 0; i < slots.length; i++) {
            NestedField field = schema.columns().get(i);
            NestedField named = naming.asStruct().field(field.fieldId());
            int source = named == null ? -1 : names.indexOf(named.name());
            if (source >= 0 && input.primaryKeyColumns().contains(names.get(source))) {
                key.add(i);
                field = field.asRequired();
            }
            slots[i] = new Slot(
                    field.name(),
                    source >= 0 ? shapes.valueOf(input, source) : row -> null,
                    source >= 0
                            ? IcebergConversions.between(input.columns().get(source), field)
                            : field.isRequired() ? Conversion.NONE.notNull() : Conversion.NONE);
        }
        keyPositions = key.stream().mapToInt(Integer::intValue).toArray();
    }

    public Schema schema() {
        return schema;
    }

    public boolean isKeyed() {
        return keyPositions.length > 0;
    }

    public Schema keySchema() {
        return new Schema(
                Arrays.stream(keyPositions).mapToObj(schema.columns()::get).toList());
    }

    /** Throws a {@link RefusedValueException} that names the column. */
    public Cells cells(Row row) {
        @Nullable Object[] values = new Object[slots.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = convert(slots[i], row);
        }
        return new Cells(values);
    }

    public Cells key(Cells row) {
        return Cells.of(row, keyPositions);
    }

    /** Looks at no other column. */
    public Cells key(Row row) {
        return key(keyInPlace(row));
    }

    /** A whole row that is null outside its key. */
    public Cells keyInPlace(Row row) {
        @Nullable Object[] values = new Object[slots.length];
        for (int position : keyPositions) {
            values[position] = convert(slots[position], row);
        }
        return new Cells(values);
    }

    private static @Nullable Object convert(Slot slot, Row row) {
        try {
            return slot.conversion().apply(slot.source().apply(row));
        } catch (RefusedValueException e) {
            throw e.inColumn(slot.name());
        }
    }
}

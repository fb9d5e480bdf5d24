package rhumb.connector.fluss.value;

import java.util.ArrayList;
import java.util.List;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.row.GenericRow;
import org.apache.fluss.types.DataType;
import org.apache.fluss.types.RowType;
import org.apache.fluss.utils.PartitionUtils;
import rhumb.connector.fluss.client.FlussNames;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.schema.Conversion;
import rhumb.spi.schema.Fit;

/** Lays the rows of one input schema out as those of a Fluss table, by name. For one thread at a time. */
public final class RowLayout {
    private record Slot(String name, int from, int to, Conversion conversion) {}

    private final int width;
    private final List<Slot> slots = new ArrayList<>();
    private final List<Slot> keySlots;

    public RowLayout(CatalogTable input, TableDescriptor table) {
        RowType stored = table.getSchema().getRowType();
        width = stored.getFieldCount();
        for (int from = 0; from < input.columns().size(); from++) {
            Column column = input.columns().get(from);
            int to = stored.getFieldIndex(column.name());
            if (to >= 0) {
                slots.add(new Slot(column.name(), from, to, conversion(column, stored.getTypeAt(to), table)));
            }
        }
        List<String> key = table.getSchema().getPrimaryKeyColumnNames();
        keySlots = slots.stream().filter(slot -> key.contains(slot.name())).toList();
    }

    /** All null, as the columns stay that the input lacks. */
    public GenericRow newRow() {
        return new GenericRow(width);
    }

    /** Throws a {@link RefusedValueException} that names the column. */
    public GenericRow fill(GenericRow into, Row row) {
        return fill(into, slots, row);
    }

    /** Looks at no column outside the key. */
    public GenericRow fillKey(GenericRow into, Row row) {
        return fill(into, keySlots, row);
    }

    private static GenericRow fill(GenericRow into, List<Slot> wanted, Row row) {
        for (int i = 0; i < wanted.size(); i++) {
            Slot slot = wanted.get(i);
            into.setField(slot.to(), slot.conversion().apply(row.get(slot.from()), slot.name()));
        }
        return into;
    }

    private static Conversion conversion(Column column, DataType type, TableDescriptor table) {
        Conversion conversion = FlussConversions.between(column, type);
        if (!table.getPartitionKeys().contains(column.name())) {
            return table.getBucketKeys().contains(column.name()) ? conversion.notNull() : conversion;
        }
        // The client would learn of a bad partition name only later, and without the row.
        return conversion.notNull().then(Fit.SAME, value -> {
            String name = PartitionUtils.convertValueOfType(value, type.getTypeRoot());
            if (!FlussNames.isValid(name)) {
                throw new RefusedValueException(
                        Values.describe(name) + " cannot name a partition: Fluss takes " + FlussNames.RULE);
            }
            return value;
        });
    }
}

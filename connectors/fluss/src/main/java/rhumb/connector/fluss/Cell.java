package rhumb.connector.fluss;

import java.util.ArrayList;
import java.util.List;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.types.DataType;
import org.apache.fluss.utils.PartitionUtils;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.schema.Conversion;
import rhumb.spi.schema.Fit;

/** One of a Fluss table's columns that an input fills. The others stay null. */
record Cell(String name, int from, int to, Conversion conversion) {
    @Nullable
    Object valueOf(Row row) {
        return conversion.apply(row.get(from), name);
    }

    static List<Cell> of(CatalogTable input, TableDescriptor table) {
        List<Cell> cells = new ArrayList<>();
        for (int from = 0; from < input.columns().size(); from++) {
            Column column = input.columns().get(from);
            int to = table.getSchema().getRowType().getFieldIndex(column.name());
            if (to < 0) {
                continue;
            }
            DataType type = table.getSchema().getRowType().getTypeAt(to);
            Conversion conversion = FlussConversions.between(column, type);
            if (table.getPartitionKeys().contains(column.name())) {
                conversion = conversion.notNull().then(Fit.SAME, value -> requireName(value, type));
            } else if (table.getBucketKeys().contains(column.name())) {
                conversion = conversion.notNull();
            }
            cells.add(new Cell(column.name(), from, to, conversion));
        }
        return List.copyOf(cells);
    }

    /** The client would learn of a bad partition name only later, and without the row. */
    private static Object requireName(Object value, DataType type) {
        String name = PartitionUtils.convertValueOfType(value, type.getTypeRoot());
        if (!Route.isName(name)) {
            throw new RefusedValueException(Values.describe(name) + " cannot name a partition: Fluss takes 1 to 200"
                    + " ASCII letters, digits, _ and -, with no __ at the start");
        }
        return value;
    }
}

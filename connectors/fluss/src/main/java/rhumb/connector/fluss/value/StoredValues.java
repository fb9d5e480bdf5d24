package rhumb.connector.fluss.value;

import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.fluss.row.BinaryString;
import org.apache.fluss.row.Decimal;
import org.apache.fluss.row.InternalArray;
import org.apache.fluss.row.InternalMap;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.row.TimestampLtz;
import org.apache.fluss.row.TimestampNtz;
import org.apache.fluss.types.DataType;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;

/** Reads Fluss's values as Rhumb's, in the types that {@link TypeMapping#tableOf} gives. For any thread. */
public final class StoredValues {
    private StoredValues() {}

    /** The table has the row type's columns. */
    public static Function<InternalRow, @Nullable Object[]> rowsOf(CatalogTable table, List<DataType> types) {
        List<UnaryOperator<Object>> readers = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            Column column = table.columns().get(i);
            long srid = column.srid().orElse(0);
            readers.add(
                    column.type().sqlType().isSpatial()
                            ? wkb -> new Geometry(srid, (byte[]) wkb)
                            : reader(types.get(i)));
        }
        return fields(types, readers);
    }

    private static Function<InternalRow, @Nullable Object[]> fields(
            List<DataType> types, List<UnaryOperator<Object>> readers) {
        List<InternalRow.FieldGetter> getters = IntStream.range(0, types.size())
                .mapToObj(i -> InternalRow.createFieldGetter(types.get(i).copy(true), i))
                .toList();
        return row -> {
            @Nullable Object[] values = new Object[getters.size()];
            for (int i = 0; i < values.length; i++) {
                Object value = getters.get(i).getFieldOrNull(row);
                values[i] = value == null ? null : readers.get(i).apply(value);
            }
            return values;
        };
    }

    private static UnaryOperator<Object> reader(DataType type) {
        List<DataType> parts = type.getChildren();
        return switch (type.getTypeRoot()) {
            case BOOLEAN, BINARY, BYTES, TINYINT, SMALLINT, INTEGER, BIGINT, FLOAT, DOUBLE -> value -> value;
            case CHAR, STRING -> value -> ((BinaryString) value).toString();
            case DECIMAL -> value -> ((Decimal) value).toBigDecimal();
            case DATE -> value -> LocalDate.ofEpochDay((Integer) value);
            case TIME_WITHOUT_TIME_ZONE -> value -> Duration.ofMillis((Integer) value);
            case TIMESTAMP_WITHOUT_TIME_ZONE -> value -> ((TimestampNtz) value).toLocalDateTime();
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> value -> ((TimestampLtz) value).toInstant();
            case ARRAY -> elements(parts.get(0))::apply;
            case MAP -> map(elements(parts.get(0)), elements(parts.get(1)));
            case ROW -> {
                Function<InternalRow, @Nullable Object[]> fields =
                        fields(parts, parts.stream().map(StoredValues::reader).toList());
                yield value -> Arrays.<@Nullable Object>asList(fields.apply((InternalRow) value));
            }
        };
    }

    private static UnaryOperator<Object> map(
            Function<Object, List<@Nullable Object>> keys, Function<Object, List<@Nullable Object>> values) {
        return value -> {
            Iterator<@Nullable Object> items =
                    values.apply(((InternalMap) value).valueArray()).iterator();
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            keys.apply(((InternalMap) value).keyArray()).forEach(key -> map.put(key, items.next()));
            return map;
        };
    }

    private static Function<Object, List<@Nullable Object>> elements(DataType type) {
        InternalArray.ElementGetter getter = InternalArray.createElementGetter(type.copy(true));
        UnaryOperator<Object> reader = reader(type);
        return stored -> {
            InternalArray array = (InternalArray) stored;
            List<@Nullable Object> values = new ArrayList<>(array.size());
            for (int i = 0; i < array.size(); i++) {
                Object value = getter.getElementOrNull(array, i);
                values.add(value == null ? null : reader.apply(value));
            }
            return values;
        };
    }
}

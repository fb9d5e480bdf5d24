package rhumb.core.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;

/**
 * Reads one JSON object as a row's values. It is made once for a table's schema. A missing field is null, and a field
 * that no column names is passed over.
 */
public final class RowJsonReader {
    private final SerializedString[] names;
    private final ValueReader[] readers;
    private final int[] required;
    private final Map<String, Integer> indexes = new HashMap<>();

    private RowJsonReader(List<Column> columns, int[] required, Function<Column, ValueReader> readerOf) {
        this.names = columns.stream()
                .map(column -> new SerializedString(column.name()))
                .toArray(SerializedString[]::new);
        this.readers = columns.stream().map(readerOf).toArray(ValueReader[]::new);
        this.required = required;
        columns.forEach(column -> indexes.put(column.name(), indexes.size()));
    }

    /** Every column, as {@link JsonReaders} reads its type. */
    public static RowJsonReader of(CatalogTable table) {
        return of(table, JsonReaders::readerOf);
    }

    /** The function gives the reader of each column. */
    public static RowJsonReader of(CatalogTable table, Function<Column, ValueReader> readers) {
        return new RowJsonReader(table.columns(), requiredColumns(table), readers);
    }

    static RowJsonReader of(List<Column> fields, Function<Column, ValueReader> readers) {
        return new RowJsonReader(fields, new int[0], readers);
    }

    /** The positions of the columns that take no null: those that say so, and those of the primary key. */
    public static int[] requiredColumns(CatalogTable table) {
        return table.indexesOf(table.columns().stream()
                .filter(column ->
                        !column.nullable() || table.primaryKeyColumns().contains(column.name()))
                .map(Column::name)
                .toList());
    }

    /**
     * Reads the object that the parser stands at, up to its end.
     *
     * @throws RefusedValueException with the reason, and the column where there is one
     */
    public @Nullable Object[] read(JsonParser json) throws IOException {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            throw new RefusedValueException("a row is a JSON object, and this is " + JsonReaders.describe(json));
        }
        @Nullable Object[] values = new Object[names.length];
        for (int index = nextField(json, 0); index >= 0; index = nextField(json, index + 1)) {
            if (values[index] != null) {
                throw new RefusedValueException("the object has it twice").inColumn(names[index].getValue());
            }
            try {
                values[index] = json.nextToken() == JsonToken.VALUE_NULL ? null : readers[index].read(json);
            } catch (RefusedValueException e) {
                throw e.inColumn(names[index].getValue());
            }
        }
        for (int index : required) {
            if (values[index] == null) {
                throw new RefusedValueException("it is null or missing, and takes no null")
                        .inColumn(names[index].getValue());
            }
        }
        return values;
    }

    /** Moves to the next field that is a column, or gives -1. Fields in the columns' order are matched as bytes. */
    private int nextField(JsonParser json, int expected) throws IOException {
        if (expected >= names.length) {
            json.nextToken();
        } else if (json.nextFieldName(names[expected])) {
            return expected;
        }
        for (; json.currentToken() == JsonToken.FIELD_NAME; json.nextToken()) {
            Integer index = indexes.get(json.currentName());
            if (index != null) {
                return index;
            }
            json.nextToken();
            json.skipChildren();
        }
        return -1;
    }
}

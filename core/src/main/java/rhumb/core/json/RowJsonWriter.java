package rhumb.core.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;

/** Writes a row's values as one JSON object. It is made once for a table's schema, and is for one thread at a time. */
public final class RowJsonWriter {
    private record Field(int column, SerializedString name, ValueWriter writer) {}

    private final Field[] fields;

    private RowJsonWriter(Field[] fields) {
        this.fields = fields;
    }

    /** Every column, as {@link JsonValues} writes its type. */
    public static RowJsonWriter of(CatalogTable table) {
        return of(table, column -> Optional.of(JsonValues.writerOf(column.type())));
    }

    /** The function gives the writer of each column, or none to leave the column out. */
    public static RowJsonWriter of(CatalogTable table, Function<Column, Optional<ValueWriter>> writers) {
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < table.columns().size(); i++) {
            Column column = table.columns().get(i);
            Optional<ValueWriter> writer = writers.apply(column);
            if (writer.isPresent()) {
                fields.add(new Field(i, new SerializedString(column.name()), writer.get()));
            }
        }
        return new RowJsonWriter(fields.toArray(Field[]::new));
    }

    /**
     * Adds the object to the buffer.
     *
     * @throws RefusedValueException and then the buffer is as it was
     */
    public void write(Row row, JsonBuffer buffer) {
        int start = buffer.size();
        try {
            write(row, buffer.json());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RefusedValueException e) {
            buffer.truncate(start);
            throw e;
        }
    }

    /**
     * Writes the object as the generator's next value.
     *
     * @throws RefusedValueException and then the object is half written
     */
    public void write(Row row, JsonGenerator json) throws IOException {
        json.writeStartObject();
        for (Field field : fields) {
            json.writeFieldName(field.name());
            try {
                JsonValues.writeOrNull(field.writer(), row.get(field.column()), json);
            } catch (RefusedValueException e) {
                throw e.inColumn(field.name().getValue());
            }
        }
        json.writeEndObject();
    }
}

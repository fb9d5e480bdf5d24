package rhumb.cli.query;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.GeoJsonGeometry;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.WellKnownText;
import rhumb.core.json.JsonBuffer;
import rhumb.core.json.JsonValues;
import rhumb.core.json.ValueWriter;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;

/** One object a line. A shape is a GeoJSON geometry, or its WKT where it has what GeoJSON cannot hold. */
final class JsonLayout implements Layout {
    private final List<Column> columns;
    private final List<ValueWriter> writers;
    private final Writer out;
    private final JsonBuffer line = new JsonBuffer();
    private final JsonBuffer shape = new JsonBuffer();

    JsonLayout(List<Column> columns, Writer out) {
        this.columns = columns;
        this.writers = columns.stream()
                .<ValueWriter>map(column ->
                        column.type().sqlType().isSpatial() ? this::writeShape : JsonValues.writerOf(column.type()))
                .toList();
        this.out = out;
    }

    @Override
    public void row(@Nullable Object[] row) throws IOException {
        line.clear();
        JsonGenerator json = line.json();
        json.writeStartObject();
        for (int i = 0; i < row.length; i++) {
            json.writeFieldName(columns.get(i).name());
            Object value = row[i];
            if (value == null) {
                json.writeNull();
            } else {
                writers.get(i).write(value, json);
            }
        }
        json.writeEndObject();
        out.append(line.toString()).append('\n');
    }

    private void writeShape(Object value, JsonGenerator json) throws IOException {
        shape.clear();
        try {
            GeoJsonGeometry.writeWithCrs((Geometry) value, shape.json());
            json.writeRawValue(shape.toString());
        } catch (RefusedValueException e) {
            json.writeString(WellKnownText.write((Geometry) value));
        }
    }
}

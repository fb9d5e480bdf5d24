package rhumb.connector.file.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.rows.RowWriter;
import rhumb.connector.file.text.TextOutput;
import rhumb.connector.file.text.TimeFormats;
import rhumb.core.json.JsonBuffer;
import rhumb.core.json.ValueWriter;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.option.Options;

/** Writes one JSON object or GeoJSON feature a line. */
public final class JsonWriter implements RowWriter {
    /** What a line is, and what stands around the lines. */
    public enum Form {
        OBJECTS,
        FEATURES,
        COLLECTION
    }

    private final List<Column> columns;
    private final List<SerializedString> names;
    private final List<ValueWriter> writers;
    private final Form form;
    private final int geometry;
    private final String lineEnd;
    private final TextOutput out;
    private final JsonBuffer buffer = new JsonBuffer();
    private boolean started;

    /** The index is that of a feature's geometry, or -1. */
    public JsonWriter(List<Column> columns, Form form, int geometry, Options options, String lineEnd, OutputStream out)
            throws IOException {
        TimeFormats times = new TimeFormats(options);
        this.columns = columns;
        this.names = columns.stream()
                .map(column -> new SerializedString(column.name()))
                .toList();
        this.writers = columns.stream()
                .map(column -> JsonColumns.writer(column.type(), times))
                .toList();
        this.form = form;
        this.geometry = form == Form.OBJECTS ? -1 : geometry;
        this.lineEnd = lineEnd;
        this.out = new TextOutput(out, options.get(FileOptions.ENCODING));
        if (form == Form.COLLECTION) {
            this.out.write("{\"type\":\"FeatureCollection\",\"features\":[" + lineEnd);
        }
    }

    @Override
    public void write(@Nullable Object[] values) throws IOException {
        buffer.clear();
        JsonGenerator json = buffer.json();
        if (form == Form.OBJECTS) {
            writeFields(values, json);
        } else {
            json.writeStartObject();
            json.writeStringField("type", "Feature");
            json.writeFieldName("properties");
            writeFields(values, json);
            json.writeFieldName("geometry");
            writeValue(geometry, geometry < 0 ? null : values[geometry], json);
            json.writeEndObject();
        }
        if (started) {
            out.write(form == Form.COLLECTION ? "," + lineEnd : lineEnd);
        }
        out.write(buffer);
        started = true;
    }

    private void writeFields(@Nullable Object[] values, JsonGenerator json) throws IOException {
        json.writeStartObject();
        for (int i = 0; i < values.length; i++) {
            if (i != geometry) {
                json.writeFieldName(names.get(i));
                writeValue(i, values[i], json);
            }
        }
        json.writeEndObject();
    }

    private void writeValue(int index, @Nullable Object value, JsonGenerator json) throws IOException {
        if (value == null) {
            json.writeNull();
            return;
        }
        try {
            if (value instanceof String text) {
                out.check(text);
            }
            writers.get(index).write(value, json);
        } catch (RefusedValueException e) {
            throw e.inColumn(columns.get(index).name());
        }
    }

    @Override
    public void finish() throws IOException {
        out.write((started ? lineEnd : "") + (form == Form.COLLECTION ? "]}" + lineEnd : ""));
        out.flush();
    }
}

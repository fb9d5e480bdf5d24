package rhumb.connector.basic.console;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.PrintStream;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.connector.sink2.SinkWriter;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.event.SchemaChange;
import rhumb.core.geometry.Geometry;
import rhumb.core.json.JsonBuffer;
import rhumb.core.json.JsonValues;
import rhumb.core.json.RowJsonWriter;
import rhumb.core.json.ValueWriter;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.SinkStatus;
import rhumb.spi.error.JobException;
import rhumb.spi.sink.PerSchema;

/** Prints each event as one line, in one write, so that the lines of two subtasks never mix. */
final class ConsoleWriter implements SinkWriter<Event> {
    private static final byte[] NEWLINE = {'\n'};

    private final PrintStream out;
    private final boolean prints;
    private final Set<TableId> keyOnly;
    private final SinkStatus status;
    private final JsonBuffer line = new JsonBuffer();
    private final PerSchema<RowJsonWriter> writers =
            new PerSchema<>(table -> RowJsonWriter.of(table, ConsoleWriter::writerOf));

    ConsoleWriter(PrintStream out, boolean prints, Set<TableId> keyOnly, SinkStatus status) {
        this.keyOnly = keyOnly;
        this.prints = prints;
        this.status = status;
        this.out = out;
    }

    @Override
    public void write(Event event, Context context) throws IOException {
        if (!prints) {
            return;
        }
        line.clear();
        JsonGenerator json = line.json();
        json.writeStartObject();
        json.writeStringField("table", event.table().name().toString());
        if (event instanceof Row row) {
            json.writeStringField("kind", row.kind().name());
            if (row.kind() == RowKind.UPDATE_AFTER
                    && !keyOnly.contains(row.table().id())) {
                writeRow("before", row.before(), json);
            }
            writeRow("row", row, json);
        } else if (event instanceof SchemaChange change) {
            json.writeStringField("kind", "SCHEMA_CHANGE");
            json.writeObjectFieldStart("columns");
            for (Column column : change.table().columns()) {
                json.writeStringField(column.name(), column.sqlSpelling());
            }
            json.writeEndObject();
        } else {
            json.writeStringField("kind", "TRUNCATE");
        }
        json.writeEndObject();
        line.append(NEWLINE, 0, 1);
        status.writing(context.timestamp());
        out.write(line.array(), 0, line.size());
        status.written();
        if (out.checkError()) {
            throw new JobException("cannot print rows: standard output is closed or full.");
        }
    }

    private void writeRow(String name, Row row, JsonGenerator json) throws IOException {
        json.writeFieldName(name);
        try {
            writers.get(row.table()).write(row, json);
        } catch (RefusedValueException e) {
            throw new JobException("cannot print " + row.describe() + "\n  " + e.getMessage(), e);
        }
    }

    private static Optional<ValueWriter> writerOf(Column column) {
        return Optional.of(JsonValues.writerOf(column.type(), shape -> withSrid(JsonValues.writerOf(shape))));
    }

    /** The console is where people look at a value that another sink refused, so a malformed shape is shown as hex. */
    private static ValueWriter withSrid(ValueWriter geoJson) {
        JsonBuffer shape = new JsonBuffer();
        return (value, json) -> {
            Geometry geometry = (Geometry) value;
            json.writeStartObject();
            json.writeNumberField("srid", geometry.srid());
            try {
                shape.clear();
                geoJson.write(geometry, shape.json());
                json.writeFieldName("shape");
                json.writeRawValue(shape.toString());
            } catch (RefusedValueException e) {
                json.writeStringField("wkb", HexFormat.of().formatHex(geometry.wkb()));
            }
            json.writeEndObject();
        };
    }

    @Override
    public void flush(boolean endOfInput) {
        out.flush();
    }

    @Override
    public void close() {}
}

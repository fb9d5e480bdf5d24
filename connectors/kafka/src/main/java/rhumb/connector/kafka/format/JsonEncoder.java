package rhumb.connector.kafka.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import rhumb.core.event.Row;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.geometry.WkbReader;
import rhumb.core.json.GeoJson;
import rhumb.core.json.JsonBuffer;
import rhumb.core.json.JsonValues;
import rhumb.core.json.RowJsonWriter;
import rhumb.core.table.CatalogTable;

/** Writes each row as one JSON value. */
final class JsonEncoder implements Encoder {
    interface Payload {
        void write(Row row, JsonGenerator json) throws IOException;
    }

    private final Payload payload;
    private final JsonBuffer buffer = new JsonBuffer();

    JsonEncoder(Payload payload) {
        this.payload = payload;
    }

    /** An object of some of a row's columns, with every shape as GeoJSON. */
    static Encoder of(CatalogTable table, List<String> columns) {
        return new JsonEncoder(RowJsonWriter.of(
                table,
                column -> columns.contains(column.name())
                        ? Optional.of(JsonValues.writerOf(column.type(), shape -> JsonEncoder::writeShape))
                        : Optional.empty())::write);
    }

    @Override
    public byte[] encode(Row row) {
        buffer.clear();
        try {
            payload.write(row, buffer.json());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return buffer.toByteArray();
    }

    private static void writeShape(Object value, JsonGenerator json) throws IOException {
        Geometry geometry = (Geometry) value;
        GeoJson.write(
                WkbReader.read(geometry),
                geometry.srid() == SpatialReferences.WGS84 ? json : new WithCrs(json, geometry.srid()));
    }

    /** Opens the outermost object with a {@code crs} member, so that the coordinates are not taken for degrees. */
    private static final class WithCrs extends JsonGeneratorDelegate {
        private final long srid;
        private boolean named;

        WithCrs(JsonGenerator json, long srid) {
            super(json);
            this.srid = srid;
        }

        @Override
        public void writeStartObject() throws IOException {
            delegate.writeStartObject();
            if (!named) {
                named = true;
                delegate.writeObjectFieldStart("crs");
                delegate.writeStringField("type", "name");
                delegate.writeObjectFieldStart("properties");
                delegate.writeStringField("name", "EPSG:" + srid);
                delegate.writeEndObject();
                delegate.writeEndObject();
            }
        }
    }
}

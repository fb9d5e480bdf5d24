package rhumb.core.geometry;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.RefusedValueException;

/** Writes WKB as GeoJSON geometry objects, with Z. No ring is turned or cut. M values, NaN and infinity are refused. */
public final class GeoJsonGeometry {

    private GeoJsonGeometry() {}

    /** GeoJSON with no {@code crs} member means 4326, so this adds one for any other system. SRID 0 names none. */
    public static void writeWithCrs(Geometry geometry, JsonGenerator json) throws IOException {
        long srid = geometry.srid();
        write(geometry, srid == 0 || srid == SpatialReferences.WGS84 ? null : SpatialReferences.nameOf(srid), json);
    }

    /** With a {@code crs} member of that name, unless it is null. */
    public static void write(Geometry geometry, @Nullable String crs, JsonGenerator json) throws IOException {
        try {
            Wkb.walk(geometry, new Writer(json, crs, new ArrayDeque<>()));
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private record Writer(JsonGenerator json, @Nullable String crs, Deque<GeometryKind> open) implements Wkb.Visitor {
        @Override
        public void enter(int typeCode, int count) throws IOException {
            if (Wkb.hasM(typeCode)) {
                throw new RefusedValueException(
                        "the shape has M values, which GeoJSON cannot hold. Drop them with ST_Force2D, or use ST_AsText");
            }
            GeometryKind kind = Wkb.kindOf(typeCode);
            if (isObject()) {
                json.writeStartObject();
                json.writeStringField("type", Wkb.TYPE_NAMES.get(WkbBuilder.codeOf(kind) - 1));
                json.writeFieldName(kind == GeometryKind.GEOMETRYCOLLECTION ? "geometries" : "coordinates");
            }
            json.writeStartArray();
            open.push(kind);
        }

        @Override
        public void visit(Positions positions) throws IOException {
            switch (positions.role()) {
                case POINT -> ordinates(positions, 0);
                case LINE -> line(positions);
                case SHELL, HOLE -> {
                    json.writeStartArray();
                    line(positions);
                    json.writeEndArray();
                }
            }
        }

        @Override
        public void leave(int typeCode) throws IOException {
            open.pop();
            json.writeEndArray();
            if (open.isEmpty() && crs != null) {
                json.writeObjectFieldStart("crs");
                json.writeStringField("type", "name");
                json.writeObjectFieldStart("properties");
                json.writeStringField("name", crs);
                json.writeEndObject();
                json.writeEndObject();
            }
            if (isObject()) {
                json.writeEndObject();
            }
        }

        private boolean isObject() {
            return open.isEmpty() || open.peek() == GeometryKind.GEOMETRYCOLLECTION;
        }

        private void line(Positions positions) throws IOException {
            for (int i = 0; i < positions.size(); i++) {
                json.writeStartArray();
                ordinates(positions, i);
                json.writeEndArray();
            }
        }

        private void ordinates(Positions positions, int index) throws IOException {
            for (int ordinate = 0; ordinate < positions.dimensions() && !positions.isEmpty(); ordinate++) {
                double value = positions.get(index, ordinate);
                if (!Double.isFinite(value)) {
                    throw new RefusedValueException(
                            "a coordinate is " + value + ", which GeoJSON cannot hold. Use ST_AsText");
                }
                json.writeNumber(value);
            }
        }
    }
}

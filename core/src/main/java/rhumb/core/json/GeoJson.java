package rhumb.core.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.PrimitiveIterator;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.Vertices;
import rhumb.core.geometry.Wkb;
import rhumb.core.geometry.WkbBuilder;
import rhumb.core.type.GeometryKind;

/** Writes a shape's coordinates as they are: no ring is turned, cut or checked. */
public final class GeoJson {
    private static final SerializedString LON = new SerializedString("lon");
    private static final SerializedString LAT = new SerializedString("lat");

    private GeoJson() {}

    /** Writes a GeoJSON geometry object. */
    public static void write(Shape shape, JsonGenerator json) throws IOException {
        write(shape, null, json);
    }

    /** With a height for each vertex in turn, if there are any. */
    public static void write(Shape shape, PrimitiveIterator.@Nullable OfDouble heights, JsonGenerator json)
            throws IOException {
        json.writeStartObject();
        json.writeStringField("type", Wkb.TYPE_NAMES.get(WkbBuilder.codeOf(shape.kind()) - 1));
        if (shape instanceof Shape.Composite collection && shape.kind() == GeometryKind.GEOMETRYCOLLECTION) {
            json.writeArrayFieldStart("geometries");
            for (Shape part : collection.parts()) {
                write(part, heights, json);
            }
            json.writeEndArray();
        } else {
            json.writeFieldName("coordinates");
            writeCoordinates(shape, heights, json);
        }
        json.writeEndObject();
    }

    /** Writes {@code {"lon": x, "lat": y}}. */
    public static void writeLonLat(Shape.Point point, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeFieldName(LON);
        DoubleText.write(point.x(), json);
        json.writeFieldName(LAT);
        DoubleText.write(point.y(), json);
        json.writeEndObject();
    }

    private static void writeCoordinates(Shape shape, PrimitiveIterator.@Nullable OfDouble heights, JsonGenerator json)
            throws IOException {
        if (shape instanceof Shape.Point point) {
            writePosition(point.x(), point.y(), heights, json);
        } else if (shape instanceof Shape.LineString line) {
            writePositions(line.vertices(), heights, json);
        } else if (shape instanceof Shape.Polygon polygon) {
            json.writeStartArray();
            for (Vertices ring : polygon.rings()) {
                writePositions(ring, heights, json);
            }
            json.writeEndArray();
        } else if (shape instanceof Shape.Composite composite) {
            json.writeStartArray();
            for (Shape part : composite.parts()) {
                writeCoordinates(part, heights, json);
            }
            json.writeEndArray();
        }
    }

    private static void writePositions(
            Vertices vertices, PrimitiveIterator.@Nullable OfDouble heights, JsonGenerator json) throws IOException {
        json.writeStartArray();
        for (int i = 0; i < vertices.size(); i++) {
            writePosition(vertices.x(i), vertices.y(i), heights, json);
        }
        json.writeEndArray();
    }

    private static void writePosition(
            double x, double y, PrimitiveIterator.@Nullable OfDouble heights, JsonGenerator json) throws IOException {
        json.writeStartArray();
        DoubleText.write(x, json);
        DoubleText.write(y, json);
        if (heights != null) {
            DoubleText.write(heights.nextDouble(), json);
        }
        json.writeEndArray();
    }
}

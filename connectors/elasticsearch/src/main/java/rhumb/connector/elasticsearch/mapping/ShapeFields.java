package rhumb.connector.elasticsearch.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import rhumb.connector.elasticsearch.shape.Heights;
import rhumb.connector.elasticsearch.shape.MapShapes;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.json.GeoJson;
import rhumb.core.json.ValueWriter;
import rhumb.core.table.Column;
import rhumb.core.type.Edges;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.schema.Fit;

/** How a spatial column goes into a {@code geo_point} or a {@code geo_shape}. */
final class ShapeFields {
    private ShapeFields() {}

    static FieldFit fit(Column column, JsonNode field) {
        GeometryType type = GeometryType.of(column.type());
        String usual = NewFields.typeOf(NewFields.of(column));
        String mapped = NewFields.typeOf(field);
        if (mapped.equals("geo_point") && type.kind() == GeometryKind.GEOMETRY) {
            return new FieldFit(Fit.NARROWER, points(type.edges()));
        }
        return new FieldFit(
                usual.equals(mapped) ? Fit.SAME : Fit.NONE,
                usual.equals("geo_point") ? points(type.edges()) : shapes(type.edges(), field));
    }

    private static ValueWriter points(Edges edges) {
        return (value, json) -> {
            Geometry geometry = (Geometry) value;
            Shape shape = MapShapes.of(geometry, edges);
            if (!(shape instanceof Shape.Point point)) {
                throw new RefusedValueException("the value is a " + shape.kind()
                        + ", and its field is a geo_point. Make it a point with ST_Centroid, or use a geo_shape");
            } else if (MapShapes.hasHeights(geometry)) {
                // Of a geo_point's forms, the one with lon and lat has no place for a height.
                json.writeArray(new double[] {point.x(), point.y(), Heights.of(geometry, point)[0]}, 0, 3);
            } else {
                GeoJson.writeLonLat(point, json);
            }
        };
    }

    private static ValueWriter shapes(Edges edges, JsonNode field) {
        boolean clockwise = Set.of("left", "cw", "clockwise")
                .contains(field.path("orientation").asText().toLowerCase(Locale.ROOT));
        return (value, json) -> {
            Geometry geometry = (Geometry) value;
            Shape shape = MapShapes.of(geometry, edges);
            // Elasticsearch and OpenSearch read such a polygon in opposite ways, so no form of it is safe.
            if (clockwise && MapShapes.dependsOnDirection(shape)) {
                throw new RefusedValueException("a polygon wider than 180 degrees needs a field whose orientation is"
                        + " counterclockwise, the default. Write to a new index");
            }
            GeoJson.write(
                    shape,
                    MapShapes.hasHeights(geometry)
                            ? Arrays.stream(Heights.of(geometry, shape)).iterator()
                            : null,
                    json);
        };
    }
}

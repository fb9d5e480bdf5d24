package rhumb.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rhumb.api.explain.Explanation;
import rhumb.api.explain.Explanation.Field;
import rhumb.api.explain.Explanation.Fields;
import rhumb.cli.map.Drawing;
import rhumb.cli.map.Excerpt;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.MalformedWkbException;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.geometry.WkbReader;
import rhumb.core.json.GeoJsonReader;
import rhumb.core.json.JsonReaders;
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.Edges;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;
import rhumb.engine.explain.ExplanationJson;

/**
 * An explanation as the page shows it. That is the JSON of {@code explain}, but a row is a list of fields, each with its
 * shapes and its value as a text, which no browser rounds.
 */
final class RowView {
    private static final int MOST_ROWS = 10;
    private static final int LONGEST_VALUE = 2000;
    private static final int MOST_SHAPES = 200;

    private RowView() {}

    static ObjectNode of(Explanation explanation) {
        return ExplanationJson.of(explanation, RowView::write);
    }

    private static void write(List<Fields> rows, ArrayNode json) {
        for (Fields row : rows) {
            // The page says how many more there are.
            boolean isShown = json.size() < MOST_ROWS;
            ArrayNode fields = json.addArray();
            if (isShown) {
                row.fields().forEach(field -> write(field, fields.addObject()));
            }
        }
    }

    private static void write(Field field, ObjectNode json) {
        json.put("name", field.column().name());
        if (field.concealed()) {
            return;
        }
        json.put("text", Excerpt.of(ExplanationJson.textOf(field), LONGEST_VALUE));
        ArrayNode shapes = json.putArray("shapes");
        if (field.column().isJson() && field.value() instanceof String document) {
            findIn(document, shape -> draw(shape, Edges.BY_SRID, shapes));
        } else {
            findIn(field.value(), field.column().type(), shapes);
        }
    }

    private static void findIn(@Nullable Object value, DataType type, ArrayNode shapes) {
        if (value instanceof Geometry shape) {
            draw(shape, GeometryType.of(type).edges(), shapes);
        } else if (value instanceof List<?> items && type instanceof ArrayType array) {
            items.forEach(item -> findIn(item, array.element(), shapes));
        } else if (value instanceof List<?> values && type instanceof RowType object) {
            for (int i = 0; i < values.size(); i++) {
                findIn(values.get(i), object.fields().get(i).type(), shapes);
            }
        }
    }

    /** An index's field has no type here, so any object in it may be a shape. */
    private static void findIn(String document, Consumer<Geometry> shapes) {
        byte[] bytes = document.getBytes(UTF_8);
        try (JsonParser json = JsonReaders.parser(bytes, 0)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    try (JsonParser object = JsonReaders.parser(
                            bytes, (int) json.currentTokenLocation().getByteOffset())) {
                        object.nextToken();
                        shapes.accept(GeoJsonReader.read(object).geometry(SpatialReferences.WGS84));
                        json.skipChildren();
                    } catch (RefusedValueException noShape) {
                        // Its members are looked at next.
                    }
                }
            }
        } catch (IOException noJson) {
            // Its text is shown all the same.
        }
    }

    private static void draw(Geometry shape, Edges edges, ArrayNode shapes) {
        try {
            Drawing drawing = new Drawing(WkbReader.readXy(shape), edges);
            if (Drawing.isInDegrees(shape) && drawing.isDrawable() && shapes.size() < MOST_SHAPES) {
                shapes.add(drawing.json());
            }
        } catch (MalformedWkbException undrawable) {
            // Its text says so.
        }
    }
}

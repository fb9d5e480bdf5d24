package rhumb.engine.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import rhumb.api.explain.Explanation;
import rhumb.api.explain.Explanation.Field;
import rhumb.api.explain.Explanation.Fields;
import rhumb.api.explain.Explanation.Route;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.MalformedWkbException;
import rhumb.core.geometry.WellKnownText;
import rhumb.core.json.JsonValues;
import rhumb.core.json.ValueWriter;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;

/** An explanation as {@code rhumb explain --json} prints it. */
public final class ExplanationJson {
    private ExplanationJson() {}

    public static ObjectNode of(Explanation explanation) {
        return of(explanation, ExplanationJson::write);
    }

    /** With the rows of a stage or a target in another form. */
    public static ObjectNode of(Explanation explanation, BiConsumer<List<Fields>, ArrayNode> rowWriter) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("table", explanation.table().toString()).put("key", explanation.key());
        json.put("verdict", label(explanation.verdict())).put("sentence", explanation.sentence());
        ArrayNode routes = json.putArray("routes");
        explanation.routes().forEach(route -> write(route, routes.addObject(), rowWriter));
        ArrayNode letters = json.putArray("deadLetters");
        explanation
                .deadLetters()
                .forEach(letter -> letters.addObject()
                        .put("step", letter.step())
                        .put("time", letter.time().toString())
                        .put("position", letter.position().orElse(null))
                        .put("reason", letter.reason()));
        json.putNull("job");
        explanation
                .job()
                .ifPresent(run -> json.putObject("job")
                        .put("phase", run.phase())
                        .put("lagMillis", run.lag().map(Duration::toMillis).orElse(null))
                        .put("error", run.error().orElse(null)));
        return json;
    }

    /** A value that is not concealed, as JSON text with all its digits. A shape is its SRID and its WKT. */
    public static String textOf(Field field) {
        Object value = field.value();
        if (value == null) {
            return "null";
        }
        Column column = field.column();
        ValueWriter writer = column.isJson()
                ? JsonValues.embedded()
                : JsonValues.writerOf(
                        column.type(), type -> (shape, json) -> json.writeString(textOf((Geometry) shape)));
        try {
            return JsonValues.jsonOf(writer).apply(value);
        } catch (RefusedValueException hasNoJson) {
            return TextNode.valueOf(value instanceof String text ? text : Values.describe(value))
                    .toString();
        }
    }

    private static String textOf(Geometry shape) {
        try {
            return "SRID=" + shape.srid() + ";" + WellKnownText.write(shape);
        } catch (MalformedWkbException e) {
            return shape.toString();
        }
    }

    private static void write(Route route, ObjectNode json, BiConsumer<List<Fields>, ArrayNode> rowWriter) {
        json.put("target", route.target())
                .put("verdict", label(route.verdict()))
                .put("sentence", route.sentence());
        ArrayNode stages = json.putArray("stages");
        route.stages()
                .forEach(stage -> rowWriter.accept(
                        stage.rows(),
                        stages.addObject()
                                .put("step", stage.step())
                                .put("line", stage.line())
                                .put("outcome", label(stage.outcome()))
                                .put("reason", stage.reason().orElse(null))
                                .putArray("rows")));
        ArrayNode rows = json.put("caveat", route.caveat().orElse(null)).putArray("rows");
        route.rows().forEach(row -> {
            ObjectNode entry = rows.addObject()
                    .put("key", row.key().orElse(null))
                    .put("state", label(row.state()))
                    .put("reason", row.reason().orElse(null));
            rowWriter.accept(row.held(), entry.putArray("held"));
            ArrayNode differences = entry.putArray("differences");
            row.differences()
                    .forEach(difference -> differences
                            .addObject()
                            .put("column", difference.column())
                            .put("expected", difference.expected())
                            .put("found", difference.found()));
        });
    }

    private static void write(List<Fields> rows, ArrayNode json) {
        for (Fields row : rows) {
            ObjectNode entry = json.addObject();
            ObjectNode values = entry.putObject("values");
            ArrayNode concealed = entry.putArray("concealed");
            for (Field field : row.fields()) {
                if (field.concealed()) {
                    concealed.add(field.column().name());
                } else {
                    values.putRawValue(field.column().name(), new RawValue(textOf(field)));
                }
            }
        }
    }

    private static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}

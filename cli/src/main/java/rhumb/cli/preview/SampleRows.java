package rhumb.cli.preview;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.MalformedWkbException;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.geometry.WkbReader;
import rhumb.core.json.JsonValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.engine.check.DryRun;
import rhumb.engine.direct.TableFlow;

/** One table's rows, as the page holds them. */
final class SampleRows implements DryRun.Receiver {
    private static final int LONGEST_TEXT = 300;
    private static final double STEPS_IN_A_DEGREE = 1e6;

    private final ObjectNode json = JsonNodeFactory.instance.objectNode();
    private final ArrayNode rows = json.putArray("rows");
    private final List<Column> columns;
    private final List<Function<Object, String>> texts;
    private int refused;

    SampleRows(TableFlow flow) {
        CatalogTable table = flow.table();
        columns = table.columns();
        texts = columns.stream().map(column -> JsonValues.textOf(column.type())).toList();
        json.put("name", table.id().toString()).put("sink", flow.sink().step().name());
        ArrayNode headings = json.putArray("columns");
        columns.forEach(column -> headings.addObject()
                .put("name", column.name())
                .put("type", column.sqlSpelling())
                .put("key", table.primaryKeyColumns().contains(column.name())));
    }

    @Override
    public void accept(Row row, Optional<String> refusal) {
        ObjectNode entry = rows.addObject();
        ArrayNode cells = entry.putArray("cells");
        for (int i = 0; i < columns.size(); i++) {
            Object value = row.get(i);
            if (value == null) {
                cells.addNull();
            } else {
                cells.add(value instanceof Geometry geometry ? shape(geometry, i, entry) : text(value, i));
            }
        }
        if (refusal.isPresent()) {
            entry.put("refusal", refusal.get());
            refused++;
        }
    }

    ObjectNode json() {
        return json;
    }

    int size() {
        return rows.size();
    }

    int refused() {
        return refused;
    }

    private String text(Object value, int column) {
        String text;
        try {
            text = texts.get(column).apply(value);
        } catch (RefusedValueException noJsonForm) {
            text = Values.describe(value);
        }
        return text.codePointCount(0, text.length()) <= LONGEST_TEXT
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_TEXT)) + "…";
    }

    /** Adds the shape to the row's where a map of degrees can hold it, and gives the text of its cell. */
    private static String shape(Geometry geometry, int column, ObjectNode row) {
        Shape shape;
        try {
            shape = WkbReader.read(geometry);
        } catch (MalformedWkbException e) {
            return "not drawn: " + e.getMessage();
        }
        Drawing drawing = new Drawing(shape, STEPS_IN_A_DEGREE);
        boolean inDegrees = geometry.srid() == 0 || SpatialReferences.isGeographic(geometry.srid());
        boolean drawn = inDegrees && drawing.isDrawable();
        if (drawn) {
            row.withArrayProperty("shapes").add(drawing.json().put("column", column));
        }
        String text = shape instanceof Shape.Point point
                ? (inDegrees ? "lon " : "x ") + point.x() + (inDegrees ? ", lat " : ", y ") + point.y()
                : shape.kind() + ", " + drawing.vertices() + " vertices";
        return text
                + (geometry.srid() == SpatialReferences.WGS84 ? "" : ", SRID " + geometry.srid())
                + (drawn ? "" : " (not drawn)");
    }
}

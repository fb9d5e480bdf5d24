package rhumb.cli.preview;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.cli.map.Drawing;
import rhumb.cli.map.Excerpt;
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
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.Edges;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;
import rhumb.engine.check.DryRun;
import rhumb.engine.direct.TableFlow;

/** One table's rows, as the page holds them. */
final class SampleRows implements DryRun.Receiver {
    private static final int LONGEST_TEXT = 300;
    private static final int LONGEST_PART = 3000;
    private static final int MOST_SHAPES = 50_000;

    private final ObjectNode json = JsonNodeFactory.instance.objectNode();
    private final ArrayNode rows = json.putArray("rows");
    private final List<Column> columns;
    private final Map<DataType, Function<Object, String>> texts = new HashMap<>();
    private int shapes;
    private int refused;

    SampleRows(TableFlow flow) {
        CatalogTable table = flow.table();
        columns = table.columns();

        json.put("name", table.id().toString()).put("sink", flow.sink().step().name());
        ArrayNode headings = json.putArray("columns");
        columns.forEach(column -> headings.addObject()
                .put("name", column.name())
                .put("type", holdsObjects(column) ? column.type().sqlType().name() : column.sqlSpelling())
                .put("nested", holdsObjects(column))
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
                cells.add(Excerpt.of(
                        text(value, columns.get(i).type(), columns.get(i).name(), entry), LONGEST_PART));
            }
        }
        if (refusal.isPresent()) {
            entry.put("refusal", refusal.get());
            refused++;
        }
    }

    private static boolean holdsObjects(Column column) {
        return (column.type() instanceof ArrayType array ? array.element() : column.type()) instanceof RowType;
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

    /** The path names the value for the map, without the places in arrays. */
    private String text(@Nullable Object value, DataType type, String path, ObjectNode row) {
        if (value == null) {
            return "null";
        } else if (value instanceof Geometry geometry) {
            return shape(geometry, GeometryType.of(type).edges(), path, row);
        } else if (value instanceof List<?> items && type instanceof ArrayType array) {
            List<String> parts = items.stream()
                    .map(item -> text(item, array.element(), path, row))
                    .toList();
            return array.element() instanceof RowType && !parts.isEmpty()
                    ? parts.stream()
                            .map(part -> "- " + part.replace("\n", "\n  "))
                            .collect(Collectors.joining("\n"))
                    : parts.toString();
        } else if (value instanceof List<?> values && type instanceof RowType object) {
            StringJoiner lines = new StringJoiner("\n");
            for (int i = 0; i < values.size(); i++) {
                RowType.Field field = object.fields().get(i);
                String text = text(values.get(i), field.type(), path + "." + field.name(), row);
                lines.add(field.name() + (text.contains("\n") ? ":\n  " + text.replace("\n", "\n  ") : ": " + text));
            }
            return lines.toString();
        }
        try {
            return Excerpt.of(texts.computeIfAbsent(type, JsonValues::textOf).apply(value), LONGEST_TEXT);
        } catch (RefusedValueException noJsonForm) {
            return Excerpt.of(Values.describe(value), LONGEST_TEXT);
        }
    }

    /** Adds the shape to the row's where a map of degrees can hold it, and gives the text of its cell. */
    private String shape(Geometry geometry, Edges edges, String path, ObjectNode row) {
        Shape shape;
        try {
            shape = WkbReader.readXy(geometry);
        } catch (MalformedWkbException e) {
            return "not drawn: " + e.getMessage();
        }
        Drawing drawing = new Drawing(shape, edges);
        boolean inDegrees = Drawing.isInDegrees(geometry);
        boolean drawn = inDegrees && drawing.isDrawable() && shapes < MOST_SHAPES;
        if (drawn) {
            shapes++;
            row.withArrayProperty("shapes").add(drawing.json().put("column", path));
        }
        String text = shape instanceof Shape.Point point
                ? (inDegrees ? "lon " : "x ") + point.x() + (inDegrees ? ", lat " : ", y ") + point.y()
                : shape.kind() + ", " + drawing.vertices() + " vertices";
        return text
                + (geometry.srid() == SpatialReferences.WGS84 ? "" : ", SRID " + geometry.srid())
                + (drawn ? "" : " (not drawn)");
    }
}

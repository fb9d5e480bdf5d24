package rhumb.core.table;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.Dimensions;
import rhumb.core.type.Edges;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;
import rhumb.core.type.SqlType;

/** A {@link CatalogTable} as JSON. Everything is written by name, so that adding a type breaks nothing stored. */
@Internal
public final class CatalogTableJson {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private CatalogTableJson() {}

    public static String write(CatalogTable table) {
        return toTree(table).toString();
    }

    public static CatalogTable read(String json) {
        try {
            return fromTree(MAPPER.readTree(json));
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("not a table's JSON: " + e.getOriginalMessage(), e);
        }
    }

    public static ObjectNode toTree(CatalogTable table) {
        ObjectNode node = JsonNodeFactory.instance.objectNode().put("catalog", table.catalog());
        writeId(table.id(), node);
        if (table.alias() != null) {
            writeId(table.name(), node.putObject("alias"));
            table.whole().ifPresent(whole -> writeId(whole, node.putObject("whole")));
        }
        ArrayNode columns = node.putArray("columns");
        table.columns().forEach(column -> writeColumn(column, columns.addObject()));
        ArrayNode keys = node.putArray("keys");
        for (Key key : table.keys()) {
            ArrayNode names = keys.addObject()
                    .put("kind", key.kind().name())
                    .put("name", key.name())
                    .putArray("columns");
            key.columns().forEach(names::add);
        }
        return node.put("comment", table.comment());
    }

    public static CatalogTable fromTree(JsonNode node) {
        return new CatalogTable(
                text(node, "catalog"),
                readId(node),
                node.required("columns")
                        .valueStream()
                        .map(CatalogTableJson::readColumn)
                        .toList(),
                node.required("keys")
                        .valueStream()
                        .map(CatalogTableJson::readKey)
                        .toList(),
                node.path("comment").textValue(),
                node.has("alias")
                        ? new CatalogTable.Alias(
                                readId(node.get("alias")), node.has("whole") ? readId(node.get("whole")) : null)
                        : null);
    }

    private static void writeId(TableId id, ObjectNode node) {
        node.put("database", id.database()).put("schema", id.schema()).put("table", id.table());
    }

    private static TableId readId(JsonNode node) {
        return new TableId(text(node, "database"), text(node, "schema"), text(node, "table"));
    }

    private static Key readKey(JsonNode node) {
        return new Key(
                Key.Kind.valueOf(text(node, "kind")),
                text(node, "name"),
                node.required("columns").valueStream().map(JsonNode::asText).toList());
    }

    private static void writeColumn(Column column, ObjectNode node) {
        writeType(column.type(), node.put("name", column.name()));
        node.put("nullable", column.nullable())
                .put("length", column.length())
                .put("columnScale", column.scale())
                .put("default", column.defaultValue())
                .put("comment", column.comment())
                .set("options", MAPPER.valueToTree(column.options()));
    }

    private static Column readColumn(JsonNode node) {
        return new Column(
                text(node, "name"),
                readType(node),
                node.required("nullable").booleanValue(),
                readLength(node),
                readScale(node),
                node.path("default").textValue(),
                node.path("comment").textValue(),
                readOptions(node));
    }

    private static void writeField(RowType.Field field, ObjectNode node) {
        writeType(field.type(), node.put("name", field.name()));
        if (field.hasFacts()) {
            node.put("length", field.length())
                    .put("columnScale", field.scale())
                    .set("options", MAPPER.valueToTree(new TreeMap<>(field.options())));
        }
    }

    private static RowType.Field readField(JsonNode node) {
        return new RowType.Field(
                text(node, "name"), readType(node), readLength(node), readScale(node), readOptions(node));
    }

    private static @Nullable Long readLength(JsonNode node) {
        return node.hasNonNull("length") ? node.get("length").longValue() : null;
    }

    private static @Nullable Integer readScale(JsonNode node) {
        return node.hasNonNull("columnScale") ? node.get("columnScale").intValue() : null;
    }

    private static Map<String, Object> readOptions(JsonNode node) {
        Map<String, Object> options = new HashMap<>();
        node.path("options").forEachEntry((key, value) -> options.put(key, readOption(value)));
        return options;
    }

    private static Object readOption(JsonNode value) {
        return value.isNumber() ? value.longValue() : value.isBoolean() ? value.booleanValue() : value.asText();
    }

    private static void writeType(DataType type, ObjectNode node) {
        node.put("type", type.sqlType().name());
        if (type instanceof DecimalType decimal) {
            node.put("precision", decimal.precision()).put("scale", decimal.scale());
        } else if (type instanceof GeometryType geometry) {
            node.put("kind", geometry.kind().name());
            if (!geometry.equals(new GeometryType(geometry.kind()))) {
                node.put("edges", geometry.edges().name())
                        .put("dimensions", geometry.dimensions().name());
            }
        } else if (type instanceof ArrayType array) {
            writeType(array.element(), node.putObject("element"));
        } else if (type instanceof MapType map) {
            writeType(map.key(), node.putObject("key"));
            writeType(map.value(), node.putObject("value"));
        } else if (type instanceof RowType row) {
            ArrayNode fields = node.putArray("fields");
            row.fields().forEach(field -> writeField(field, fields.addObject()));
        }
    }

    private static DataType readType(JsonNode node) {
        String name = text(node, "type");
        return switch (SqlType.valueOf(name)) {
            case DECIMAL ->
                new DecimalType(
                        node.required("precision").intValue(),
                        node.required("scale").intValue());
            case GEOMETRY -> readShape(node);
            case GEOGRAPHY -> node.has("kind") ? readShape(node) : BasicType.GEOGRAPHY;
            case ARRAY -> new ArrayType(readType(node.required("element")));
            case MAP -> new MapType(readType(node.required("key")), readType(node.required("value")));
            case ROW ->
                new RowType(node.required("fields")
                        .valueStream()
                        .map(CatalogTableJson::readField)
                        .toList());
            default -> BasicType.valueOf(name);
        };
    }

    private static GeometryType readShape(JsonNode node) {
        GeometryKind kind = GeometryKind.valueOf(text(node, "kind"));
        return node.has("edges")
                ? new GeometryType(
                        kind, Edges.valueOf(text(node, "edges")), Dimensions.valueOf(text(node, "dimensions")))
                : new GeometryType(kind);
    }

    private static String text(JsonNode node, String field) {
        return node.required(field).asText();
    }
}

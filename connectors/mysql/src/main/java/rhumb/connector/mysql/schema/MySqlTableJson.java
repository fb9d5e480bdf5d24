package rhumb.connector.mysql.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Function;
import rhumb.cdc.links.Link;
import rhumb.cdc.state.StateVersion;
import rhumb.core.table.TableId;

/** A {@link MySqlTable} as stored state. What is false, null or empty is left out, since state holds every table. */
public final class MySqlTableJson {
    private static final int VERSION = 2;

    private MySqlTableJson() {}

    public static ObjectNode toTree(MySqlTable table) {
        ObjectNode node = JsonNodeFactory.instance
                .objectNode()
                .put("version", VERSION)
                .put("database", table.id().database())
                .put("table", table.id().table())
                .put("engine", table.engine())
                .put("collation", table.collation())
                .put("comment", table.comment());
        ArrayNode columns = node.putArray("columns");
        for (MySqlColumn column : table.columns()) {
            Generation generation = column.generation();
            prune(columns.addObject()
                    .put("name", column.name())
                    .put("type", column.type().toString())
                    .put("collation", column.collation())
                    .put("nullable", column.nullable())
                    .put("srid", column.srid())
                    .put("generated", column.generated())
                    .put("virtual", column.virtual())
                    .put("expression", generation == null ? null : generation.expression())
                    .put("autoIncrement", column.autoIncrement())
                    .put("invisible", column.invisible())
                    .put("default", column.defaultValue())
                    .put("comment", column.comment().isEmpty() ? null : column.comment()));
        }
        ArrayNode indexes = node.putArray("keys");
        for (MySqlIndex index : table.indexes()) {
            ArrayNode parts = indexes.addObject().put("name", index.name()).putArray("parts");
            for (MySqlIndex.Part part : index.parts()) {
                prune(parts.addObject()
                        .put("column", part.column())
                        .put("prefix", part.prefix())
                        .put("descending", part.descending()));
            }
        }
        for (ForeignKey key : table.foreignKeys()) {
            ObjectNode entry = node.withArrayProperty("foreignKeys")
                    .addObject()
                    .put("name", key.name())
                    .put("parentDatabase", key.parent().database())
                    .put("parentTable", key.parent().table())
                    .put("onDelete", key.onDelete().name())
                    .put("onUpdate", key.onUpdate().name());
            key.columns().forEach(entry.putArray("columns")::add);
            key.parentColumns().forEach(entry.putArray("parentColumns")::add);
        }
        return node;
    }

    private static void prune(ObjectNode node) {
        node.removeIf(value -> value.isNull() || (value.isBoolean() && !value.booleanValue()));
    }

    public static MySqlTable fromTree(JsonNode node) {
        StateVersion.require("a table's schema", node.path("version").asInt(), 1, VERSION);
        return new MySqlTable(
                TableId.of(text(node, "database"), text(node, "table")),
                list(node.required("columns"), MySqlTableJson::column),
                list(node.required("keys"), MySqlTableJson::index),
                list(node.path("foreignKeys"), MySqlTableJson::foreignKey),
                node.path("engine").asText(MySqlTable.INNODB),
                text(node, "collation"),
                node.path("comment").asText());
    }

    private static MySqlColumn column(JsonNode node) {
        boolean stored = !node.path("virtual").asBoolean();
        return new MySqlColumn(
                text(node, "name"),
                ColumnType.parse(text(node, "type")),
                node.path("collation").textValue(),
                node.path("nullable").asBoolean(),
                node.has("srid") ? node.get("srid").asLong() : null,
                node.path("generated").asBoolean()
                        ? new Generation(node.path("expression").asText(), stored)
                        : null,
                node.path("autoIncrement").asBoolean(),
                node.path("invisible").asBoolean(),
                node.path("default").textValue(),
                node.path("comment").asText());
    }

    private static ForeignKey foreignKey(JsonNode node) {
        return new ForeignKey(
                text(node, "name"),
                list(node.required("columns"), JsonNode::asText),
                TableId.of(text(node, "parentDatabase"), text(node, "parentTable")),
                list(node.required("parentColumns"), JsonNode::asText),
                Link.Action.valueOf(text(node, "onDelete")),
                Link.Action.valueOf(text(node, "onUpdate")));
    }

    private static MySqlIndex index(JsonNode node) {
        Function<JsonNode, MySqlIndex.Part> reader = part -> new MySqlIndex.Part(
                text(part, "column"),
                part.path("prefix").asBoolean(),
                part.path("descending").asBoolean());
        return new MySqlIndex(text(node, "name"), list(node.required("parts"), reader));
    }

    private static String text(JsonNode node, String field) {
        return node.required(field).asText();
    }

    private static <T> List<T> list(JsonNode array, Function<JsonNode, T> reader) {
        return array.valueStream().map(reader).toList();
    }
}

package rhumb.connector.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.json.RowJsonWriter;
import rhumb.core.table.CatalogTable;

/** Debezium's change events and their keys. */
final class DebeziumEncoder {
    private static final String CONNECTOR = "rhumb";
    private static final String TRUNCATED = "__truncated";

    private DebeziumEncoder() {}

    static Encoder keys(CatalogTable table, List<String> columns, boolean envelope) {
        ObjectNode schema = DebeziumWriters.required("struct").put("name", table.name() + ".Key");
        return encoder(schema, envelope, rowWriter(table, columns, columns, envelope, schema)::write);
    }

    /** An update whose old row holds only the key has no {@code before}, as in Debezium's own records. */
    static Encoder values(CatalogTable table, boolean envelope, boolean keyOnly) {
        ObjectNode schema = DebeziumWriters.required("struct");
        RowJsonWriter rows = describeChanges(table, envelope, keyOnly, schema);
        return encoder(schema, envelope, (row, json) -> writeChange(row, keyOnly, rows, json));
    }

    static byte[] truncation(CatalogTable table, boolean envelope, boolean keyOnly) {
        ObjectNode schema = DebeziumWriters.required("struct");
        describeChanges(table, envelope, keyOnly, schema);
        ObjectNode change = schema.objectNode().putNull("before").putNull("after");
        change.putObject("source")
                .put("connector", CONNECTOR)
                .put("db", table.name().database())
                .put("table", table.name().table());
        return bytesOf(change.put("op", "t").put("ts_ms", System.currentTimeMillis()), schema, envelope);
    }

    /** One for each table, so that compaction keeps the table's last truncation. */
    static byte[] truncationKey(CatalogTable table, boolean envelope) {
        ObjectNode schema = DebeziumWriters.required("struct").put("name", "rhumb.Truncation");
        DebeziumWriters.add(schema, TRUNCATED, DebeziumWriters.required("string"));
        return bytesOf(schema.objectNode().put(TRUNCATED, table.name().toString()), schema, envelope);
    }

    private static byte[] bytesOf(ObjectNode payload, ObjectNode schema, boolean envelope) {
        ObjectNode whole =
                envelope ? schema.objectNode().<ObjectNode>set("schema", schema).set("payload", payload) : payload;
        return whole.toString().getBytes(UTF_8);
    }

    /** Fills the schema of the table's change events, and gives the writer of their rows. */
    private static RowJsonWriter describeChanges(
            CatalogTable table, boolean envelope, boolean keyOnly, ObjectNode schema) {
        ObjectNode rowSchema = DebeziumWriters.optional("struct").put("name", table.name() + ".Value");
        List<String> inEveryRow = keyOnly ? table.primaryKeyColumns() : table.columnNames();
        RowJsonWriter rows = rowWriter(table, table.columnNames(), inEveryRow, envelope, rowSchema);
        ObjectNode source = DebeziumWriters.required("struct").put("name", "rhumb.Source");
        List.of("connector", "db", "table")
                .forEach(name -> DebeziumWriters.add(source, name, DebeziumWriters.required("string")));
        schema.put("name", table.name() + ".Envelope");
        DebeziumWriters.add(schema, "before", rowSchema);
        DebeziumWriters.add(schema, "after", rowSchema);
        DebeziumWriters.add(schema, "source", source);
        DebeziumWriters.add(schema, "op", DebeziumWriters.required("string"));
        DebeziumWriters.add(schema, "ts_ms", DebeziumWriters.optional("int64"));
        return rows;
    }

    private static Encoder encoder(ObjectNode schema, boolean envelope, JsonEncoder.Payload payload) {
        SerializedString schemaText = new SerializedString(schema.toString());
        return new JsonEncoder(
                !envelope
                        ? payload
                        : (row, json) -> {
                            json.writeStartObject();
                            json.writeFieldName("schema");
                            json.writeRawValue(schemaText);
                            json.writeFieldName("payload");
                            payload.write(row, json);
                            json.writeEndObject();
                        });
    }

    /** Also adds each column to the struct's schema. */
    private static RowJsonWriter rowWriter(
            CatalogTable table, List<String> columns, List<String> inEveryRow, boolean envelope, ObjectNode struct) {
        return RowJsonWriter.of(table, column -> {
            if (!columns.contains(column.name())) {
                return Optional.empty();
            }
            DebeziumWriters.Field field = DebeziumWriters.of(column, envelope);
            if (!inEveryRow.contains(column.name())) {
                field.schema().put("optional", true);
            }
            DebeziumWriters.add(struct, column.name(), field.schema());
            return Optional.of(field.writer());
        });
    }

    private static void writeChange(Row row, boolean keyOnly, RowJsonWriter rows, JsonGenerator json)
            throws IOException {
        boolean update = row.kind() == RowKind.UPDATE_AFTER;
        boolean delete = row.kind() == RowKind.DELETE;
        json.writeStartObject();
        writeRow("before", update && !keyOnly ? row.before() : delete ? row : null, rows, json);
        writeRow("after", delete ? null : row, rows, json);
        json.writeObjectFieldStart("source");
        json.writeStringField("connector", CONNECTOR);
        json.writeStringField("db", row.table().name().database());
        json.writeStringField("table", row.table().name().table());
        json.writeEndObject();
        json.writeStringField("op", update ? "u" : delete ? "d" : "c");
        json.writeNumberField("ts_ms", System.currentTimeMillis());
        json.writeEndObject();
    }

    private static void writeRow(String name, @Nullable Row row, RowJsonWriter rows, JsonGenerator json)
            throws IOException {
        json.writeFieldName(name);
        if (row == null) {
            json.writeNull();
        } else {
            rows.write(row, json);
        }
    }
}

package rhumb.cdc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.List;
import java.util.Optional;
import rhumb.cdc.plan.TableMapper;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.LogPosition;
import rhumb.cdc.state.Schemas;
import rhumb.cdc.state.StateCodec;
import rhumb.cdc.state.TableSchema;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;

/** The model's offsets and schemas, and how they are read from a checkpoint. */
final class ModelCodec implements StateCodec, TableMapper {
    record Offset(int number) implements LogOffset, LogPosition {
        static int of(LogOffset offset) {
            return ((Offset) offset).number;
        }

        @Override
        public int compareTo(LogOffset other) {
            return Integer.compare(number, of(other));
        }

        @Override
        public String server() {
            return "model";
        }

        @Override
        public LogOffset offset() {
            return this;
        }

        @Override
        public String transactions() {
            return null;
        }

        @Override
        public JsonNode toTree() {
            return JsonNodeFactory.instance.numberNode(number);
        }

        @Override
        public String toString() {
            return Integer.toString(number);
        }
    }

    /** No DDL of the model changes a column. */
    record Schema(TableId id) implements TableSchema, Schemas {
        static final Schemas ALL = new Schema(TableId.of("all"));

        @Override
        public Optional<Schema> schemaOf(TableId table) {
            return Optional.of(new Schema(table));
        }

        @Override
        public TableId fold(TableId table) {
            return table;
        }

        @Override
        public JsonNode toTree() {
            return JsonNodeFactory.instance.textNode(id.toString());
        }
    }

    @Override
    public String name() {
        return "the model";
    }

    @Override
    public LogOffset offset(String text) {
        return new Offset(Integer.parseInt(text));
    }

    @Override
    public LogPosition position(JsonNode tree) {
        return new Offset(tree.asInt());
    }

    @Override
    public Schemas schemas(JsonNode tree) {
        return Schema.ALL;
    }

    @Override
    public TableSchema tableSchema(JsonNode tree) {
        return new Schema(TableId.parse(tree.asText()));
    }

    @Override
    public CatalogTable map(TableSchema schema) {
        return new CatalogTable(
                "model",
                schema.id(),
                List.of(Column.of("id", BasicType.INT), Column.of("v", BasicType.INT)),
                List.of(Key.primary(List.of("id"))),
                null);
    }

    @Override
    public List<String> configuredKey() {
        return List.of();
    }
}

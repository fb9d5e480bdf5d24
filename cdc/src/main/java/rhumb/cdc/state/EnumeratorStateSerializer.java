package rhumb.cdc.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import rhumb.core.table.TableId;

/** The enumerator's state as JSON. */
public record EnumeratorStateSerializer(StateCodec codec) implements SimpleVersionedSerializer<EnumeratorState> {
    @Override
    public int getVersion() {
        return StateJson.VERSION;
    }

    @Override
    public byte[] serialize(EnumeratorState state) throws IOException {
        ObjectNode root = StateJson.JSON
                .createObjectNode()
                .put("binlogAssigned", state.logAssigned())
                .put("ended", state.ended())
                .put("round", state.round())
                .put("rowsRead", state.rowsRead());
        ArrayNode tables = root.putArray("tables");
        state.assignments().forEach((id, assignments) -> {
            ArrayNode list = StateJson.addTable(tables, id).putArray("pieces");
            assignments.forEach(assignment -> list.addObject()
                    .put("id", assignment.id())
                    .put("stage", assignment.stage().name())
                    .set("coverage", StateJson.toTree(assignment.coverage())));
        });
        return StateJson.JSON.writeValueAsBytes(root);
    }

    @Override
    public EnumeratorState deserialize(int version, byte[] bytes) throws IOException {
        JsonNode root = StateJson.open(codec, version, bytes);
        Map<TableId, List<ChunkAssignment>> assignments = new LinkedHashMap<>();
        for (JsonNode table : root.required("tables")) {
            assignments.put(
                    StateJson.tableId(table),
                    StateJson.list(
                            table.required("pieces"),
                            assignment -> new ChunkAssignment(
                                    assignment.required("id").asLong(),
                                    ChunkAssignment.Stage.valueOf(
                                            assignment.required("stage").asText()),
                                    StateJson.progress(assignment.required("coverage"), codec))));
        }
        return new EnumeratorState(
                root.required("binlogAssigned").asBoolean(),
                root.required("ended").asBoolean(),
                root.required("round").asInt(),
                root.required("rowsRead").asLong(),
                assignments);
    }
}

package rhumb.connector.mysql.cdc.binlog;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.state.LogPosition;
import rhumb.cdc.state.LogState;

/**
 * A point between two transactions.
 *
 * @param server the UUID of the server that the offset belongs to
 * @param fileCreated when the offset's file was made, in seconds, which tells it from a later file of the same name
 * @param gtids every transaction before the point; null where the server does not name them all
 */
public record BinlogPosition(
        String server,
        BinlogOffset offset,
        long fileCreated,
        @Nullable GtidSet gtids) implements LogPosition {
    /** The position of a state that has one. */
    public static BinlogPosition of(LogState state) {
        return (BinlogPosition) requireNonNull(state.position());
    }

    public static BinlogPosition fromTree(JsonNode node) {
        return new BinlogPosition(
                node.required("server").asText(),
                BinlogOffset.parse(node.required("offset").asText()),
                node.required("fileCreated").asLong(),
                node.hasNonNull("gtids") ? GtidSet.parse(node.get("gtids").asText()) : null);
    }

    @Override
    public @Nullable String transactions() {
        return gtids == null ? null : gtids.toString();
    }

    @Override
    public JsonNode toTree() {
        return JsonNodeFactory.instance
                .objectNode()
                .put("server", server)
                .put("offset", offset.toString())
                .put("fileCreated", fileCreated)
                .put("gtids", transactions());
    }
}

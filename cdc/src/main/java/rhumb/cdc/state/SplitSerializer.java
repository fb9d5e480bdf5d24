package rhumb.cdc.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import rhumb.cdc.index.JournalMark;
import rhumb.core.table.TableId;

/**
 * A split as JSON.
 *
 * <p>The log's split holds the position, the events sent of a partly sent transaction, each table's schema version,
 * chunks read and resync under way, all schemas, the layout and journal files of the kept rows, and under {@code
 * documents} the dirty keys. A chunk's split holds its table's schema, the part already sent with its watermarks, and
 * the rest. Neither holds a password.
 */
public record SplitSerializer(StateCodec codec) implements SimpleVersionedSerializer<CdcSplit> {
    @Override
    public int getVersion() {
        return StateJson.VERSION;
    }

    @Override
    public byte[] serialize(CdcSplit split) throws IOException {
        ObjectNode root = StateJson.JSON.createObjectNode();
        if (split instanceof CdcSplit.ChunkSplit range) {
            write(root.put("split", "range"), range);
        } else {
            root.put("split", "binlog");
            CdcSplit.LogSplit log = (CdcSplit.LogSplit) split;
            if (log.state() != null) {
                write(root, log.state());
            }
            if (log.documents() != null) {
                root.set("documents", log.documents());
            }
        }
        return StateJson.JSON.writeValueAsBytes(root);
    }

    @Override
    public CdcSplit deserialize(int version, byte[] bytes) throws IOException {
        JsonNode root = StateJson.open(codec, version, bytes);
        return root.required("split").asText().equals("range")
                ? range(root)
                : new CdcSplit.LogSplit(root.has("schemas") ? stream(root) : null, root.get("documents"));
    }

    private static void write(ObjectNode root, CdcSplit.ChunkSplit range) {
        SnapshotTable table = range.table();
        root.put("round", range.round())
                .put("id", range.id())
                .put("rows", range.rows())
                .put("torn", range.torn())
                .put("version", table.version())
                .put("definition", table.definition())
                .put("exact", table.exact())
                .put("server", table.server())
                .put("gtids", table.transactions());
        if (table.reread()) {
            root.put("reread", true);
        }
        root.set("behind", StateJson.toTree(range.behind()));
        if (range.ahead() != null) {
            root.set("ahead", range.ahead().toTree());
        }
        root.set("schema", table.schema().toTree());
    }

    private CdcSplit.ChunkSplit range(JsonNode root) {
        return new CdcSplit.ChunkSplit(
                root.required("round").asInt(),
                root.required("id").asLong(),
                new SnapshotTable(
                        codec.tableSchema(root.required("schema")),
                        root.required("version").asInt(),
                        root.required("definition").asText(),
                        root.required("exact").asBoolean(),
                        root.path("reread").asBoolean(),
                        StateJson.optionalText(root, "server"),
                        StateJson.optionalText(root, "gtids")),
                StateJson.progress(root.required("behind"), codec),
                root.has("ahead") ? KeyRange.fromTree(root.get("ahead")) : null,
                root.required("rows").asLong(),
                root.required("torn").asBoolean());
    }

    private static void write(ObjectNode root, LogState state) throws IOException {
        LogPosition position = state.position();
        if (position != null) {
            root.set("position", position.toTree());
        }
        ObjectNode sent = root.putObject("sent");
        state.sent().forEach((transaction, counts) -> {
            ArrayNode list = sent.putArray(transaction);
            counts.forEach((id, events) -> StateJson.addTable(list, id).put("events", events));
        });
        ArrayNode tables = root.put("round", state.captured().round()).putArray("tables");
        state.captured().tables().forEach((id, table) -> write(StateJson.addTable(tables, id), table));
        if (!state.captured().links().equals(LinkState.NONE)) {
            root.set("links", state.captured().links().toTree());
        }
        if (state.journal() != null) {
            root.set("journal", state.journal().toTree());
        }
        root.put("schemas", state.captured().schemas().pack());
    }

    private LogState stream(JsonNode root) throws IOException {
        Map<String, Map<TableId, Long>> sent = new HashMap<>();
        root.required("sent")
                .forEachEntry((transaction, counts) -> sent.put(
                        transaction,
                        counts.valueStream()
                                .collect(Collectors.toUnmodifiableMap(
                                        StateJson::tableId,
                                        count -> count.required("events").asLong()))));
        Map<TableId, TableState> tables = new LinkedHashMap<>();
        root.required("tables").forEach(node -> tables.put(StateJson.tableId(node), table(node)));
        return new LogState(
                root.has("position") ? codec.position(root.get("position")) : null,
                sent,
                new CapturedTables(
                        SavedSchemas.unpack(root.required("schemas").binaryValue(), codec),
                        tables,
                        root.required("round").asInt(),
                        root.has("links") ? LinkState.fromTree(root.get("links")) : LinkState.NONE),
                JournalMark.fromTree(root.path("journal")));
    }

    private static void write(ObjectNode node, TableState table) {
        node.put("version", table.version()).put("followed", table.followed()).put("exact", table.exact());
        table.configuredKey().forEach(node.putArray("configuredKey")::add);
        node.set("coverage", StateJson.toTree(table.coverage()));
        if (table.keepsLostRows()) {
            node.put("keepsLostRows", true);
        }
        if (table.late()) {
            node.put("late", true);
        }
        PendingResync resync = table.resync();
        if (resync != null) {
            node.putObject("resync")
                    .put("id", resync.id())
                    .put("cause", resync.cause())
                    .set("reread", StateJson.toTree(resync.reread()));
        }
        TableState.Reading reading = table.reading();
        if (reading != null) {
            node.put("definition", reading.definition()).put("estimatedRows", reading.estimatedRows());
        }
    }

    private TableState table(JsonNode node) {
        return new TableState(
                StateJson.tableId(node),
                StateJson.list(node.required("configuredKey"), JsonNode::asText),
                node.required("version").asInt(),
                node.required("followed").asBoolean(),
                node.required("exact").asBoolean(),
                StateJson.progress(node.required("coverage"), codec),
                node.has("definition")
                        ? new TableState.Reading(
                                node.get("definition").asText(),
                                node.required("estimatedRows").asLong())
                        : null,
                node.has("resync") ? resync(node.get("resync")) : null,
                node.path("keepsLostRows").asBoolean(),
                node.path("late").asBoolean());
    }

    private PendingResync resync(JsonNode node) {
        return new PendingResync(
                node.required("id").asLong(),
                node.required("cause").asText(),
                StateJson.progress(node.required("reread"), codec));
    }
}

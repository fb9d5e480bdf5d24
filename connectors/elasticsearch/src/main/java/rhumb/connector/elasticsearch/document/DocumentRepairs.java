package rhumb.connector.elasticsearch.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import rhumb.connector.elasticsearch.bulk.DocumentVersions;
import rhumb.connector.elasticsearch.client.ElasticsearchClient;
import rhumb.connector.elasticsearch.client.Reply;
import rhumb.core.table.TableId;
import rhumb.spi.error.OutageException;
import rhumb.spi.verify.Repair;
import rhumb.spi.verify.StoredRow;

/**
 * Writes each repair with the version that its document had when it was found, or the next one that has the table's
 * tag. The server takes that only while nothing newer is there, and the job's own versions stay ahead of it.
 */
public final class DocumentRepairs {
    private static final int BULK_BYTES = 1 << 20;

    @SuppressWarnings("ArrayRecordComponent") // The bytes are never compared through the record.
    private record Write(String key, String index, long version, byte @Nullable [] document) {}

    private final ElasticsearchClient client;
    private final String name;

    /** The versions that the last call ran into. Only so does the server tell that of a deleted document. */
    private Map<String, Long> conflicts = Map.of();

    public DocumentRepairs(ElasticsearchClient client, String name) {
        this.client = client;
        this.name = name;
    }

    /** Gives the keys that the server refuses, with its words. One that has changed meanwhile is passed over. */
    public Map<String, String> send(List<Repair> repairs, ToIntFunction<TableId> tags) {
        List<Write> writes = new ArrayList<>();
        for (Repair repair : repairs) {
            byte[] document = repair.content();
            TableId table = repair.table();
            LongUnaryOperator tagged =
                    version -> table == null ? version : DocumentVersions.lowestFrom(version, tags.applyAsInt(table));
            if (repair.found().isEmpty()) {
                long version = tagged.applyAsLong(conflicts.getOrDefault(repair.key(), 0L));
                writes.add(new Write(repair.key(), name, version, document));
            }
            for (StoredRow found : repair.found()) {
                writes.add(new Write(repair.key(), found.place(), tagged.applyAsLong(found.version()), document));
                // Copies in the alias's other indexes go.
                document = null;
            }
        }
        writes.sort(Comparator.comparing(write -> write.document() != null));
        conflicts = new HashMap<>();
        Map<String, String> refusals = new HashMap<>();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        int from = 0;
        for (int next = 1; next <= writes.size(); next++) {
            append(writes.get(next - 1), body);
            if (body.size() >= BULK_BYTES || next == writes.size()) {
                List<Write> bulk = writes.subList(from, next);
                byte[] bytes = body.toByteArray();
                refusals.putAll(DocumentReader.patiently(client, () -> deliver(bulk, bytes)));
                body.reset();
                from = next;
            }
        }
        client.send("POST", ElasticsearchClient.path(name) + "/_refresh", null);
        return refusals;
    }

    private Map<String, String> deliver(List<Write> writes, byte[] body) {
        String doing = "repair index \"" + name + "\"";
        JsonNode items = client.send(
                        "POST",
                        "/_bulk?filter_path=error,items.*.status,items.*.error",
                        "application/x-ndjson",
                        body,
                        body.length)
                .require(doing)
                .path("items");
        if (items.size() != writes.size()) {
            throw new OutageException("cannot " + doing + ": the server answered for " + items.size() + " of "
                    + writes.size() + " items");
        }
        Map<String, String> refusals = new HashMap<>();
        for (int i = 0; i < writes.size(); i++) {
            JsonNode item = items.get(i).elements().next();
            int status = item.path("status").asInt();
            JsonNode error = item.path("error");
            long met = DocumentVersions.metIn(error.path("reason").asText());
            if (status == 409 && met >= 0) {
                conflicts.put(writes.get(i).key(), met);
            } else if (Reply.mayPassLater(status, error)) {
                throw new OutageException("cannot " + doing + " now (status " + status + ")\n  " + Reply.words(error));
            } else if (!error.isMissingNode()) {
                refusals.put(
                        writes.get(i).key(), "The server refuses it (status " + status + "): " + Reply.words(error));
            }
        }
        return refusals;
    }

    private static void append(Write write, ByteArrayOutputStream body) {
        ObjectNode action = JsonNodeFactory.instance.objectNode();
        action.set(
                write.document() == null ? "delete" : "index",
                DocumentKey.parse(write.key())
                        .in(write.index())
                        .put("version", write.version())
                        .put("version_type", "external_gte"));
        body.writeBytes((action + "\n").getBytes(UTF_8));
        if (write.document() != null) {
            body.writeBytes(write.document());
            body.write('\n');
        }
    }
}

package rhumb.connector.elasticsearch.document;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import rhumb.connector.elasticsearch.client.ElasticsearchClient;
import rhumb.connector.elasticsearch.client.Json;
import rhumb.connector.elasticsearch.document.Document.Position;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.spi.error.JobException;

/**
 * Lists the documents of one index as of its last refresh, without their content.
 *
 * @param name the index's own or an alias, whose filter then holds. The user's privileges may be on that alone.
 * @param fields all that is read of each source
 */
public record DocumentList(ElasticsearchClient client, String name, IndexState index, List<String> fields) {
    public int shards() {
        return index.settings().path("number_of_shards").asInt(1);
    }

    /** For each shard, the position of its newest document. */
    public List<Position> ends() {
        ObjectNode search = search(Long.MAX_VALUE).put("size", 1).put("track_total_hits", false);
        // An index that was made with no mapping does not know even this field.
        search.putPOJO("sort", List.of(Map.of("_seq_no", Map.of("order", "desc", "unmapped_type", "long"))));
        List<Position> ends = IntStream.range(0, shards())
                .mapToObj(shard -> DocumentPage.of(client.send("POST", pathTo(shard), search), doing()))
                .map(newest -> newest.isEmpty() ? Position.START : newest.get(0).position())
                .toList();
        if (ends.stream().anyMatch(end -> end.seqNo() == Long.MAX_VALUE)) {
            throw new JobException(
                    "cannot " + doing() + ": the server gives no _seq_no, by which a resync tells the old ones.");
        }
        return ends;
    }

    /** Goes on while the visitor says true. */
    public void visit(Predicate<Document> visitor) {
        DocumentPage.scroll(client, DocumentPage.searchPath(name), search(Long.MAX_VALUE), doing(), visitor);
    }

    /** Only the documents of one shard that were last written up to that sequence number. */
    public void visitUpTo(int shard, long seqNo, Predicate<Document> visitor) {
        DocumentPage.scroll(client, pathTo(shard), search(seqNo), doing(), visitor);
    }

    private ObjectNode search(long lastSeqNo) {
        ObjectNode search = Json.object()
                .put("size", Math.min(DocumentPage.MOST_DOCUMENTS, index.largestPage()))
                .put("seq_no_primary_term", true)
                .putPOJO("_source", fields.isEmpty() ? false : fields);
        ArrayNode filters = search.putObject("query").putObject("bool").putArray("filter");
        filters.addObject().putObject("term").put("_index", index.name());
        if (lastSeqNo < Long.MAX_VALUE) {
            filters.addObject().putObject("range").putObject("_seq_no").put("lte", lastSeqNo);
        }
        return search;
    }

    private String pathTo(int shard) {
        return DocumentPage.searchPath(name) + "&preference=_shards:" + shard;
    }

    private String doing() {
        return "list the documents of index \"" + index.name() + "\"";
    }
}

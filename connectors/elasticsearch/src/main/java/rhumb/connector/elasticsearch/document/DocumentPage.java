package rhumb.connector.elasticsearch.document;

import static rhumb.connector.elasticsearch.client.ElasticsearchClient.pathOf;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import rhumb.connector.elasticsearch.client.ElasticsearchClient;
import rhumb.connector.elasticsearch.client.Json;
import rhumb.connector.elasticsearch.client.Reply;
import rhumb.spi.error.OutageException;

/** The answer to a search or a multi-get. One that lacks a shard is an {@link OutageException}. */
final class DocumentPage {
    static final int MOST_DOCUMENTS = 5000;

    private static final String KEEP_ALIVE = "10m";
    private static final byte[] NO_SOURCE = {};

    private final byte[] body;
    private final String doing;
    private final List<Document> documents = new ArrayList<>();
    private String scrollId = "";

    private DocumentPage(Reply reply, String doing) {
        if (reply.status() == 404 && reply.error().toString().contains("search_context_missing")) {
            throw Reply.lackOfShards(doing);
        }
        body = reply.body();
        this.doing = doing;
        try (JsonParser json = Json.MAPPER.createParser(body)) {
            if (reply.status() != 200 || json.nextToken() != JsonToken.START_OBJECT) {
                throw reply.failure(doing);
            }
            readObject(json);
        } catch (IOException e) {
            throw new OutageException("cannot " + doing + ": the answer of " + reply.host() + " is not JSON", e);
        }
    }

    static List<Document> of(Reply reply, String doing) {
        return new DocumentPage(reply, doing).documents;
    }

    /**
     * Shows the visitor every hit, until it says false. No filter_path is used, since the server would then write each
     * source anew.
     *
     * @param path ends in a query
     */
    static void scroll(
            ElasticsearchClient client, String path, ObjectNode search, String doing, Predicate<Document> visitor) {
        search.put("version", true).putArray("sort").add("_doc");
        DocumentPage page = new DocumentPage(client.send("POST", path + "&scroll=" + KEEP_ALIVE, search), doing);
        while (!page.documents.isEmpty() && page.documents.stream().allMatch(visitor)) {
            // A page is never asked for twice: the server may have moved on, and one would be skipped.
            Map<String, String> next = Map.of("scroll_id", page.scrollId, "scroll", KEEP_ALIVE);
            page = new DocumentPage(client.send("POST", "/_search/scroll", next), doing);
        }
        client.send("DELETE", "/_search/scroll", Map.of("scroll_id", page.scrollId));
    }

    static String searchPath(String name) {
        return pathOf(name) + "/_search?allow_partial_search_results=false";
    }

    private void readObject(JsonParser json) throws IOException {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            boolean holdsDocuments = name.equals("hits") || name.equals("docs");
            if (holdsDocuments && token == JsonToken.START_OBJECT) {
                readObject(json);
            } else if (holdsDocuments) {
                while (json.nextToken() == JsonToken.START_OBJECT) {
                    readDocument(json);
                }
            } else if (name.equals("_scroll_id")) {
                scrollId = json.getText();
            } else if (name.equals("_shards") || name.equals("timed_out")) {
                JsonNode value = Json.MAPPER.readTree(json);
                // A shard that has no copy is not counted as failed.
                if (value.asBoolean()
                        || value.path("failed").asInt() > 0
                        || value.path("successful").asInt()
                                < value.path("total").asInt()) {
                    throw Reply.lackOfShards(doing);
                }
            } else {
                json.skipChildren();
            }
        }
    }

    private void readDocument(JsonParser json) throws IOException {
        String id = "";
        String index = "";
        String routing = null;
        long version = 0;
        // Later than any mark, so that a resync spares a document whose position is not known.
        long seqNo = Long.MAX_VALUE;
        long primaryTerm = 0;
        byte[] source = NO_SOURCE;
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            switch (name) {
                case "_id" -> id = json.getText();
                case "_index" -> index = json.getText();
                case "_routing" -> routing = json.getText();
                case "_version" -> version = json.getLongValue();
                case "_seq_no" -> seqNo = json.getLongValue();
                case "_primary_term" -> primaryTerm = json.getLongValue();
                case "_source" -> {
                    int start = (int) json.currentTokenLocation().getByteOffset();
                    json.skipChildren();
                    source = Arrays.copyOfRange(
                            body, start, (int) json.currentLocation().getByteOffset());
                }
                case "error" ->
                    throw new OutageException("cannot " + doing + ": " + Reply.words(Json.MAPPER.readTree(json)));
                default -> json.skipChildren();
            }
        }
        documents.add(new Document(
                index, new Document.Key(id, routing), version, new Document.Position(seqNo, primaryTerm), source));
    }
}

package rhumb.connector.elasticsearch.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import rhumb.connector.elasticsearch.client.ElasticsearchClient;
import rhumb.connector.elasticsearch.client.Reply;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.spi.error.JobException;
import rhumb.spi.verify.StoredRow;

/** Reads the documents of an index, or of all behind an alias. */
public final class DocumentReader {
    private static final String KEEP_ALIVE = "10m";
    private static final int PAGE_BYTES = 4 << 20;
    private static final int LARGEST_PAGE = 5000;
    private static final List<Integer> SAMPLES = List.of(3, 200);
    private static final int GETS_AT_ONCE = 2000;

    private final ElasticsearchClient client;
    private final String name;
    private final List<IndexState> indexes;
    private final Set<String> aliasRoutings = new HashSet<>();
    private final String doing;

    public DocumentReader(ElasticsearchClient client, String name, List<IndexState> indexes) {
        this.client = client;
        this.name = name;
        this.indexes = indexes;
        doing = "read index \"" + name + "\"";
        indexes.forEach(index -> aliasRouting(index, name).ifPresent(aliasRoutings::add));
    }

    /** Streams every document. No filter_path is used, since the server would then write each source anew. */
    public void scan(Consumer<StoredRow> documents) {
        String path = ElasticsearchClient.path(name);
        // A user who may not refresh gets the documents of a moment ago.
        client.send("POST", path + "/_refresh", null);
        ObjectNode search =
                JsonNodeFactory.instance.objectNode().put("size", pageSize()).put("version", true);
        search.putArray("sort").add("_doc");
        DocumentPage page = page(client.send("POST", path + "/_search?scroll=" + KEEP_ALIVE, search));
        while (!page.documents().isEmpty()) {
            page.documents().forEach(documents);
            // A page is never asked for twice: the server may have moved on, and one would be skipped.
            page = page(client.send("POST", "/_search/scroll", cursor(page).put("scroll", KEEP_ALIVE)));
        }
        client.send("DELETE", "/_search/scroll", cursor(page));
    }

    /** With each document's version. A get sees writes that no refresh has followed. */
    public List<StoredRow> find(Collection<String> keys) {
        List<StoredRow> found = new ArrayList<>();
        List<String> all = List.copyOf(keys);
        for (int from = 0; from < all.size(); from += GETS_AT_ONCE) {
            for (IndexState index : indexes) {
                found.addAll(get(index, all.subList(from, Math.min(from + GETS_AT_ONCE, all.size()))));
            }
        }
        return found;
    }

    private List<StoredRow> get(IndexState index, List<String> keys) {
        ObjectNode request = JsonNodeFactory.instance.objectNode();
        ArrayNode wanted = request.putArray("docs");
        for (String key : keys) {
            // The user's privileges may be on the alias alone.
            ObjectNode address = DocumentKey.parse(key).in(indexes.size() == 1 ? name : index.name());
            aliasRouting(index, name).ifPresent(routing -> address.putIfAbsent("routing", address.textNode(routing)));
            wanted.add(address);
        }
        Set<String> asked = new HashSet<>(keys);
        return patiently(client, () -> page(client.send("POST", "/_mget", request))).documents().stream()
                .filter(document -> asked.contains(document.key()))
                .map(document -> indexes.size() > 1
                        ? document
                        : new StoredRow(document.key(), document.content(), document.version(), name))
                .toList();
    }

    /** Tries again through an outage, as the sink does. */
    static <T> T patiently(ElasticsearchClient client, Supplier<T> work) {
        try {
            return client.newRetries().call(work);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new JobException("stopped while waiting for the server.", e);
        }
    }

    /** The mean size on disk misses what compresses well, and a sample misses what is rare, so both count. */
    private int pageSize() {
        long fitting = indexes.stream()
                .mapToLong(index -> index.description()
                        .at("/settings/index/max_result_window")
                        .asLong(LARGEST_PAGE))
                .reduce(LARGEST_PAGE, Math::min);
        // Not every user may ask for these.
        JsonNode stats = client.send("GET", ElasticsearchClient.path(name) + "/_stats/docs,store", null)
                .json()
                .at("/_all/primaries");
        fitting = fitting(
                fitting,
                stats.at("/docs/count").asLong(),
                stats.at("/store/size_in_bytes").asLong());
        for (int wanted : SAMPLES) {
            ObjectNode search = JsonNodeFactory.instance.objectNode().put("size", Math.min(wanted, fitting));
            search.putObject("query").putObject("function_score").putObject("random_score");
            List<StoredRow> sample = page(client.send("POST", ElasticsearchClient.path(name) + "/_search", search))
                    .documents();
            fitting = fitting(
                    fitting,
                    sample.size(),
                    sample.stream()
                            .mapToLong(document -> document.content().length)
                            .sum());
        }
        return (int) fitting;
    }

    /** How many documents like these fill a page. */
    private static long fitting(long most, long documents, long bytes) {
        return documents == 0 || bytes == 0 ? most : Math.max(1, Math.min(most, PAGE_BYTES * documents / bytes));
    }

    /** The routing that the alias gives each write to the index. */
    public static Optional<String> aliasRouting(IndexState index, String alias) {
        return Optional.ofNullable(index.description()
                .path("aliases")
                .path(alias)
                .path("index_routing")
                .textValue());
    }

    private DocumentPage page(Reply reply) {
        return new DocumentPage(reply, aliasRoutings, doing);
    }

    private static ObjectNode cursor(DocumentPage page) {
        return JsonNodeFactory.instance.objectNode().put("scroll_id", page.scrollId());
    }
}

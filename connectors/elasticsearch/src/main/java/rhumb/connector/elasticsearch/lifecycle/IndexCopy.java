package rhumb.connector.elasticsearch.lifecycle;

import static rhumb.connector.elasticsearch.client.ElasticsearchClient.pathOf;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import rhumb.connector.elasticsearch.catalog.ElasticsearchCatalog;
import rhumb.connector.elasticsearch.client.Json;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.spi.error.JobException;

/** A clone of an index that is about to be deleted. It shares the index's files, so it takes little time and room. */
record IndexCopy(ElasticsearchCatalog catalog, IndexState original, String name) {
    private static final String WRITE_BLOCK = "index.blocks.write";

    /** Returns once the copy holds every document. The original takes no writes from here on. */
    void make() {
        try {
            // One that an earlier attempt left may lack what was written since.
            if (!catalog.indexes(name).isEmpty()) {
                catalog.drop(name);
            }
            catalog.changeSettings(original.name(), Map.of(WRITE_BLOCK, BooleanNode.TRUE));
            long documents = catalog.count(original.name());
            ObjectNode request = Json.object();
            request.putObject("settings")
                    .putNull(WRITE_BLOCK)
                    .set("index.number_of_replicas", original.settings().path("number_of_replicas"));
            catalog.client()
                    .send("POST", pathOf(original.name()) + "/_clone" + pathOf(name), request)
                    .require("clone it as \"" + name + "\"");
            if (catalog.client().newRetries().call(() -> catalog.count(name)) != documents) {
                throw new JobException("its clone \"" + name + "\" lacks documents");
            }
        } catch (JobException e) {
            throw new JobException(
                    "cannot keep a copy of index \"" + original.name()
                            + "\", which the swap has to delete, so it still serves.\n  "
                            + e.getMessage()
                            + "\n  Mend that and rebuild again, or do without a copy: rhumb rebuild --delete-old.",
                    e);
        }
    }

    /** Lets the original go on, since the swap has failed. */
    void abandon() {
        if (catalog.indexes(original.name()).stream()
                .anyMatch(index -> index.writeBlock().isPresent())) {
            catalog.changeSettings(original.name(), Map.of(WRITE_BLOCK, NullNode.getInstance()));
        }
    }
}

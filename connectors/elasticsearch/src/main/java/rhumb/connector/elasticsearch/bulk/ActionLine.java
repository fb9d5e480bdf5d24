package rhumb.connector.elasticsearch.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;
import rhumb.connector.elasticsearch.document.DocumentVersions;
import rhumb.core.event.Values;

/** The line that goes before each document in a bulk, for all documents that share an index, a routing and a table. */
public final class ActionLine {
    /** Both actions leave room for the version here. */
    static final int VERSION_OFFSET = "{\"delete\":{\"version\":".length();

    static final int VERSION_WIDTH = Long.toString(Long.MAX_VALUE).length();

    /** Names the row behind a document, for a message. */
    public interface Origin {
        /** The document is a missing node for a delete. */
        String describe(String id, JsonNode document);
    }

    private static final int NO_TAG = -1;

    private final String index;
    private final int tag;
    private final Origin origin;
    private final byte[] indexAction;
    private final byte[] deleteAction;

    /** The tag goes into the version of each write; see {@link DocumentVersions}. */
    public ActionLine(String index, @Nullable String routing, int tag, Origin origin) {
        this.index = index;
        this.tag = tag;
        this.origin = origin;
        String rest = "{\"version\":" + " ".repeat(VERSION_WIDTH) + ",\"version_type\":\"external_gte\",\"_index\":"
                + new TextNode(index) + (routing == null ? "" : ",\"routing\":" + new TextNode(routing))
                + ",\"_id\":\"";
        indexAction = ("{\"index\": " + rest).getBytes(UTF_8);
        deleteAction = ("{\"delete\":" + rest).getBytes(UTF_8);
    }

    /** For writes that bring their own versions, from the documents as they were found. */
    public static ActionLine pinned(String index, @Nullable String routing) {
        return new ActionLine(
                index, routing, NO_TAG, (id, document) -> "the deletion of document " + Values.describe(id));
    }

    public String index() {
        return index;
    }

    int tag() {
        return tag;
    }

    boolean isStamped() {
        return tag != NO_TAG;
    }

    /** Starts a message: {@code cannot write world.cities, key id=7 to index "cities"}. */
    String cannotWrite(String id, JsonNode document) {
        return "cannot write " + origin.describe(id, document) + " to index \"" + index + "\"";
    }

    /** The line up to the id's first character. */
    byte[] start(int documentLength) {
        return documentLength == 0 ? deleteAction : indexAction;
    }
}

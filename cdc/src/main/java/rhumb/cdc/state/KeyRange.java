package rhumb.cdc.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Serializable;
import java.util.List;

/**
 * The rows whose key lies after one bound and up to another, in the order of the key's index. A bound is one SQL
 * literal for each part of the key, or none where the range is open.
 */
public record KeyRange(List<String> after, List<String> upTo) implements Serializable {
    public static final KeyRange ALL = new KeyRange(List.of(), List.of());

    public KeyRange {
        after = List.copyOf(after);
        upTo = List.copyOf(upTo);
    }

    public boolean isLast() {
        return upTo.isEmpty();
    }

    /** Whoever stores the tree gives it a version. */
    public ObjectNode toTree() {
        ObjectNode node = JsonNodeFactory.instance.objectNode();
        after.forEach(node.putArray("after")::add);
        upTo.forEach(node.putArray("upTo")::add);
        return node;
    }

    public static KeyRange fromTree(JsonNode node) {
        return new KeyRange(
                node.required("after").valueStream().map(JsonNode::asText).toList(),
                node.required("upTo").valueStream().map(JsonNode::asText).toList());
    }
}

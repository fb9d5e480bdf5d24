package rhumb.connector.elasticsearch.mapping;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The single values of a mapping or of settings. */
public final class Leaves {
    private Leaves() {}

    /** Every value that is not an object, by its place. */
    public static Map<JsonPointer, JsonNode> of(JsonNode object) {
        Map<JsonPointer, JsonNode> leaves = new LinkedHashMap<>();
        collect(JsonPointer.empty(), object, leaves);
        return leaves;
    }

    /** Settings by their full names, such as {@code index.number_of_shards}, however they were nested or shortened. */
    public static Map<String, JsonNode> ofSettings(JsonNode settings) {
        Map<String, JsonNode> named = new LinkedHashMap<>();
        of(settings).forEach((place, value) -> {
            String name = dotted(place);
            named.put(name.startsWith("index.") ? name : "index." + name, value);
        });
        return named;
    }

    /** The server gives numbers and booleans back as text, and one value as a list of one. */
    public static boolean areAlike(JsonNode one, JsonNode other) {
        return texts(one).equals(texts(other));
    }

    /** A value in a message. */
    public static String spell(JsonNode value) {
        return value.isMissingNode() ? "not set" : String.join(", ", texts(value));
    }

    public static String dotted(JsonPointer place) {
        return place.getMatchingProperty() + (place.tail().matches() ? "" : "." + dotted(place.tail()));
    }

    private static List<String> texts(JsonNode value) {
        if (value.isArray()) {
            return value.valueStream().map(JsonNode::asText).toList();
        }
        return value.isMissingNode() || value.isNull() ? List.of() : List.of(value.asText());
    }

    private static void collect(JsonPointer place, JsonNode object, Map<JsonPointer, JsonNode> leaves) {
        object.forEachEntry((name, value) -> {
            if (value.isObject()) {
                collect(place.appendProperty(name), value, leaves);
            } else {
                leaves.put(place.appendProperty(name), value);
            }
        });
    }
}

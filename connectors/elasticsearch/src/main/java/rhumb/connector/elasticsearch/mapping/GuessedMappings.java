package rhumb.connector.elasticsearch.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;

/** Tells an index that the server made for a write from one that somebody designed. */
public final class GuessedMappings {
    private static final Set<String> PLAIN_TYPES = Set.of("long", "float", "boolean", "date");
    private static final String TEXT_FIELDS = "{\"keyword\":{\"type\":\"keyword\",\"ignore_above\":256}}";

    private GuessedMappings() {}

    /** Whether the index has no alias, and nothing in its mapping but what dynamic mapping makes by default. */
    public static boolean areAllOf(IndexState index) {
        return index.aliases().isEmpty() && isGuessed(index.mappings());
    }

    private static boolean isGuessed(JsonNode field) {
        String type = field.path("type").asText();
        if (type.equals("text")) {
            return field.size() == 2 && field.path("fields").toString().equals(TEXT_FIELDS);
        }
        return field.size() == 1
                && (PLAIN_TYPES.contains(type)
                        || type.equals("object")
                        || (field.has("properties")
                                && field.get("properties").valueStream().allMatch(GuessedMappings::isGuessed)));
    }
}

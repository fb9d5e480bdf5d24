package rhumb.connector.elasticsearch.layout;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import rhumb.connector.elasticsearch.mapping.Leaves;
import rhumb.connector.elasticsearch.mapping.NewFields;

/**
 * One value in which an index is not as the job file says.
 *
 * @param words the difference in a message
 */
public record LayoutDifference(String words, Need need) {
    /** What it takes to make the value hold for every document, from least to most. */
    public enum Need {
        NOTHING,
        /** The server takes the change, and applies it only to documents that are written afterwards. */
        REINDEXING,
        /** The documents themselves are not as they would be. */
        ROWS_AGAIN,
        NEW_INDEX
    }

    private static final Pattern SEARCH_TIME = Pattern.compile(".*/(search_analyzer|search_quote_analyzer|boost|coerce"
            + "|eager_global_ordinals|fielddata|ignore_malformed|ignore_z_value|split_queries_on_whitespace"
            + "|(meta|fielddata_frequency_filter)/[^/]+)");
    private static final Pattern INDEX_TIME = Pattern.compile(".*/(ignore_above|copy_to|dynamic)");
    private static final Pattern FIXED_SETTING = Pattern.compile("index\\.(number_of_shards|number_of_routing_shards"
            + "|routing_partition_size|codec|mode|knn|soft_deletes\\.enabled|load_fixed_bitset_filters_eagerly"
            + "|shard\\.check_on_startup|replication\\.type|mapping\\.(coerce|ignore_malformed|source\\.mode)"
            + "|(analysis|codec|similarity|sort|store)\\..+)");

    public static List<LayoutDifference> ofField(String column, JsonNode present, JsonNode wanted) {
        Set<JsonPointer> places = new LinkedHashSet<>(Leaves.of(wanted).keySet());
        places.addAll(Leaves.of(present).keySet());
        return places.stream()
                .filter(place -> !Leaves.areAlike(valueAt(present, place), valueAt(wanted, place)))
                .map(place -> new LayoutDifference(
                        words(
                                "mappings",
                                column + "." + Leaves.dotted(place),
                                valueAt(present, place),
                                valueAt(wanted, place)),
                        need(place, present)))
                .toList();
    }

    public static LayoutDifference ofSetting(String name, JsonNode present, JsonNode wanted) {
        return new LayoutDifference(
                words("index_settings", name.substring("index.".length()), present, wanted),
                FIXED_SETTING.matcher(name).matches() ? Need.NEW_INDEX : Need.NOTHING);
    }

    /** The server leaves the type of an object out once that has properties. */
    private static JsonNode valueAt(JsonNode field, JsonPointer place) {
        JsonNode value = field.at(place);
        boolean implied = value.isMissingNode()
                && place.last().getMatchingProperty().equals("type")
                && field.at(place.head()).has("properties");
        return implied ? NewFields.ofEmbeddedJson().path("type") : value;
    }

    private static Need need(JsonPointer place, JsonNode present) {
        boolean newField = place.toString().matches(".*/(fields|properties)/.+/.+")
                && present.at(place.head()).isMissingNode();
        if (SEARCH_TIME.matcher(place.toString()).matches()) {
            return Need.NOTHING;
        }
        return newField || INDEX_TIME.matcher(place.toString()).matches() ? Need.REINDEXING : Need.NEW_INDEX;
    }

    private static String words(String option, String name, JsonNode present, JsonNode wanted) {
        return option + ": " + name + " is " + Leaves.spell(present) + " in the index, and " + Leaves.spell(wanted)
                + " in the job file.";
    }
}

package rhumb.connector.elasticsearch.mapping;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rhumb.connector.elasticsearch.client.Json;

/**
 * One concrete index, as the server describes it.
 *
 * @param description its {@code aliases}, {@code mappings} and {@code settings}
 */
public record IndexState(String name, JsonNode description) {
    /** The key in {@code _meta} that marks an index as made here. Its value is the version of the mapping rules. */
    private static final String MARK = "rhumb";

    private static final int DEFAULT_FIELD_LIMIT = 1000;
    private static final String NESTED_FIELDS = "index.mapping.nested_fields.limit";
    private static final int DEFAULT_NESTED_FIELDS = 50;
    private static final String NESTED_OBJECTS = "index.mapping.nested_objects.limit";
    private static final int DEFAULT_NESTED_OBJECTS = 10_000;

    /** What the server sets by itself, or what holds for one index's life only. */
    private static final Pattern NOT_COPIED = Pattern.compile("index\\.(uuid|version|creation_date|provided_name|blocks"
            + "|resize|routing|history|verified_before_close)(\\..+)?");

    /** An index as it would be created. Its description is the body of that request. */
    public static IndexState planned(String name, Map<String, ObjectNode> fields, ObjectNode settings) {
        ObjectNode description = Json.object();
        ObjectNode mappings = description.putObject("mappings");
        mappings.putObject("_meta").put(MARK, 1);
        int count = mappings.putObject("properties")
                .<ObjectNode>setAll(fields)
                .findValues("type")
                .size();
        ObjectNode allSettings = description.putObject("settings").setAll(settings);
        if (count > DEFAULT_FIELD_LIMIT / 2 && !settings.toString().contains("total_fields")) {
            allSettings.put("index.mapping.total_fields.limit", count + DEFAULT_FIELD_LIMIT);
        }
        long nested = nestedFields(mappings);
        if (nested > DEFAULT_NESTED_FIELDS / 2 && !settings.toString().contains("nested_fields")) {
            allSettings.put(NESTED_FIELDS, nested + DEFAULT_NESTED_FIELDS);
        }
        return new IndexState(name, description);
    }

    /** Why the index cannot have as many nested fields as its mapping has. */
    public Optional<String> excessOfNestedFields() {
        long nested = nestedFields(mappings());
        long limit = limit(NESTED_FIELDS, DEFAULT_NESTED_FIELDS);
        return Optional.of("It would have " + nested + " nested fields, one for each many of objects, and its limit is "
                        + limit + ".\n  Raise " + NESTED_FIELDS
                        + " in index_settings, or give some parts type = object in mappings.")
                .filter(excess -> nested > limit);
    }

    /** The most objects that the nested fields of one document may hold together. */
    public long mostNestedObjects() {
        return limit(NESTED_OBJECTS, DEFAULT_NESTED_OBJECTS);
    }

    public static String excessOfNestedObjects(long limit) {
        return "its arrays together hold more than the " + limit
                + " nested objects that the index takes in one document. Give its largest many a limit or a where, raise "
                + NESTED_OBJECTS + " in index_settings, or give the part type = object in mappings";
    }

    private long limit(String setting, long otherwise) {
        JsonNode value = Leaves.ofSettings(description.path("settings")).get(setting);
        return value == null ? otherwise : value.asLong(otherwise);
    }

    private static long nestedFields(JsonNode field) {
        return (NewFields.typeOf(field).equals(NewFields.NESTED) ? 1 : 0)
                + field.path("properties")
                        .valueStream()
                        .mapToLong(IndexState::nestedFields)
                        .sum();
    }

    public boolean isMadeByRhumb() {
        return mappings().path("_meta").has(MARK);
    }

    public String uuid() {
        return settings().path("uuid").asText();
    }

    /** The setting that makes the index refuse writes, if one does. */
    public Optional<String> writeBlock() {
        return Stream.of("write", "read_only", "read_only_allow_delete")
                .filter(block -> settings().path("blocks").path(block).asBoolean())
                .map(block -> "index.blocks." + block)
                .findFirst();
    }

    public boolean isWriteIndexOf(String alias) {
        return aliases().path(alias).path("is_write_index").asBoolean();
    }

    /** The routing that the alias gives each write to this index. */
    public Optional<String> routingOf(String alias) {
        return Optional.ofNullable(aliases().path(alias).path("index_routing").textValue());
    }

    /** Why changes could not reach this index, once it is no longer the one that takes the alias's writes. */
    public Optional<String> faultAsOlderOf(String alias) {
        return writeBlock()
                .map(block -> "cannot write to alias \"" + alias + "\": its older index \"" + name
                        + "\" is read-only, so an update or a delete could not remove a document there.\n  Remove its setting "
                        + block + ", or take it out of the alias and run with --from-scratch.");
    }

    /** The most hits that one answer may have. */
    public int largestPage() {
        return settings().path("max_result_window").asInt(Integer.MAX_VALUE);
    }

    public boolean isDynamic() {
        return Set.of("true", "runtime").contains(mappings().path("dynamic").asText("true"));
    }

    /** Whether a field that the mapping lacks stays in the document, and is not searchable. */
    public boolean keepsUnmappedFields() {
        return mappings().path("dynamic").asText().equals("false");
    }

    /** Those that were made for embedded JSON do not count. */
    public boolean hasDynamicTemplates() {
        return templateNames().anyMatch(name -> !name.startsWith(EmbeddedFields.TEMPLATE));
    }

    /** Whether the index has been readied for the column as embedded JSON. */
    public boolean embeds(String column) {
        return templateNames().anyMatch(EmbeddedFields.templateName("long", column)::equals);
    }

    public List<JsonNode> dynamicTemplates() {
        return mappings().path("dynamic_templates").valueStream().toList();
    }

    private Stream<String> templateNames() {
        return dynamicTemplates().stream().flatMap(JsonNode::propertyStream).map(Map.Entry::getKey);
    }

    /** An index with this one's mappings and settings, as it would be created. These settings replace its own. */
    public IndexState copy(String newName, Map<String, JsonNode> otherSettings) {
        ObjectNode copy = Json.object();
        copy.set("mappings", mappings().deepCopy());
        ObjectNode copied = copy.putObject("settings");
        Leaves.ofSettings(settings()).forEach((setting, value) -> {
            if (!NOT_COPIED.matcher(setting).matches()) {
                copied.set(setting, value);
            }
        });
        copied.setAll(otherSettings);
        return new IndexState(newName, copy);
    }

    /** This planned index under another name, with its own as an alias. The server lets only one index take an alias's writes. */
    public IndexState behindAlias(String concreteName) {
        ObjectNode aliased = description.deepCopy();
        aliased.putObject("aliases").putObject(name).put("is_write_index", true);
        return new IndexState(concreteName, aliased);
    }

    /** This index with another mapping for a column. */
    public IndexState withField(String column, JsonNode field) {
        ObjectNode changed = description.deepCopy();
        JsonPointer place = placeOf(column);
        changed.withObject(place.head()).set(place.last().getMatchingProperty(), field);
        return new IndexState(name, changed);
    }

    /** A column's mapping, or a missing node. */
    public JsonNode field(String column) {
        return description.at(placeOf(column));
    }

    private static JsonPointer placeOf(String column) {
        JsonPointer place = JsonPointer.compile("/mappings");
        for (String step : column.split("\\.", -1)) {
            place = place.appendProperty("properties").appendProperty(step);
        }
        return place;
    }

    public boolean skipsMalformed(JsonNode field) {
        return field.path("ignore_malformed")
                .asBoolean(settings().at("/mapping/ignore_malformed").asBoolean());
    }

    /** The fields by name. The server reads a dot as a path, so an object is opened where a column points into it. */
    public Map<String, JsonNode> fields(Collection<String> columns) {
        Map<String, JsonNode> fields = new LinkedHashMap<>();
        collect("", mappings(), columns, fields);
        return fields;
    }

    private static void collect(
            String path, JsonNode object, Collection<String> columns, Map<String, JsonNode> fields) {
        object.path("properties").forEachEntry((name, field) -> {
            String inside = path + name + ".";
            if (field.has("properties") && columns.stream().anyMatch(column -> column.startsWith(inside))) {
                collect(inside, field, columns, fields);
            } else {
                fields.put(path + name, field);
            }
        });
    }

    public JsonNode mappings() {
        return description.path("mappings");
    }

    public JsonNode settings() {
        return description.path("settings").path("index");
    }

    public JsonNode aliases() {
        return description.path("aliases");
    }
}

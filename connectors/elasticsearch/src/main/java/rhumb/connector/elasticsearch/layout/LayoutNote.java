package rhumb.connector.elasticsearch.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import rhumb.connector.elasticsearch.client.Json;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.connector.elasticsearch.mapping.Leaves;
import rhumb.connector.elasticsearch.plan.Destination;
import rhumb.core.table.Column;
import rhumb.spi.StepFolder;
import rhumb.spi.schema.SchemaValidationMode;

/**
 * What the job file said of one table in one index when they last agreed. It tells an edit of the job file from a
 * change that somebody made to the index. A value may come from a variable, so only its digest is kept. It is
 * stored as JSON among the sink's notes, named for the table and the index's UUID.
 *
 * @param settings the digests of {@code index_settings}, by the setting's full name
 * @param mappings for each column or other field the digests of its {@code mappings}, by JSON pointer
 * @param forms how the documents hold each column, and each value inside one
 */
record LayoutNote(
        Map<String, String> settings, Map<String, Map<String, String>> mappings, Map<String, LayoutNote.Form> forms) {
    static final LayoutNote NONE = new LayoutNote(Map.of(), Map.of(), Map.of());

    enum Form {
        PLAIN,
        EMBEDDED,
        DROPPED
    }

    static LayoutNote of(Destination destination, IndexState index) {
        boolean drops = destination.options().get(SchemaValidationMode.OPTION) == SchemaValidationMode.PERMISSIVE
                && !index.isDynamic();
        Map<String, Map<String, String>> mappings = new TreeMap<>();
        Map<String, Form> forms = new TreeMap<>();
        for (Column column : destination.table().columns()) {
            if (destination.hasOwnMapping(column)) {
                mappings.put(column.name(), digests(Leaves.of(destination.ownMapping(column.name()))));
            }
            Form sent = destination.embeds(column) ? Form.EMBEDDED : Form.PLAIN;
            forms.put(column.name(), drops && index.field(column.name()).isMissingNode() ? Form.DROPPED : sent);
            column.andFields()
                    .skip(1)
                    .filter(inner -> inner.fields().isEmpty())
                    .forEach(inner -> forms.put(inner.name(), destination.embeds(inner) ? Form.EMBEDDED : Form.PLAIN));
        }
        destination.otherFields().forEach((name, field) -> mappings.put(name, digests(Leaves.of(field))));
        return new LayoutNote(digests(destination.settings()), mappings, forms);
    }

    /** A note that cannot be read is as none: the index is then held against all that the job file says. */
    static Optional<LayoutNote> read(StepFolder folder, Destination destination, IndexState index) {
        return folder.read(name(destination, index)).flatMap(text -> {
            try {
                return Optional.of(Json.MAPPER.readValue(text, LayoutNote.class));
            } catch (JsonProcessingException e) {
                return Optional.empty();
            }
        });
    }

    void write(StepFolder folder, Destination destination, IndexState index) {
        if (!read(folder, destination, index).equals(Optional.of(this))) {
            folder.write(name(destination, index), Json.MAPPER.valueToTree(this).toString());
        }
    }

    /** The settings that were added, changed or removed since the earlier note. */
    Set<String> settingsEditedSince(LayoutNote earlier) {
        return edited(earlier.settings, settings);
    }

    Set<String> mappingsEditedSince(LayoutNote earlier, String field) {
        return edited(earlier.mappings.getOrDefault(field, Map.of()), mappings.getOrDefault(field, Map.of()));
    }

    private static Set<String> edited(Map<String, String> before, Map<String, String> now) {
        Set<String> names = new TreeSet<>(before.keySet());
        names.addAll(now.keySet());
        names.removeIf(name -> before.getOrDefault(name, "").equals(now.get(name)));
        return names;
    }

    private static Map<String, String> digests(Map<?, JsonNode> values) {
        Map<String, String> digests = new TreeMap<>();
        values.forEach((name, value) -> digests.put(
                name.toString(),
                UUID.nameUUIDFromBytes(value.toString().getBytes(UTF_8)).toString()));
        return digests;
    }

    /** By the index's UUID, so that the note of a rebuild's fill is found under the alias too. */
    private static String name(Destination destination, IndexState index) {
        return "layout of " + destination.table().id() + " in " + index.uuid();
    }
}

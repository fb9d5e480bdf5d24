package rhumb.engine.identity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * One step's part of a {@link JobIdentity}. Any value may be one of the {@link Seals}.
 *
 * @param settings what the step's state depends on
 * @param tables each table of the step and, for a sink, the target that it goes to
 * @param transforms for each table of a sink or a lookup, what the transforms before it do to that table
 */
record StepIdentity(Map<String, String> settings, Map<String, String> tables, Map<String, String> transforms) {
    StepIdentity sealed(String id, Predicate<String> isSecret) {
        return new StepIdentity(
                seal(id, settings, isSecret), seal(id, tables, isSecret), seal(id, transforms, isSecret));
    }

    /** With what the other says of those tables. */
    StepIdentity taking(Collection<String> names, StepIdentity other) {
        return new StepIdentity(
                settings, overlaid(tables, other.tables, names), overlaid(transforms, other.transforms, names));
    }

    private static Map<String, String> overlaid(
            Map<String, String> under, Map<String, String> over, Collection<String> names) {
        Map<String, String> both = new TreeMap<>(over);
        both.keySet().retainAll(names);
        under.forEach(both::putIfAbsent);
        return both;
    }

    private static Map<String, String> seal(String id, Map<String, String> texts, Predicate<String> isSecret) {
        Map<String, String> stored = new TreeMap<>(texts);
        stored.replaceAll((name, text) -> !text.isEmpty() && isSecret.test(text) ? Seals.of(id, text) : text);
        return stored;
    }

    void writeTo(ObjectNode json) {
        settings.forEach(json.putObject("settings")::put);
        tables.forEach(json.putObject("tables")::put);
        transforms.forEach(json.putObject("transforms")::put);
    }

    /**
     * Format 1, which has no transforms, stored the values of variables like any text. So all of it is sealed, but for
     * a lookup, which has only the names of steps and columns.
     */
    static StepIdentity read(String id, JsonNode json) {
        StepIdentity step = new StepIdentity(
                texts(json.required("settings")), texts(json.required("tables")), texts(json.path("transforms")));
        return json.has("transforms") || id.startsWith("lookup ") ? step : step.sealed(id, text -> true);
    }

    private static Map<String, String> texts(JsonNode node) {
        Map<String, String> texts = new TreeMap<>();
        node.forEachEntry((name, value) -> texts.put(name, value.asText()));
        return texts;
    }
}

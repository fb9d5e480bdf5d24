package rhumb.connector.elasticsearch.mapping;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rhumb.connector.elasticsearch.client.Json;
import rhumb.core.json.JsonValues;
import rhumb.core.json.ValueWriter;
import rhumb.core.type.RefusedValueException;

/**
 * The fields of embedded JSON. The server maps each by the first value that it sees, so left to itself it would take
 * 16 for a whole number and cut 16.7 short, or take "2024-01-31" for a date and refuse "soon".
 */
public final class EmbeddedFields {
    /** What the names of the dynamic templates made here start with. */
    static final String TEMPLATE = "rhumb ";

    private EmbeddedFields() {}

    /** Dynamic templates that leave room for the later values of a column, whether it holds objects or plain values. */
    public static List<ObjectNode> templates(String column) {
        ObjectNode number = NewFields.withKeyword("double");
        ObjectNode text = NewFields.shortText();
        text.withObject("/fields/date").put("type", "date").put("ignore_malformed", true);
        List<ObjectNode> templates = new ArrayList<>();
        for (String path : List.of(column, column + ".*")) {
            templates.add(template("long", path, number));
            templates.add(template("double", path, number));
            templates.add(template("date", path, text));
        }
        return templates;
    }

    /** The full names of the fields of whole numbers, at or under a column's own. */
    public static Set<String> wholeFields(String column, JsonNode field) {
        Set<String> whole = new HashSet<>(NumberFields.isWhole(NewFields.typeOf(field)) ? Set.of(column) : Set.of());
        field.path("properties").forEachEntry((name, inner) -> whole.addAll(wholeFields(column + "." + name, inner)));
        return whole;
    }

    /** Says which of these fields of whole numbers a document has a fraction for, if any. */
    public static Optional<String> cutFraction(byte[] document, Set<String> whole) {
        try (JsonParser parser = Json.MAPPER.createParser(document)) {
            return cutFraction("", parser, whole);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes the column, and refuses a fraction for a field of whole numbers, which the server would cut off. */
    static ValueWriter writer(String column, JsonNode field) {
        ValueWriter embedded = JsonValues.embedded();
        Set<String> whole = wholeFields(column, field);
        if (whole.isEmpty()) {
            return embedded;
        }
        return (value, json) -> {
            embedded.write(value, json);
            try (JsonParser parser = Json.MAPPER.createParser((String) value)) {
                cutFraction(column, parser, whole).ifPresent(fault -> {
                    throw new RefusedValueException(
                            fault + ". Run rhumb rebuild, whose index holds any number unless mappings says otherwise");
                });
            }
        };
    }

    static String templateName(String detectedType, String path) {
        return TEMPLATE + detectedType + " " + path;
    }

    private static ObjectNode template(String detectedType, String path, ObjectNode mapping) {
        ObjectNode named = Json.object();
        named.putObject(templateName(detectedType, path))
                .put("path_match", path)
                .put("match_mapping_type", detectedType)
                .set("mapping", mapping);
        return named;
    }

    private static Optional<String> cutFraction(String root, JsonParser parser, Set<String> whole) throws IOException {
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
            if (token == JsonToken.VALUE_NUMBER_FLOAT && parser.getDoubleValue() % 1 != 0) {
                String path = path(root, parser.getParsingContext());
                if (whole.contains(path)) {
                    return Optional.of("field \"" + path + "\" holds whole numbers, so searches miss the fraction of "
                            + parser.getText());
                }
            }
        }
        return Optional.empty();
    }

    private static String path(String root, JsonStreamContext place) {
        if (place.inRoot()) {
            return root;
        }
        String outer = path(root, place.getParent());
        return place.inArray() ? outer : outer + (outer.isEmpty() ? "" : ".") + place.getCurrentName();
    }
}

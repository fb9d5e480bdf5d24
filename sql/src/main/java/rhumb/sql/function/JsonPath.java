package rhumb.sql.function;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Values;
import rhumb.core.json.JsonCopy;
import rhumb.core.type.RefusedValueException;

/**
 * The way to one value of a JSON text, which is found without building a tree.
 *
 * @param steps each a String for a member or an Integer for an element
 */
public record JsonPath(List<Object> steps) {
    static final JsonPath ROOT = new JsonPath(List.of());

    private static final Pattern STEP =
            Pattern.compile("\\.([^.\\[\\]\"*\\s]+)|\\.\"([^\"]*)\"|\\['([^']*)']|\\[\"([^\"]*)\"]|\\[(\\d{1,9})]");
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** How the value that was found is given. */
    public enum Form {
        JSON,
        /** A string without its quotes, JSON's null as null, and any other value as JSON. */
        TEXT,
        /** As TEXT, but null for an object or an array. */
        SCALAR
    }

    public static JsonPath parse(String path) {
        List<Object> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        int read = path.startsWith("$") ? 1 : 0;
        while (read > 0 && step.region(read, path.length()).lookingAt()) {
            int group = IntStream.rangeClosed(1, step.groupCount())
                    .filter(i -> step.group(i) != null)
                    .findFirst()
                    .orElseThrow();
            steps.add(group == step.groupCount() ? (Object) Integer.valueOf(step.group(group)) : step.group(group));
            read = step.end();
        }
        if (read == 0 || read < path.length()) {
            throw new RefusedValueException(Values.describe(path)
                    + " is not a JSON path such as $.tags[0].name or $.\"two words\". There are no wildcards.");
        }
        return new JsonPath(steps);
    }

    /** Null where the document has no such value. The whole text must be JSON. */
    public @Nullable String read(String document, Form form) {
        try (JsonParser parser = JSON.createParser(document)) {
            boolean empty = parser.nextToken() == null;
            String value = !empty && seek(parser) ? value(parser, form) : null;
            while (!parser.getParsingContext().inRoot()) {
                parser.nextToken();
            }
            if (empty || parser.nextToken() != null) {
                throw new RefusedValueException(Values.describe(document) + " is not one JSON value.");
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new RefusedValueException(
                    Values.describe(document) + " is not JSON. GET_JSON_OBJECT gives null for such a text.", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean seek(JsonParser parser) throws IOException {
        for (Object step : steps) {
            if (!enter(parser, step)) {
                return false;
            }
        }
        return true;
    }

    /** Moves to a member or an element of the value that the parser stands at. */
    private static boolean enter(JsonParser parser, Object step) throws IOException {
        if (!parser.hasToken(step instanceof Integer ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
            return false;
        }
        for (int seen = 0; !parser.nextValue().isStructEnd(); seen++) {
            if (step instanceof Integer index ? index == seen : step.equals(parser.currentName())) {
                return true;
            }
            parser.skipChildren();
        }
        return false;
    }

    private static @Nullable String value(JsonParser parser, Form form) throws IOException {
        JsonToken token = parser.currentToken();
        if (form != Form.JSON && token.isScalarValue()) {
            return token == JsonToken.VALUE_NULL ? null : parser.getText();
        }
        return form == Form.SCALAR ? null : JsonCopy.text(parser);
    }
}

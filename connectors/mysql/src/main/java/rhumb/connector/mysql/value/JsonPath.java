package rhumb.connector.mysql.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rhumb.core.event.Values;

/** The path of one value, as a partial update names it: {@code $.a."b c"[2][last-1]}. */
record JsonPath(String text, List<Leg> legs) {
    private static final JsonFactory JSON = new JsonFactory();
    /** A quoted key, a bare key, an index, or a distance from the end. */
    private static final Pattern LEG = Pattern.compile(
            "(?s)\\.(\"(?:[^\"\\\\]++|\\\\.)*+\")|\\.(?!\")([^.\\[]*)|\\[(\\d{1,10})]|\\[last(?:-(\\d{1,10}))?]");

    sealed interface Leg {}

    record Member(String key) implements Leg {}

    record Element(int distance, boolean fromEnd) implements Leg {
        int indexAmong(int size) {
            return fromEnd ? size - 1 - distance : distance;
        }
    }

    static JsonPath parse(String text) {
        if (!text.startsWith("$")) {
            throw malformed(text);
        }
        List<Leg> legs = new ArrayList<>();
        Matcher leg = LEG.matcher(text);
        for (int at = 1; at < text.length(); at = leg.end()) {
            if (!leg.region(at, text.length()).lookingAt()) {
                throw malformed(text);
            } else if (text.charAt(at) == '.') {
                legs.add(new Member(leg.group(1) == null ? leg.group(2) : unquote(leg.group(1))));
            } else {
                boolean fromEnd = leg.group(3) == null;
                long distance = Long.parseLong(Objects.requireNonNullElse(leg.group(fromEnd ? 4 : 3), "0"));
                legs.add(new Element((int) Math.min(distance, Integer.MAX_VALUE), fromEnd));
            }
        }
        return new JsonPath(text, legs);
    }

    static String unquote(String quoted) {
        if (quoted.indexOf('\\') < 0) {
            return quoted.substring(1, quoted.length() - 1);
        }
        try (JsonParser parser = JSON.createParser(quoted)) {
            parser.nextToken();
            return parser.getText();
        } catch (IOException e) {
            throw malformed(quoted);
        }
    }

    private static BadValueException malformed(String text) {
        return BinaryJson.damaged("a partial update with the path " + Values.describe(text));
    }
}

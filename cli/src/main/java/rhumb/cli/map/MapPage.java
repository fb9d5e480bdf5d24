package rhumb.cli.map;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A page with the map in it, as one text that loads no other file.
 *
 * @param owner has {@code page.html}, {@code page.css} and the scripts among its package's resources
 */
public record MapPage(Class<?> owner, List<String> scripts) {
    private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

    /** The scripts get the data, with the map's {@code countries} added. */
    public String html(ObjectNode data) {
        String script = Stream.concat(
                        Stream.of("geometry.js", "map.js").map(name -> resource(MapPage.class, name)),
                        scripts.stream().map(name -> resource(owner, name)))
                .collect(Collectors.joining("\n"));
        ObjectNode whole = data.objectNode().setAll(data);
        whole.set("countries", Countries.json());
        // With no < in it, no text can end the element or open a comment.
        Map<String, String> slots = Map.of(
                "style", resource(MapPage.class, "map.css") + resource(owner, "page.css"),
                "map", resource(MapPage.class, "map.html"),
                "script", script,
                "scriptHash", sha256(script),
                "data", whole.toString().replace("<", "\\u003c"));
        return SLOT.matcher(resource(owner, "page.html"))
                .replaceAll(slot -> Matcher.quoteReplacement(requireNonNull(slots.get(slot.group(1)))));
    }

    private static String resource(Class<?> neighbour, String name) {
        try (InputStream in = requireNonNull(neighbour.getResourceAsStream(name))) {
            // A browser hashes the script after it has done the same.
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String sha256(String text) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}

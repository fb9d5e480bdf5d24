package rhumb.cli.preview;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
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
import rhumb.engine.check.Sample;
import rhumb.engine.service.JobService;
import rhumb.spi.error.UserLog;

/** A job's sample rows, as one page that loads nothing. */
public final class Preview {
    /** How every page starts, which tells one from a file of the user's. */
    public static final String START = "<!DOCTYPE html>\n<!-- rhumb preview -->";

    private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

    private final ObjectNode data = JsonNodeFactory.instance.objectNode();
    private final List<SampleRows> tables;

    /** Reads the first rows of each table. The page shows the job's faults, which are warnings here. */
    public Preview(JobService job, int limit) {
        Sample<SampleRows> sample = job.preview(limit, SampleRows::new);
        sample.faults().forEach(UserLog::warn);
        tables = sample.tables();
        data.put("job", sample.job()).put("limit", limit);
        tables.stream().map(SampleRows::json).forEach(data.putArray("tables")::add);
        sample.faults().forEach(data.putArray("faults")::add);
        data.set("countries", Countries.json());
    }

    public long rows() {
        return tables.stream().mapToLong(SampleRows::size).sum();
    }

    public long refused() {
        return tables.stream().mapToLong(SampleRows::refused).sum();
    }

    public String html() {
        String script = Stream.of("geometry.js", "swaps.js", "map.js", "page.js")
                .map(Preview::resource)
                .collect(Collectors.joining("\n"));
        // With no < in it, no text can end the element or open a comment.
        Map<String, String> slots = Map.of(
                "style", resource("page.css"),
                "script", script,
                "scriptHash", sha256(script),
                "data", data.toString().replace("<", "\\u003c"));
        return SLOT.matcher(resource("page.html"))
                .replaceAll(slot -> Matcher.quoteReplacement(requireNonNull(slots.get(slot.group(1)))));
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(Preview.class.getResourceAsStream(name))) {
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

package rhumb.connector.elasticsearch.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/** A server's answer to one request. */
@SuppressWarnings("ArrayRecordComponent") // The bytes are never compared through the record.
public record Reply(String host, int status, byte[] body) {
    private static final int LONGEST_REASON = 500;

    /** What Amazon's service says, with status 403 and no JSON around it, when a request would fill the heap. */
    private static final String THROTTLED = "Request throttled due to too many requests";

    /** Whether a request, or one item of a bulk, may pass when it is sent again. */
    public static boolean mayPassLater(int status, JsonNode error) {
        return status == 408
                || status == 429
                || status >= 500
                || Set.of("cluster_block_exception", "index_closed_exception")
                        .contains(error.path("type").asText());
    }

    /** An error and its causes, in the server's own words. */
    public static String words(JsonNode error) {
        List<String> parts = new ArrayList<>();
        for (JsonNode cause = error; cause.isObject(); cause = cause.path("caused_by")) {
            parts.add(cause.path("type").asText() + ": "
                    + shortened(cause.path("reason").asText()));
        }
        return parts.isEmpty() ? shortened(error.asText()) : String.join("; ", parts);
    }

    /** The body, or a missing node where it is not JSON. */
    public JsonNode json() {
        try {
            return Json.MAPPER.readTree(body);
        } catch (IOException e) {
            return Json.MAPPER.missingNode();
        }
    }

    public JsonNode error() {
        return json().path("error");
    }

    /** The body of a success. Anything else is thrown, as {@link #failure} makes it. */
    public JsonNode require(String doing) {
        JsonNode json = json();
        if (status / 100 != 2 || !json.isObject()) {
            throw failure(doing);
        }
        return json;
    }

    /** An {@link OutageException} or a {@link JobException} that starts with "cannot" and {@code doing}. */
    public RuntimeException failure(String doing) {
        JsonNode error = error();
        String message = "cannot " + doing + ": " + host + " answers HTTP " + status
                + (error.isMissingNode() ? "" : "\n  " + words(error));
        if (status == 403 && new String(body, UTF_8).contains(THROTTLED)) {
            return new OutageException(message + "\n  " + THROTTLED + ".");
        } else if (status == 403 && !amazonsWords().isEmpty()) {
            String refusal = message + "\n  " + amazonsWords()
                    + "\n  Check auth_type, the keys, the region, this machine's clock and the domain's access policy.";
            // A new attempt is signed anew, with the keys that the chain has by then.
            return amazonsWords().contains(" expired") ? new OutageException(refusal) : new JobException(refusal);
        } else if (mayPassLater(status, error)) {
            return new OutageException(message);
        } else if (status == 401) {
            return new JobException(message + "\n  Check username and password, or the API key.");
        } else if (status == 403) {
            return new JobException(message + "\n  Check the user's privileges on the index.");
        } else if (error.isMissingNode()) {
            return new JobException(message + ", and not as Elasticsearch or OpenSearch would.\n  Check hosts.");
        }
        return new JobException(message);
    }

    /** Only the first line, since the rest repeats the request with its session token. */
    private String amazonsWords() {
        JsonNode json = json();
        return shortened(json.path(json.has("Message") ? "Message" : "message")
                .asText()
                .lines()
                .findFirst()
                .orElse(""));
    }

    public boolean isError(String type) {
        return status >= 400 && error().path("type").asText().equals(type);
    }

    /** A search or a refresh that missed a shard still has status 200. */
    public static OutageException lackOfShards(String doing) {
        return new OutageException("cannot " + doing + ": not all of its shards answered");
    }

    private static String shortened(String reason) {
        return (reason.length() > LONGEST_REASON ? reason.substring(0, LONGEST_REASON) + "..." : reason)
                .replaceAll("\\s+", " ");
    }
}

package rhumb.engine.state;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Storage;

/**
 * What the file of a {@link RenewedLease} says.
 *
 * <p>It is JSON, with the {@code holder} and the term in {@code seconds}.
 *
 * @param term how long the file must stay unchanged before another run may take it; zero once it is given up
 */
record LeaseNote(UUID holder, Duration term) {
    private static final int FORMAT = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** As in the empty lock file of a folder that was copied from a disk. */
    private static final LeaseNote FREE = new LeaseNote(new UUID(0, 0), Duration.ZERO);

    /** @param version null where there is no file */
    record Stored(LeaseNote note, @Nullable String version) {}

    static Stored in(Path file) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        String version = Storage.store().download(file, bytes).orElse(null);
        if (bytes.size() == 0) {
            return new Stored(FREE, version);
        }
        try {
            JsonNode json = JSON.readTree(bytes.toByteArray());
            if (json.required("format").asInt() > FORMAT) {
                throw new JobException("cannot read " + file + ": a newer Rhumb wrote it.\n  Use that Rhumb.");
            }
            return new Stored(
                    new LeaseNote(
                            UUID.fromString(json.required("holder").asText()),
                            Duration.ofSeconds(json.required("seconds").asLong())),
                    version);
        } catch (JsonProcessingException | IllegalArgumentException e) {
            throw new JobException(
                    "cannot read " + file + ": it is not Rhumb's lease."
                            + "\n  Delete it if no run uses this state, or choose another place with --state.",
                    e);
        }
    }

    /** Gives the new version, unless the file had another than the one given. No two writes have the same. */
    Optional<String> replace(Path file, @Nullable String version) throws IOException {
        byte[] bytes = JSON.writeValueAsBytes(JSON.createObjectNode()
                .put("format", FORMAT)
                .put("holder", holder.toString())
                .put("seconds", term.toSeconds())
                .put("renewal", UUID.randomUUID().toString()));
        return Storage.store().replace(file, version, out -> out.write(bytes));
    }

    /** On the holder's machine. Each has its own, so that one that wakes after a takeover removes nothing of another's. */
    Path workFolder() {
        return Path.of(System.getProperty("java.io.tmpdir"), "rhumb-" + holder);
    }
}

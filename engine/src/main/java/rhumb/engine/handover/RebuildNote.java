package rhumb.engine.handover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import rhumb.engine.identity.JobIdentity;
import rhumb.engine.state.CheckpointStore;
import rhumb.engine.state.StateFiles;
import rhumb.engine.state.StateFolder;
import rhumb.spi.error.JobException;

/**
 * How far a rebuild has come, in the state folder of its fill.
 *
 * <p>{@code rebuild.json} has {@code format} (2; 1 is still read), {@code phase}, {@code suffix}, {@code layout}, the
 * job's {@code steps} as in {@code job.json}, and {@code tables}.
 *
 * @param suffix what the new targets' names end in
 * @param layout a digest of what they were made with
 * @param job the job that the new targets are filled for
 * @param tables those whose targets are replaced; none where all are, and the fill's state becomes the job's
 */
public record RebuildNote(Phase phase, String suffix, String layout, JobIdentity job, List<String> tables) {
    private static final String FILE = "rebuild.json";
    private static final int FORMAT = 2;

    public enum Phase {
        FILLING,
        /** The new targets are verified and ahead of the old ones, and may or may not serve yet. */
        SWAPPING,
        /** They serve. Unless the job keeps its state, that is set aside. */
        ADOPTING
    }

    /** The state folder of the fill, inside that of the job. */
    public static Path fillFolder(Path jobFolder) {
        return jobFolder.resolve("rebuild");
    }

    public static Optional<RebuildNote> in(Path fillFolder) {
        StateFiles files = CheckpointStore.at(fillFolder).files();
        try {
            return files.read(FILE, FORMAT, "Finish the rebuild with that Rhumb.")
                    .map(note -> new RebuildNote(
                            Phase.valueOf(note.required("phase").asText()),
                            note.required("suffix").asText(),
                            note.required("layout").asText(),
                            JobIdentity.fromJson(note.required("steps")),
                            note.path("tables")
                                    .valueStream()
                                    .map(JsonNode::asText)
                                    .toList()));
        } catch (IOException | IllegalArgumentException e) {
            throw new JobException(
                    "cannot read " + files.show(FILE) + ": it is damaged.\n  Delete " + fillFolder
                            + ", and run rhumb rebuild again.",
                    e);
        }
    }

    /** Notes the phase on the disk. */
    public RebuildNote enter(Phase next, StateFolder fill) {
        ObjectNode note = JsonNodeFactory.instance
                .objectNode()
                .put("format", FORMAT)
                .put("phase", next.name())
                .put("suffix", suffix)
                .put("layout", layout)
                .set("steps", job.toJson());
        tables.forEach(note.putArray("tables")::add);
        fill.store().files().write(FILE, note.toPrettyString());
        return new RebuildNote(next, suffix, layout, job, tables);
    }

    static void clear(StateFolder fill) {
        fill.store().files().delete(FILE);
    }
}

package rhumb.engine.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.util.Optional;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import rhumb.engine.state.CheckpointStore;
import rhumb.engine.state.StateFiles;
import rhumb.engine.state.StateFolder;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/**
 * The job that a state folder was handed to on a cluster. Such a job outlives the process that holds the folder's
 * lock, so this note keeps a second job from sharing its checkpoints.
 */
record Submission(Cluster cluster, String jobId) {
    private static final String FILE = CheckpointStore.SUBMISSION;
    private static final int FORMAT = 1;

    void note(StateFolder state) {
        JsonNode note = JsonNodeFactory.instance
                .objectNode()
                .put("format", FORMAT)
                .put("cluster", cluster.toString())
                .put("job", jobId);
        state.store().files().write(FILE, note.toPrettyString());
    }

    static Optional<Submission> read(StateFiles files) throws IOException {
        return files.read(FILE, FORMAT, "Use that Rhumb to stop the job on its cluster.")
                .map(note -> new Submission(
                        Cluster.at(note.required("cluster").asText()),
                        note.required("job").asText()));
    }

    static void clear(StateFolder state) {
        state.store().files().delete(FILE);
    }

    /** The noted job, if it still runs. The note of one that has ended is cleared. */
    static Optional<Submission> stillRunning(StateFolder state) {
        StateFiles files = state.store().files();
        Submission noted;
        Optional<JobStatus> status;
        try {
            noted = read(files).orElse(null);
            if (noted == null) {
                return Optional.empty();
            }
            try (RemoteCluster remote = new RemoteCluster(noted.cluster)) {
                status = remote.find(JobID.fromHexString(noted.jobId));
            }
        } catch (IOException | IllegalArgumentException | OutageException e) {
            throw new JobException(
                    "cannot tell whether the job that " + files.show(FILE) + " names still runs on its cluster"
                            + (e instanceof OutageException ? ", which cannot be reached" : "")
                            + ".\n  Once you know that it does not, delete that file.",
                    e);
        }
        if (status.isPresent() && !status.get().isGloballyTerminalState()) {
            return Optional.of(noted);
        }
        if (status.equals(Optional.of(JobStatus.FINISHED)) && !state.store().holdsSavepointOf(noted.jobId)) {
            // Flink removed its checkpoints, and nobody was there to see why: it ended, or was stopped into another
            // folder.
            state.store().setAside();
        }
        clear(state);
        return Optional.empty();
    }
}

package rhumb.engine.state;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Optional;
import java.util.TreeMap;
import rhumb.engine.identity.JobIdentity;
import rhumb.engine.plan.Plan;
import rhumb.spi.error.JobException;

/** What an earlier run left to resume from. Reading it needs no lease, and changes nothing. */
record SavedState(JobIdentity identity, StoredCheckpoint checkpoint) {
    /** A job that is running may replace its checkpoint between the listing and the reading. */
    private static final int ATTEMPTS = 3;

    static Optional<SavedState> of(Plan plan) {
        CheckpointStore store = CheckpointStore.at(plan.home().folder());
        for (int attempt = 1; ; attempt++) {
            try {
                return read(store);
            } catch (JsonProcessingException | IllegalArgumentException e) {
                throw damaged(store, CheckpointStore.MANIFEST + " is cut off or is not Rhumb's", e);
            } catch (IOException e) {
                if (attempt == ATTEMPTS) {
                    throw damaged(store, String.valueOf(e.getMessage()), e);
                }
            }
        }
    }

    private static Optional<SavedState> read(CheckpointStore store) throws IOException {
        JsonNode manifest = store.manifest().orElse(null);
        // The numbers go on rising across runs and savepoints.
        TreeMap<Long, StoredCheckpoint> byNumber = new TreeMap<>();
        for (StoredCheckpoint checkpoint : store.completed()) {
            byNumber.put(checkpoint.metadata().getCheckpointId(), checkpoint);
        }
        if (manifest == null) {
            if (byNumber.isEmpty()) {
                return Optional.empty();
            }
            throw CheckpointStore.manifestIsMissing();
        } else if (byNumber.isEmpty() && manifest.required("checkpointed").asBoolean()) {
            throw new IOException("its last checkpoint is missing");
        }
        JobIdentity identity = JobIdentity.fromJson(manifest.required("steps"));
        return Optional.ofNullable(byNumber.lastEntry()).map(last -> new SavedState(identity, last.getValue()));
    }

    private static JobException damaged(CheckpointStore store, String reason, Exception cause) {
        return new JobException(
                "cannot resume from " + store.files() + ": the state is damaged, since " + reason
                        + ".\n  Restore the folder from a copy, or run with --from-scratch.",
                cause);
    }
}

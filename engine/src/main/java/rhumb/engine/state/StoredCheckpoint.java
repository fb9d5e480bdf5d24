package rhumb.engine.state;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.Instant;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/**
 * A completed checkpoint or savepoint.
 *
 * @param name that of its folder among the files, such as {@code checkpoints/chk-7}
 */
public record StoredCheckpoint(StateFiles files, String name, Instant completed) {
    /** Flink writes it last, and whole. */
    static final String METADATA = "/_metadata";

    public Path location() {
        return files.path(name);
    }

    public boolean isSavepoint() {
        return name.startsWith(CheckpointStore.SAVEPOINTS);
    }

    public CheckpointMetadata metadata() throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(files.open(name + METADATA)))) {
            return Checkpoints.loadCheckpointMetadata(
                    in, getClass().getClassLoader(), location().toString());
        } catch (JobException | OutageException ofTheStore) {
            throw ofTheStore;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // A damaged length makes Flink ask for an array of that size.
            throw new IOException(this + METADATA + " is cut off or is not a checkpoint", e);
        }
    }

    @Override
    public String toString() {
        return files.show(name);
    }
}

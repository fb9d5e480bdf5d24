package rhumb.engine.state;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import rhumb.engine.identity.JobIdentity;
import rhumb.engine.plan.JobHome;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Storage;

/** A job's checkpoints, with the manifest that says whose they are. Anyone may read it; only a {@link StateFolder}'s holder changes it. */
public record CheckpointStore(StateFiles files) {
    /** There while a job that was submitted with this state may still run on a cluster. */
    public static final String SUBMISSION = "cluster.json";

    /** What the audit has found. It is about the targets as this state filled them, so it goes where the state goes. */
    public static final String AUDIT = "audit.json";

    static final String MANIFEST = "job.json";
    static final String SAVEPOINTS = "savepoints";

    private static final int FORMAT = 2;
    private static final String CHECKPOINTS = "checkpoints";
    private static final String SET_ASIDE = "set-aside/";
    private static final List<String> SAVED = List.of(CHECKPOINTS, SAVEPOINTS, JobHome.STEPS, AUDIT, MANIFEST);

    public static CheckpointStore at(java.nio.file.Path folder) {
        boolean local = Storage.isLocal(folder);
        // A path has lost a URL's second slash.
        if (local && folder.toString().matches("(?s)[A-Za-z][A-Za-z0-9+.-]+:/.*")) {
            throw new JobException(
                    "cannot keep a job's state in a folder named as a URL, such as " + folder.getName(0)
                            + "//.\n  Give --state the path of a folder, or s3://BUCKET/PATH. In Java, give withState the latter as a String.");
        }
        String absolute = folder.toAbsolutePath().normalize().toString();
        if (absolute.contains("\\")) {
            throw new JobException("cannot keep a job's state in " + absolute
                    + ", since Flink takes a backslash for a slash.\n  Choose another folder with --state.");
        }
        return new CheckpointStore(
                local
                        ? new StateFiles(
                                FileSystem.getLocalFileSystem(), new Path("file://" + absolute), folder.toString())
                        : new StateFiles(Storage.store().flinkFileSystem(folder), new Path(absolute), absolute));
    }

    public Path checkpoints() {
        return files.path(CHECKPOINTS);
    }

    public Path savepoints() {
        return files.path(SAVEPOINTS);
    }

    /** Checkpoints and savepoints. A running job may be between one and the next. */
    public List<StoredCheckpoint> completed() throws IOException {
        List<StoredCheckpoint> completed = new ArrayList<>();
        for (String name : folders()) {
            try {
                long millis = files.system()
                        .getFileStatus(files.path(name + StoredCheckpoint.METADATA))
                        .getModificationTime();
                completed.add(new StoredCheckpoint(files, name, Instant.ofEpochMilli(millis)));
            } catch (FileNotFoundException expected) {
                // It is not complete yet, or has been replaced.
            }
        }
        return completed;
    }

    /** Notes whose state this is. */
    public void record(JobIdentity identity) {
        writeManifest(MANIFEST, identity, false);
        noteCheckpoint();
        files.change(this::sealWhatIsSetAside);
    }

    /** Says whether there is a checkpoint, and if so notes that a later run must find one. */
    public boolean noteCheckpoint() {
        try {
            if (completed().isEmpty()) {
                return false;
            }
            ObjectNode manifest = (ObjectNode) manifest().orElseThrow(CheckpointStore::manifestIsMissing);
            files.write(MANIFEST, manifest.put("checkpointed", true).toPrettyString());
            return true;
        } catch (IOException e) {
            throw files.unwritable(e);
        }
    }

    /** Whether the job was stopped into this store. Flink names a savepoint after the start of its job's id. */
    public boolean holdsSavepointOf(String jobId) {
        try {
            String prefix = SAVEPOINTS + "/savepoint-" + jobId.substring(0, 6);
            return completed().stream().anyMatch(stored -> stored.name().startsWith(prefix));
        } catch (IOException e) {
            throw files.unwritable(e);
        }
    }

    /** From now on the job's name among its targets goes with the state. */
    public void noteOwner(JobHome home) {
        files.write(JobHome.OWNER, home.owner());
    }

    /** Removes what killed runs left half written, and what a newer checkpoint has replaced. */
    public void keepOnly(StoredCheckpoint kept) {
        files.change(() ->
                folders().stream().filter(name -> !name.equals(kept.name())).forEach(files::delete));
    }

    /** Moves the saved state into {@code set-aside}, in place of what was set aside before. */
    public void setAside() {
        files.change(() -> {
            for (String present : SAVED) {
                if (files.exists(present)) {
                    SAVED.forEach(name -> files.delete(SET_ASIDE + name));
                    SAVED.forEach(name -> files.move(name, files.path(SET_ASIDE)));
                    return;
                }
            }
        });
    }

    /** Moves the other store's savepoints and its steps' files, if it still has any, into this one, which has none. */
    public void takeSavepointsOf(CheckpointStore other) {
        List.of(JobHome.STEPS, SAVEPOINTS).forEach(name -> other.files.move(name, files.path("")));
    }

    /** The job has ended with its input, so the next run is a first start. */
    public void forget() {
        SAVED.forEach(files::delete);
    }

    /** Throws when the store takes no more bytes, which Flink reports only as a failed checkpoint. */
    public void requireWritable() {
        String probe = CHECKPOINTS + "/probe";
        files.change(() -> {
            try (OutputStream out = files.system().create(files.path(probe), FileSystem.WriteMode.OVERWRITE)) {
                out.write(new byte[1 << 20]);
            } finally {
                files.delete(probe);
            }
        });
    }

    Optional<JsonNode> manifest() throws IOException {
        return files.read(MANIFEST, FORMAT, "Use that Rhumb, or run with --from-scratch.");
    }

    static IOException manifestIsMissing() {
        return new IOException(MANIFEST + " is missing");
    }

    /** Complete or not. Beside them lies what incremental checkpoints share. */
    private List<String> folders() throws IOException {
        List<String> folders = new ArrayList<>(files.foldersIn(CHECKPOINTS));
        folders.removeIf(name -> !name.startsWith(CHECKPOINTS + "/chk-"));
        folders.addAll(files.foldersIn(SAVEPOINTS));
        return folders;
    }

    private void writeManifest(String name, JobIdentity identity, boolean checkpointed) {
        ObjectNode manifest = JsonNodeFactory.instance.objectNode().put("format", FORMAT);
        files.write(
                name,
                manifest.put("checkpointed", checkpointed)
                        .set("steps", identity.toJson())
                        .toPrettyString());
    }

    /** A manifest of format 1 may hold the values of variables. */
    private void sealWhatIsSetAside() throws IOException {
        String name = SET_ASIDE + MANIFEST;
        try {
            files.read(name, Integer.MAX_VALUE, "")
                    .filter(old -> old.path("format").asInt() == 1)
                    .ifPresent(old -> writeManifest(
                            name,
                            JobIdentity.fromJson(old.path("steps")),
                            old.path("checkpointed").asBoolean()));
        } catch (JsonProcessingException | IllegalArgumentException damaged) {
            files.delete(name);
        }
    }
}

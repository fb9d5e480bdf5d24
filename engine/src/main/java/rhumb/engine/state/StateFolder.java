package rhumb.engine.state;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.flink.util.FileUtils;
import rhumb.spi.error.JobException;

/** A job's state folder, for the run that has its {@link Lease}. {@code docs/running.md} describes what is in it. */
public final class StateFolder implements AutoCloseable {
    private final Path root;
    private final Lease lease;
    private final CheckpointStore store;

    private StateFolder(Path root, Lease lease, CheckpointStore store) {
        this.root = root;
        this.lease = lease;
        this.store = store;
    }

    public static StateFolder lock(Path root) {
        return tryLock(root)
                .orElseThrow(() -> new JobException("cannot use the state folder " + root + ": another run holds it."
                        + "\n  Stop that run first, or give this one its own folder with --state."));
    }

    /** Nothing while another run holds the folder. */
    public static Optional<StateFolder> tryLock(Path root) {
        CheckpointStore store = CheckpointStore.at(root);
        try {
            if (!Files.isDirectory(root)) {
                closeToReaders(Files.createDirectories(root));
            }
            Optional<Lease> lease = Lease.tryAcquire(root);
            if (lease.isPresent()) {
                clearScratch(root, lease.get());
            }
            return lease.map(held -> new StateFolder(root, held, store));
        } catch (IOException e) {
            throw store.files().unwritable(e);
        }
    }

    /** Checkpoints hold rows. Whom the umask or an ACL lets write here, such as a cluster's user, keeps that right. */
    private static void closeToReaders(Path folder) throws IOException {
        int mode = (int) Files.getAttribute(folder, "unix:mode");
        int group = (mode & 0020) == 0 ? 0070 : 0;
        int others = (mode & 0002) == 0 ? 0007 : 0;
        Files.setAttribute(folder, "unix:mode", mode & ~(group | others));
    }

    private static void clearScratch(Path root, Lease lease) throws IOException {
        try {
            FileUtils.deleteDirectory(scratchOf(root).toFile());
            Files.createDirectories(scratchOf(root));
        } catch (IOException e) {
            lease.close();
            throw e;
        }
    }

    /** For what lasts only as long as a run. It is here so that the next run can remove that of a killed one. */
    public static Path scratchOf(Path root) {
        return root.resolve("scratch");
    }

    public Path root() {
        return root;
    }

    public CheckpointStore store() {
        return store;
    }

    public Path scratch() {
        return scratchOf(root);
    }

    public Path log() {
        return root.resolve("flink.log");
    }

    @Override
    public void close() {
        if (lease.isHeld()) {
            FileUtils.deleteDirectoryQuietly(scratch().toFile());
            store.files().change(lease::close);
        }
    }
}

package rhumb.engine.state;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.flink.util.FileUtils;
import rhumb.spi.error.FileErrors;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.storage.Storage;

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
            if (Storage.isLocal(root) && !Files.isDirectory(root)) {
                closeToReaders(Files.createDirectories(root));
            }
            Optional<Lease> lease = Storage.isLocal(root) ? LockedFile.tryAcquire(root) : RenewedLease.tryAcquire(root);
            if (lease.isPresent()) {
                clearScratch(lease.get());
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

    private static void clearScratch(Lease lease) throws IOException {
        try {
            Path scratch = lease.workFolder().resolve(Lease.SCRATCH);
            FileUtils.deleteDirectory(scratch.toFile());
            Files.createDirectories(scratch);
        } catch (IOException e) {
            lease.close();
            throw e;
        }
    }

    /** The {@link #scratch} of the run that has the lease, or had it last. It may be another machine's. */
    public static Path scratchOf(Path root) throws IOException {
        Path work = Storage.isLocal(root)
                ? root
                : LeaseNote.in(root.resolve(Lease.FILE)).note().workFolder();
        return work.resolve(Lease.SCRATCH);
    }

    public Path root() {
        return root;
    }

    public CheckpointStore store() {
        return store;
    }

    /** A local folder for what lasts only as long as a run. The next run removes that of a killed one. */
    public Path scratch() {
        return lease.workFolder().resolve(Lease.SCRATCH);
    }

    /** The error for a file in {@link #scratch} that could not be written. */
    public JobException unwritable(IOException cause) {
        return Storage.isLocal(root)
                ? store.files().unwritable(cause)
                : new JobException(
                        "cannot write to the job's working folder " + scratch() + ": " + FileErrors.reason(cause)
                                + ".\n  Make room there, and run the same command again.",
                        cause);
    }

    /** A local file. */
    public Path log() {
        return lease.workFolder().resolve(Lease.LOG);
    }

    /** Throws if another run is known to have taken the folder over. It asks no server. */
    public void requireNotLost() {
        if (lease.isLost()) {
            lease.check();
        }
    }

    /** Whether another run has taken the folder over, as far as the store tells now. */
    public boolean isLost() {
        try {
            lease.check();
            return false;
        } catch (JobException | OutageException e) {
            return lease.isLost();
        }
    }

    @Override
    public void close() {
        if (lease.isOpen()) {
            FileUtils.deleteDirectoryQuietly(scratch().toFile());
            store.files().change(lease::close);
        }
    }
}

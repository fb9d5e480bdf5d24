package rhumb.engine.state;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;
import rhumb.spi.storage.Fence;

/**
 * A lease in an object store: a file that its holder keeps replacing, by compare and swap. Another run takes it once it has
 * seen the file unchanged for a whole term. The holder trusts it for two thirds of a term from each renewal's sending, and
 * after that must renew it before it does anything. So no two machines' clocks are compared.
 */
final class RenewedLease extends Fence implements Lease {
    private static final int DEFAULT_SECONDS = 15;
    private static final int RENEWALS_IN_A_TERM = 5;
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration POLL = Duration.ofMillis(250);

    private final Path root;
    private final Path file;
    private final LeaseNote note = new LeaseNote(
            UUID.randomUUID(),
            Duration.ofSeconds(Math.max(1, Integer.getInteger("rhumb.lease.seconds", DEFAULT_SECONDS))));
    private final ReentrantLock renewing = new ReentrantLock();
    private @Nullable String version;
    private volatile long trustedUntil = System.nanoTime();
    private volatile boolean open;
    private volatile boolean lost;

    private RenewedLease(Path root) {
        this.root = root;
        file = root.resolve(FILE);
    }

    /** Nothing while another run renews it. It waits out the term of one that does not. */
    static Optional<Lease> tryAcquire(Path root) throws IOException {
        RenewedLease lease = new RenewedLease(root);
        if (!lease.raise(root)) {
            return Optional.empty();
        }
        try {
            Optional<LeaseNote.Stored> last = lease.awaitExpiry();
            if (last.isEmpty() || !lease.write(last.get().version())) {
                lease.lower(root);
                return Optional.empty();
            }
            lease.open = true;
            Thread renewer = new Thread(lease::keepRenewing, "rhumb-lease");
            renewer.setDaemon(true);
            renewer.start();
            lease.requireConditionalWrites();
            lease.makeWorkFolder(last.get().note().workFolder());
            return Optional.of(lease);
        } catch (IOException | RuntimeException e) {
            lease.close();
            throw e;
        }
    }

    private Optional<LeaseNote.Stored> awaitExpiry() throws IOException {
        LeaseNote.Stored first = LeaseNote.in(file);
        long seen = System.nanoTime();
        Duration term = first.note().term();
        boolean told = false;
        while (System.nanoTime() - seen < term.toNanos()) {
            LockSupport.parkNanos(POLL.toNanos());
            LeaseNote.Stored now = LeaseNote.in(file);
            if (!Objects.equals(now.version(), first.version())) {
                return Optional.of(now).filter(changed -> changed.note().term().isZero());
            } else if (!told && System.nanoTime() - seen > term.toNanos() / 3) {
                told = true;
                UserLog.info("The last run no longer renews its lease on " + root + ". Taking over when its "
                        + term.toSeconds() + " s are up.");
            }
        }
        return Optional.of(first);
    }

    private void requireConditionalWrites() throws IOException {
        if (note.replace(file, null).isPresent()
                || note.replace(file, "\"" + "0".repeat(32) + "\"").isPresent()) {
            throw new JobException("cannot keep a job's state in " + root
                    + ": the store ignores If-Match or If-None-Match on a write, so two runs could hold it at once."
                    + "\n  Use a store that has conditional writes, or give --state a folder on a disk.");
        }
    }

    /** The log goes on from the last run's, which is still here if that ran on this machine. */
    private void makeWorkFolder(Path former) throws IOException {
        Files.createDirectory(
                workFolder(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        boolean isOurs = Files.isDirectory(former, LinkOption.NOFOLLOW_LINKS)
                && Files.getOwner(former).equals(Files.getOwner(workFolder()));
        Path log = (isOurs ? former : root).resolve(LOG);
        if (Files.exists(log)) {
            Files.copy(log, workFolder().resolve(LOG));
        }
        if (isOurs) {
            FileUtils.deleteDirectoryQuietly(former.toFile());
        }
    }

    private void keepRenewing() {
        long interval = note.term().toNanos() / RENEWALS_IN_A_TERM;
        while (open && !lost) {
            LockSupport.parkNanos(interval);
            renewing.lock();
            try {
                renew();
            } catch (IOException | RuntimeException e) {
                // Whoever next needs the lease tries too, and tells the user.
                LoggerFactory.getLogger(RenewedLease.class).warn("cannot renew {}: {}", file, e.getMessage());
            } finally {
                renewing.unlock();
            }
        }
    }

    private void renew() throws IOException {
        if (open && !lost && !write(version)) {
            // An earlier renewal may have arrived without its answer.
            LeaseNote.Stored now = LeaseNote.in(file);
            version = now.version();
            lost = !now.note().equals(note);
        }
    }

    private boolean write(@Nullable String expected) throws IOException {
        long sent = System.nanoTime();
        Optional<String> written = note.replace(file, expected);
        if (written.isPresent()) {
            version = written.get();
            trustedUntil = sent + note.term().toNanos() * 2 / 3;
        }
        return written.isPresent();
    }

    @Override
    public void check() {
        if (isTrusted()) {
            return;
        }
        for (long began = System.nanoTime(); !isTrusted(); ) {
            if (lost || !open) {
                throw new JobException("this run stops, since another has taken over " + root
                        + " while it was paused or cut off from the store.\n  The other run carries the job on.");
            } else if (System.nanoTime() - began > PATIENCE.toNanos()) {
                throw new OutageException("cannot renew " + file + " in time: the store is too slow.");
            }
            renewNow();
        }
    }

    private boolean isTrusted() {
        return !lost && System.nanoTime() - trustedUntil < 0;
    }

    private void renewNow() {
        try {
            if (renewing.tryLock(POLL.toNanos(), NANOSECONDS)) {
                try {
                    if (!isTrusted()) {
                        renew();
                    }
                } finally {
                    renewing.unlock();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("cannot renew " + file + ": the task was stopped.", e);
        } catch (IOException e) {
            throw new OutageException("cannot renew " + file + ": " + e.getMessage() + ".", e);
        }
    }

    @Override
    public Path workFolder() {
        return note.workFolder();
    }

    @Override
    public Path scratch() {
        return workFolder().resolve(SCRATCH);
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public boolean isLost() {
        return lost;
    }

    /** A lease that cannot be given up runs out. */
    @Override
    public void close() {
        renewing.lock();
        try {
            if (open && !lost) {
                if (Files.exists(workFolder().resolve(LOG))) {
                    Files.write(
                            root.resolve(LOG), Files.readAllBytes(workFolder().resolve(LOG)));
                }
                new LeaseNote(note.holder(), Duration.ZERO).replace(file, version);
            }
        } catch (IOException | JobException | OutageException e) {
            LoggerFactory.getLogger(RenewedLease.class).warn("cannot give up {}", file, e);
        } finally {
            open = false;
            trustedUntil = System.nanoTime();
            lower(root);
            renewing.unlock();
        }
    }
}

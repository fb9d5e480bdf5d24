package rhumb.e2e.s3;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import rhumb.e2e.Forked;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.engine.state.CheckpointStore;
import rhumb.engine.state.StoredCheckpoint;
import rhumb.servers.Jvm;
import rhumb.spi.storage.Storage;
import rhumb.testing.S3Server;
import rhumb.testing.TestServers;

/** One job with its state on S3. Each of its runs has a working folder and a temporary folder of its own. */
final class Machines {
    private final S3Server store = TestServers.s3();
    private final Path parent;
    private final String job;

    final String state = store.newFolder();

    Machines(Path parent, String job) {
        this.parent = parent;
        this.job = job;
    }

    Rhumb next() {
        Rhumb machine = Rhumb.job(parent, job).withState(state);
        store.environment().forEach(machine::withEnvironment);
        return machine;
    }

    /** With a short lease. */
    static Forked fork(Rhumb machine, int leaseSeconds, String... flags) {
        return machine.fork(Jvm.frugal(512).with("-Drhumb.lease.seconds=" + leaseSeconds), flags);
    }

    Forked fork() {
        return fork(next(), 2);
    }

    /** One that began after this call. */
    void awaitCheckpoint(Running running) {
        AtomicLong first = new AtomicLong();
        running.await("a checkpoint is complete", () -> first.addAndGet(lastCheckpoint()) > 0);
        running.await("two more checkpoints are complete", () -> lastCheckpoint() >= first.get() + 2);
    }

    private long lastCheckpoint() throws IOException {
        return CheckpointStore.at(Storage.path(state)).completed().stream()
                .filter(checkpoint -> !checkpoint.isSavepoint())
                .map(StoredCheckpoint::name)
                .mapToLong(name -> Long.parseLong(name.replaceFirst(".*-", "")))
                .max()
                .orElse(0);
    }
}

package rhumb.cli.console;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import rhumb.engine.service.FailureException;
import rhumb.spi.error.UserLog;

/** Keeps the list of a folder's jobs up to date, and each job's status. */
final class Watch implements AutoCloseable {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
    private static final Duration BETWEEN_SCANS = Duration.ofSeconds(3);

    /** A large folder is scanned less often, so that it takes no more than this share of the time. */
    private static final int SCAN_SHARE = 10;

    private final JobFolder folder;

    /** A thread for each job, since one that hangs takes seconds to say nothing. */
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private volatile Map<String, WatchedJob> jobs = Map.of();

    Watch(JobFolder folder) {
        this.folder = folder;
        scan();
        threads.execute(() -> {
            for (Duration took = Duration.ZERO; pause(BETWEEN_SCANS.plus(took.multipliedBy(SCAN_SHARE))); ) {
                long began = System.nanoTime();
                try {
                    scan();
                } catch (RuntimeException e) {
                    if (!threads.isShutdown()) {
                        UserLog.warn(FailureException.messageOf(e));
                    }
                }
                took = Duration.ofNanos(System.nanoTime() - began);
            }
        });
    }

    List<WatchedJob> jobs() {
        return List.copyOf(jobs.values());
    }

    Optional<WatchedJob> job(String id) {
        return Optional.ofNullable(jobs.get(id));
    }

    /** What it was asked to do is stopped at its next step. */
    @Override
    public void close() {
        threads.shutdownNow();
        jobs().forEach(job -> job.tasks().stopAll());
    }

    private void scan() {
        Map<String, WatchedJob> before = jobs;
        Map<String, WatchedJob> now = new LinkedHashMap<>();
        for (JobFolder.Found found : folder.scan()) {
            String id = WatchedJob.idOf(found, folder);
            WatchedJob job = Optional.ofNullable(before.get(id)).orElseGet(() -> new WatchedJob(found, folder));
            job.update(found);
            now.put(id, job);
        }
        jobs = now;
        now.forEach((id, job) -> {
            if (!before.containsKey(id)) {
                threads.execute(() -> {
                    do {
                        job.look();
                    } while (pause(BETWEEN_LOOKS) && job.equals(jobs.get(id)));
                });
            }
        });
    }

    /** False once the console is closed. */
    private boolean pause(Duration time) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
        return !threads.isShutdown();
    }
}

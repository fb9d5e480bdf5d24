package rhumb.engine.verify;

import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import rhumb.spi.verify.StoredRow;
import rhumb.spi.verify.TargetRows;

/** Reads both sides whole, and keeps the keys whose hashes differ. */
final class FullScan {
    private static final int ROWS_PER_REPORT = 10_000;
    private static final int ROWS_PER_STEP = 10_000;

    /** A slow scan shares the job's heap. */
    private static final int SLOW_MATCH_BYTES = 1 << 20;

    private final TargetComparer comparer;
    private final Findings findings;
    private final Consumer<String> progress;
    private volatile boolean failed;
    private long sourceRows;
    private final AtomicLong targetRows = new AtomicLong();

    FullScan(TargetComparer comparer, Findings findings, Consumer<String> progress) {
        this.comparer = comparer;
        this.findings = findings;
        this.progress = progress;
    }

    /** Both sides at once. */
    void run(Consumer<Fingerprint> suspects) throws InterruptedException {
        try (HashPartitions source = new HashPartitions();
                HashPartitions target = new HashPartitions()) {
            FutureTask<Boolean> targetScan = new FutureTask<>(() -> readTarget(target, bytes -> {}), true);
            Thread thread = new Thread(targetScan, "rhumb-verify");
            thread.setDaemon(true);
            thread.start();
            try {
                readSource(source);
                await(targetScan);
            } finally {
                failed = true;
                targetScan.cancel(true);
            }
            findings.checked(sourceRows);
            HashPartitions.match(source, target, suspects);
        }
    }

    /** One side after the other, on this thread. */
    void runAt(Pace pace, Consumer<Fingerprint> suspects) {
        try (HashPartitions source = new HashPartitions();
                HashPartitions target = new HashPartitions()) {
            boolean mayPause = comparer.target().scanMayPause();
            readTarget(target, bytes -> {
                pace.count(bytes);
                if (mayPause) {
                    pace.rest();
                }
            });
            pace.rest();
            comparer.readSources(ROWS_PER_STEP, pace::rest, row -> {
                pace.count(row.bytes());
                add(row, source);
            });
            comparer.closeSources();
            findings.checked(sourceRows);
            HashPartitions.match(source, target, SLOW_MATCH_BYTES, pace::rest, suspects);
        }
    }

    private void add(ExpectedRow row, HashPartitions fingerprints) {
        sourceRows++;
        if (row.key() == null) {
            findings.keyless(row);
        } else {
            fingerprints.add(new Fingerprint(row.key(), row.hash(), Fingerprint.ABSENT, row.bytes(), false));
        }
    }

    private void readSource(HashPartitions fingerprints) {
        try {
            comparer.readSources(row -> {
                stopIfFailed();
                add(row, fingerprints);
                if (sourceRows % ROWS_PER_REPORT == 0) {
                    report();
                }
            });
        } catch (CancellationException targetFailed) {
            // Its own fault is thrown when it is awaited.
        }
    }

    private void readTarget(HashPartitions fingerprints, IntConsumer sizes) {
        try {
            comparer.target().scan(new TargetRows.Receiver() {
                @Override
                public void row(StoredRow row) {
                    stopIfFailed();
                    fingerprints.add(new Fingerprint(
                            row.key(),
                            Fingerprint.ABSENT,
                            Fingerprint.hash(row.content()),
                            row.content().length,
                            false));
                    targetRows.incrementAndGet();
                    sizes.accept(row.content().length);
                }

                @Override
                public void removed(String key) {
                    fingerprints.add(new Fingerprint(key, Fingerprint.ABSENT, Fingerprint.ABSENT, 0, false));
                }
            });
        } catch (RuntimeException | Error e) {
            failed = true;
            throw e;
        }
    }

    private void await(FutureTask<Boolean> targetScan) throws InterruptedException {
        while (true) {
            try {
                targetScan.get(250, TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException stillReading) {
                report();
            } catch (ExecutionException e) {
                if (e.getCause() instanceof RuntimeException fault) {
                    throw fault;
                }
                throw new IllegalStateException(e.getCause());
            }
        }
    }

    private void stopIfFailed() {
        if (failed) {
            throw new CancellationException();
        }
    }

    private void report() {
        progress.accept(String.format(
                Locale.ROOT,
                "%s: read %,d rows of the source and %,d of the target",
                comparer.name(),
                sourceRows,
                targetRows.get()));
    }
}

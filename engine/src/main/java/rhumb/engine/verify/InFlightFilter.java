package rhumb.engine.verify;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Tells real differences from rows in flight. A difference is real if neither side of its key changes while the job
 * delivers everything that the source had logged by the first look.
 */
final class InFlightFilter implements AutoCloseable {
    private static final int MOST_KEYS = 20_000;
    private static final int MOST_BYTES = 8 << 20;

    /** A row that the job writes anew in each of these is a hot one. */
    private static final int ROUNDS = 3;

    /** A row that flips between two values looks unchanged now and then, so small sets get many looks. */
    private static final int LEAST_LOOKS = 12;

    private static final Duration ENOUGH_LOOKING = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private enum Pass {
        /** Notes what both sides hold. */
        FIRST,
        WATCHING,
        /** The job has delivered all that came before the round. */
        DECIDING,
        /** No job runs. */
        FINAL
    }

    private final TargetComparer comparer;
    private final JobProgress job;
    private final Findings findings;
    private final Consumer<String> progress;
    private SpillingList suspects = new SpillingList();
    private CatchUp.Activity activity = CatchUp.Activity.NONE;

    InFlightFilter(TargetComparer comparer, JobProgress job, Findings findings, Consumer<String> progress) {
        this.comparer = comparer;
        this.job = job;
        this.findings = findings;
        this.progress = progress;
    }

    void suspect(Fingerprint suspect) {
        if (suspect.target() == Fingerprint.ABSENT) {
            findings.unmatched();
        }
        if (!findings.terms().excuses(suspect)) {
            suspects.add(suspect);
        }
    }

    boolean hasSuspects() {
        return suspects.count() > 0;
    }

    /** Scans both sides, and hands the real differences to the findings. */
    void run() throws InterruptedException {
        new FullScan(comparer, findings, progress).run(this::suspect);
        if (hasSuspects()) {
            settle();
        }
    }

    /** Hands the real differences among the suspects to the findings. */
    void settle() throws InterruptedException {
        pass(job.mayRun() ? Pass.FIRST : Pass.FINAL);
        for (int round = 0; round < ROUNDS && suspects.count() > 0; round++) {
            if (!watch(job.catchUpWith(comparer))) {
                findings.undecided(suspects.count());
                return;
            }
        }
        findings.inFlight(suspects.count());
    }

    @Override
    public void close() {
        suspects.close();
    }

    /** One round. Says whether it came to an end. */
    private boolean watch(CatchUp catchUp) throws InterruptedException {
        int looks = 0;
        long lookingNanos = 0;
        long nextLook = job.ticker().nanos();
        while (suspects.count() > 0) {
            job.ticker().sleep(PAUSE);
            CatchUp.State state = catchUp.state();
            boolean lookedEnough = looks >= LEAST_LOOKS || lookingNanos > ENOUGH_LOOKING.toNanos();
            if (state == CatchUp.State.STALLED) {
                pass(Pass.WATCHING);
                return false;
            } else if (state == CatchUp.State.JOB_ENDED || (state == CatchUp.State.DONE && lookedEnough)) {
                pass(state == CatchUp.State.DONE ? Pass.DECIDING : Pass.FINAL);
                return true;
            } else if (state == CatchUp.State.DONE || job.ticker().nanos() - nextLook >= 0) {
                long start = job.ticker().nanos();
                pass(Pass.WATCHING);
                catchUp.looked(start, activity);
                long took = job.ticker().nanos() - start;
                looks++;
                lookingNanos += took;
                // Looking takes a third of the time at most, and ever less of a long wait.
                nextLook = job.ticker().nanos() + 2 * took + PAUSE.toNanos() * Math.min(looks / LEAST_LOOKS, 20);
            }
        }
        return true;
    }

    private void pass(Pass pass) {
        activity = CatchUp.Activity.NONE;
        try (SpillingList before = suspects) {
            suspects = new SpillingList();
            Batch batch = new Batch(pass, before.count());
            before.forEach(batch::add);
            batch.compare();
        }
    }

    private static boolean hasVanished(KeyComparison comparison, Fingerprint before) {
        return comparison.expected().isEmpty() && before.source() != Fingerprint.ABSENT;
    }

    /** Gathers suspects until there are enough for one look. */
    private final class Batch {
        private final Pass pass;
        private final long total;
        private final Map<String, Fingerprint> waiting = new LinkedHashMap<>();
        private long bytes;
        private long done;

        Batch(Pass pass, long total) {
            this.pass = pass;
            this.total = total;
        }

        void add(Fingerprint suspect) {
            waiting.put(suspect.key(), suspect);
            bytes += suspect.bytes();
            if (waiting.size() == MOST_KEYS || bytes >= MOST_BYTES) {
                compare();
            }
        }

        void compare() {
            if (waiting.isEmpty()) {
                return;
            }
            if (done > 0) {
                job.ticker().rest();
            }
            progress.accept(String.format(
                    Locale.ROOT,
                    "%s: checking %,d rows again%s",
                    comparer.name(),
                    total - done,
                    pass == Pass.WATCHING ? ", while the job catches up" : ""));
            List<KeyComparison> confirmed = new ArrayList<>();
            boolean decides = pass == Pass.DECIDING || pass == Pass.FINAL;
            for (KeyComparison comparison :
                    decides ? comparer.compareAfresh(waiting.keySet()) : comparer.compare(waiting.keySet())) {
                Fingerprint before = requireNonNull(waiting.get(comparison.key()));
                if (isConfirmed(comparison, before)) {
                    // Nothing is deleted on the word of one reading against another's.
                    confirmed.add(
                            hasVanished(comparison, before)
                                    ? comparison.obstructed("The source had this row a moment ago. Verify again.")
                                    : comparison);
                }
            }
            findings.confirmed(confirmed);
            done += waiting.size();
            waiting.clear();
            bytes = 0;
        }

        private boolean isConfirmed(KeyComparison comparison, Fingerprint before) {
            Fingerprint now = comparison.fingerprint(false);
            // A scan does not know versions, so its hash of the target says nothing of writes.
            boolean rewritten = pass != Pass.FIRST && now.target() != before.target();
            if (rewritten && activity != CatchUp.Activity.ROWS_SETTLED) {
                activity = comparison.agrees() ? CatchUp.Activity.ROWS_SETTLED : CatchUp.Activity.ROWS_REWRITTEN;
            }
            if (comparison.agrees() || findings.terms().excuses(comparison, comparer.target())) {
                // At the first look the bytes may only have been spelled differently.
                boolean moved = pass == Pass.WATCHING || pass == Pass.DECIDING;
                findings.inFlight(moved ? 1 : 0);
                return false;
            } else if (pass == Pass.FINAL) {
                return true;
            } else if (pass == Pass.FIRST ? hasVanished(comparison, before) : now.source() != before.source()) {
                // The job will replace the whole row.
                findings.inFlight(1);
                return false;
            } else if (pass == Pass.DECIDING && !rewritten && !before.rewritten()) {
                return true;
            }
            suspects.add(comparison.fingerprint(pass == Pass.WATCHING && (rewritten || before.rewritten())));
            return false;
        }
    }
}

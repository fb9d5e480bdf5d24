package rhumb.engine.audit;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.File;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import rhumb.engine.verify.Pace;
import rhumb.spi.error.JobException;

/**
 * Keeps one lane's thread within the budget. All time between two rests counts as work, whoever spends it: a server, the
 * network or this process. It throws a {@link CancellationException} once the audit has stopped.
 */
final class BudgetedPace implements Pace {
    private static final int ROWS_PER_LOOK_AT_THE_DISK = 100_000;
    private static final long LEAST_FREE_BYTES = 256 << 20;

    private final Budget budget;
    private final Lane lane;
    private final Duration leastSleep;
    private final CountDownLatch stop;
    private final AtomicLong rows = new AtomicLong();
    private long bytes;
    private long workingSince = System.nanoTime();

    BudgetedPace(Budget budget, Lane lane, Duration leastSleep, CountDownLatch stop) {
        this.budget = budget;
        this.lane = lane;
        this.leastSleep = leastSleep;
        this.stop = stop;
    }

    void beginCheck() {
        rows.set(0);
        bytes = 0;
    }

    /** For any thread. */
    long rowsRead() {
        return rows.get();
    }

    /** The lane that the check's target belongs in, by what has been read of it. */
    Lane fittingLane() {
        return Lane.of(rows.get(), bytes);
    }

    @Override
    public void count(int size) {
        bytes += size;
        if (rows.incrementAndGet() % ROWS_PER_LOOK_AT_THE_DISK == 0) {
            requireRoom();
        }
        if (stop.getCount() == 0 || fittingLane().compareTo(lane) > 0) {
            throw new CancellationException();
        }
    }

    @Override
    public void rest() {
        if (System.nanoTime() - workingSince >= lane.leastWork().toNanos()) {
            pause(Duration.ZERO);
        }
    }

    @Override
    public void sleep(Duration time) {
        pause(time.compareTo(leastSleep) > 0 ? time : leastSleep);
    }

    /** The time since the last rest went into waiting for a server that is away. */
    void forgive() {
        workingSince = System.nanoTime();
    }

    /** The time since the last rest went into finding out that a target belongs in the other lane, which pays for that. */
    void chargeFittingLane() {
        budget.charge(fittingLane(), workingSince, System.nanoTime());
        forgive();
    }

    /** For that long, or for as long as the budget asks. */
    void pause(Duration least) {
        long owed = budget.charge(lane, workingSince, System.nanoTime());
        try {
            if (stop.await(Math.max(owed, least.toNanos()), NANOSECONDS)) {
                throw new CancellationException();
            }
        } catch (InterruptedException e) {
            throw new CancellationException();
        }
        workingSince = System.nanoTime();
    }

    /** The job may need the same disk. */
    private static void requireRoom() {
        File folder = new File(System.getProperty("java.io.tmpdir"));
        if (folder.getUsableSpace() < LEAST_FREE_BYTES) {
            throw new JobException("its temporary files would leave less than " + (LEAST_FREE_BYTES >> 20) + " MiB in "
                    + folder + ".\n  Make room there, or name another folder with -Djava.io.tmpdir.");
        }
    }
}

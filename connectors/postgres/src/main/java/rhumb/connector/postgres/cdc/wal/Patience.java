package rhumb.connector.postgres.cdc.wal;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import rhumb.spi.error.UserLog;

/** The pauses between the looks at something that has no other way to say that it has happened. */
public final class Patience {
    private static final Duration WORTH_TELLING = Duration.ofSeconds(10);
    private static final long LONGEST_PAUSE_NANOS = 100_000_000;

    private final long began = System.nanoTime();
    private long pauseNanos = 50_000;
    private boolean told;

    public boolean hasLasted(Duration time) {
        return System.nanoTime() - began > time.toNanos();
    }

    /** The warning is given once. */
    void warnIfLong(Supplier<String> warning) {
        if (!told && hasLasted(WORTH_TELLING)) {
            told = true;
            UserLog.warn(warning.get());
        }
    }

    /** The warning is given once, if the wait gets long. */
    public void pause(Supplier<String> warning) throws InterruptedException {
        warnIfLong(warning);
        LockSupport.parkNanos(pauseNanos);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
    }
}

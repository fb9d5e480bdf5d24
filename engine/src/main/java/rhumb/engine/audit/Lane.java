package rhumb.engine.audit;

import java.time.Duration;

/** Targets are checked one after another in each of two lanes, so that no small one waits hours for a large one. */
enum Lane {
    /** Its scans are short, so it rests after them. */
    SMALL(Duration.ofSeconds(10)),
    /** Waking up more often would cost more than the work. */
    LARGE(Duration.ofMillis(10));

    private static final int MOST_SMALL_ROWS = 100_000;
    private static final int MOST_SMALL_BYTES = 100_000_000;

    private final Duration leastWork;

    Lane(Duration leastWork) {
        this.leastWork = leastWork;
    }

    /** How long it reads on before it rests. */
    Duration leastWork() {
        return leastWork;
    }

    /** By what a check has read, of both sides together. */
    static Lane of(long rows, long bytes) {
        return rows > MOST_SMALL_ROWS || bytes > MOST_SMALL_BYTES ? LARGE : SMALL;
    }
}

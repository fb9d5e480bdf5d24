package rhumb.connector.elasticsearch.client;

import java.util.function.Supplier;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;

/** Counts the outages that one piece of work meets in a row, and pauses longer after each. */
public final class Retries {
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 5000;

    private final int most;
    private int done;

    Retries(int most) {
        this.most = most;
    }

    /** Does the work, and again after each {@link OutageException}. */
    public <T> T call(Supplier<T> work) {
        while (true) {
            try {
                return work.get();
            } catch (OutageException e) {
                pause(e);
            }
        }
    }

    /** Warns and waits, or throws the outage when no retry is left. */
    public void pause(OutageException outage) {
        if (done >= most) {
            throw outage;
        }
        if (done == 0) {
            UserLog.warn(outage.getMessage() + "\n  Trying again.");
        }
        Waits.await(() -> Thread.sleep(Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(done, 16))));
        done++;
    }

    /** Some of the work got done, so the server is busy and not down. */
    public void progressed() {
        done = 0;
    }
}

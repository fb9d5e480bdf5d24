package rhumb.engine.verify;

import java.time.Duration;

/** The passing of time, which a simulation replaces with its own. */
public interface Ticker {
    Ticker SYSTEM = new Ticker() {};

    default long nanos() {
        return System.nanoTime();
    }

    default void sleep(Duration time) throws InterruptedException {
        Thread.sleep(time.toMillis());
    }

    /** The caller holds no lock and no transaction, so it may be kept waiting here. */
    default void rest() {}
}

package rhumb.spi.sink;

import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.util.function.ThrowingRunnable;
import rhumb.core.Internal;

/** The wait for more rows to join a batch. It runs, and ends in its action, on the task's thread. */
@Internal
public final class Linger {
    private final ProcessingTimeService timers;
    private final long millis;
    private final ThrowingRunnable<Exception> action;
    private boolean running;

    public Linger(ProcessingTimeService timers, long millis, ThrowingRunnable<Exception> action) {
        this.timers = timers;
        this.millis = millis;
        this.action = action;
    }

    /** Does nothing while it is running. The action may start it again. */
    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task for what a timer throws.
    public void start() {
        if (!running) {
            running = true;
            timers.registerTimer(timers.getCurrentProcessingTime() + millis, time -> {
                running = false;
                action.run();
            });
        }
    }

    public boolean isRunning() {
        return running;
    }
}

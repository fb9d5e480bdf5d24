package rhumb.cdc.fetch;

import java.io.Serializable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** A thread that works in steps, so that a simulation can take its place and choose when each one runs. */
public interface Worker {
    /** Starts a worker under a name. */
    interface Factory extends Serializable {
        Worker start(String name);
    }

    /** After all that was given before it, runs the step until it returns false. */
    void repeat(BooleanSupplier step);

    /** Interrupts the present step, and drops those that wait. */
    void stop();

    static Worker thread(String name) {
        ExecutorService thread = Executors.newSingleThreadExecutor(work -> {
            Thread daemon = new Thread(work, name);
            daemon.setDaemon(true);
            return daemon;
        });
        return new Worker() {
            @Override
            public void repeat(BooleanSupplier step) {
                thread.execute(() -> {
                    while (step.getAsBoolean()) {
                        // The step is all the work.
                    }
                });
            }

            @Override
            public void stop() {
                thread.shutdownNow();
            }
        };
    }
}

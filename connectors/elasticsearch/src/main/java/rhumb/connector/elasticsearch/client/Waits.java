package rhumb.connector.elasticsearch.client;

import rhumb.spi.error.JobException;

/** Only a job or a command that is being stopped interrupts a wait, so no caller can do more than end. */
public final class Waits {
    public interface Wait {
        void run() throws InterruptedException;
    }

    private Waits() {}

    public static void await(Wait wait) {
        try {
            wait.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new JobException("stopped while waiting for the search server.", e);
        }
    }
}

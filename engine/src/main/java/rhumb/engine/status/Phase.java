package rhumb.engine.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a job is doing, or how it ended. */
public enum Phase {
    STARTING,
    SNAPSHOT,
    STREAMING,
    /** Reading input that has neither a snapshot nor a log. */
    RUNNING,
    /** Its process is there, and has stopped reporting. */
    UNRESPONSIVE,
    /** Waiting out an outage. */
    RESTARTING,
    FINISHED,
    CAUGHT_UP,
    STOPPED,
    FAILED,
    /** Its process ended without a word. */
    KILLED,
    /** The process that followed it on a cluster has ended; the job may go on there. */
    DETACHED;

    /** Whether a process is running the job or following it. */
    public boolean isLive() {
        return compareTo(RESTARTING) <= 0;
    }

    public boolean isHealthy() {
        return compareTo(RUNNING) <= 0;
    }

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}

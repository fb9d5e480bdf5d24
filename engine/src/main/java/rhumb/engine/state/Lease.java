package rhumb.engine.state;

import java.io.Closeable;
import java.nio.file.Path;

/** The right to change a job's state, which one run has at a time. */
sealed interface Lease extends Closeable permits LockedFile, RenewedLease {
    String FILE = "lock";
    String SCRATCH = "scratch";
    String LOG = "flink.log";

    /** The folder on this machine that has the run's scratch folder and its log. */
    Path workFolder();

    /** Until it is closed. */
    boolean isOpen();

    /** Whether another run is known to have taken it. */
    boolean isLost();

    /** Throws unless it is sure to be this run's still. */
    void check();
}

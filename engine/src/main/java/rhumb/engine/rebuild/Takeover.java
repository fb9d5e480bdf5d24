package rhumb.engine.rebuild;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import rhumb.engine.endpoint.ControlRequest;
import rhumb.engine.state.StateFolder;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** Takes a job's state folder from the run that may hold it. */
final class Takeover {
    private static final Duration POLL = Duration.ofMillis(100);

    private Takeover() {}

    /** Nothing where the user has called it off. It asks again and again, since a supervisor may restart the job. */
    static Optional<StateFolder> of(Path folder, Duration patience, BooleanSupplier calledOff) {
        long start = System.nanoTime();
        for (boolean first = true; !calledOff.getAsBoolean(); first = false) {
            Optional<StateFolder> state = StateFolder.tryLock(folder);
            if (state.isPresent()) {
                return state;
            } else if (System.nanoTime() - start > patience.toNanos()) {
                throw new JobException("cannot take the job over: another run still holds " + folder + " after "
                        + patience.toSeconds() + " s. The old index still serves."
                        + "\n  Stop that run, and run the same command again.");
            }
            boolean answered = ControlRequest.STOP.sendTo(folder).isPresent();
            if (first) {
                UserLog.info((answered
                                ? "Asking the running job to stop, to take it over."
                                : "Waiting for the running job to stop. If it runs on another machine or as another user, stop it now.")
                        + " Should this rebuild end before its swap, start the job again.");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return Optional.empty();
    }
}

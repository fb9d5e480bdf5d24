package rhumb.engine.run;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import rhumb.engine.status.RunStatus;

/**
 * The caller's side of a run. Its parts are called from the thread that runs the job, many times a second.
 *
 * @param untilCaughtUp whether to stop once every source has caught up
 * @param stop whether to take a last checkpoint and stop now
 * @param status is called about twice a second, and at the end
 */
public record RunControl(
        BooleanSupplier untilCaughtUp, BooleanSupplier stop, Consumer<Progress> progress, Consumer<RunStatus> status) {
    public boolean stopRequested() {
        return stop.getAsBoolean();
    }
}

package rhumb.engine.plan;

import java.util.function.Supplier;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Location;
import rhumb.spi.error.OutageException;
import rhumb.spi.option.Options;

/**
 * What every step of a plan has.
 *
 * @param writtenAs the name or alias of the connector that the job file uses
 * @param label tells the step from others of its role and connector: its {@code plugin_output}, or else its number
 */
public record Step(String role, String connector, String writtenAs, String label, Options options, int parallelism) {
    /** {@code MySQL-CDC[1]}. */
    public String name() {
        return connector + "[" + label + "]";
    }

    /** Unique in the job, and the same on every run: saved state is filed under it. */
    public String id() {
        return role + " " + name();
    }

    public Location location() {
        return options.location();
    }

    Step inOneSubtask() {
        return new Step(role, connector, writtenAs, label, options, 1);
    }

    /** Calls the step's connector, and places what it refuses at the step's line. */
    public <T> T call(Supplier<T> connectorCode) {
        try {
            return connectorCode.get();
        } catch (JobException e) {
            throw e.at(location());
        } catch (OutageException e) {
            throw new JobException(e.getMessage(), e).at(location());
        }
    }

    /** As {@link #call}, for code with no result. */
    public void run(Runnable connectorCode) {
        call(() -> {
            connectorCode.run();
            return this;
        });
    }
}

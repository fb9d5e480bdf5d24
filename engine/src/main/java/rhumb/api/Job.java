package rhumb.api;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import rhumb.core.table.CatalogTable;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.plan.JobHome;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.Planner;
import rhumb.engine.run.Progress;
import rhumb.engine.run.Run;
import rhumb.engine.run.RunControl;
import rhumb.engine.state.Start;
import rhumb.engine.state.StateFolder;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/**
 * A job file, to be planned or run in this process. It is immutable. What is refused or fails throws a {@link
 * JobException} whose message is meant for the user; warnings go to the SLF4J logger {@link UserLog#LOGGER_NAME}.
 */
public final class Job {
    private final Path file;
    private final Map<String, String> variables;
    private final Optional<Path> state;

    private Job(Path file, Map<String, String> variables, Optional<Path> state) {
        this.file = file;
        this.variables = Map.copyOf(variables);
        this.state = state;
    }

    public static Job of(Path file) {
        return new Job(file, Map.of(), Optional.empty());
    }

    /** Fills <code>${name}</code>, ahead of the environment. */
    public Job withVariable(String name, String value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(name, value);
        return new Job(file, more, state);
    }

    /** Keeps the checkpoints there, and not in {@code .rhumb/<job name>}. */
    public Job withState(Path folder) {
        return new Job(file, variables, Optional.of(folder));
    }

    /** Makes a run's checks, and gives the tables that reach the sinks. It reads no row and writes nothing. */
    public List<CatalogTable> plan() {
        try (Plan plan = read()) {
            Start.of(new FlinkJob(plan).plan(), Start.From.STATE).checkTargets(plan);
            return plan.sinks().stream()
                    .flatMap(sink -> sink.tables().stream())
                    .distinct()
                    .toList();
        }
    }

    /**
     * Runs or resumes the job until its input ends, or until it has passed what its sources held at the start.
     *
     * @return how many rows the sources emitted
     */
    public long runUntilCaughtUp() {
        return run(new Control(true, () -> false));
    }

    /**
     * Runs or resumes the job until its input ends, or until it is told to take a last checkpoint and stop.
     *
     * @param stop asked many times a second, in the calling thread
     * @return how many rows the sources emitted
     */
    public long runUntil(BooleanSupplier stop) {
        return run(new Control(false, stop));
    }

    private long run(Control control) {
        try (Plan plan = read()) {
            FlinkJob job = new FlinkJob(plan);
            try (StateFolder folder = StateFolder.lock(plan.home().folder())) {
                return Run.prepare(job, folder, Start.From.STATE, Optional.empty())
                        .execute(control)
                        .rows()
                        .orElseThrow();
            }
        }
    }

    private Plan read() {
        return Planner.plan(JobFile.read(file, new Variables(variables, System.getenv())), state.map(JobHome::at));
    }

    private record Control(boolean untilCaughtUp, BooleanSupplier stop) implements RunControl {
        @Override
        public boolean stopRequested() {
            return stop.getAsBoolean();
        }

        @Override
        public void progress(Progress progress) {}
    }
}

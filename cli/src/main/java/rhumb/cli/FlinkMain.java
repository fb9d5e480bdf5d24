package rhumb.cli;

import picocli.CommandLine;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.plan.Plan;
import rhumb.engine.run.FlinkRun;
import rhumb.engine.state.StateFolder;
import rhumb.spi.error.JobException;

/** What {@code flink run} starts: the arguments of {@code rhumb run}, for a job that Flink's own client submits. */
public final class FlinkMain {
    private FlinkMain() {}

    public static void main(String[] words) throws Exception {
        JobArguments arguments = new JobArguments();
        RunFlags flags = new RunFlags();
        new CommandLine(arguments)
                .addMixin("flags", flags)
                .setExpandAtFiles(false)
                .parseArgs(words);
        if (flags.untilCaughtUp() || flags.cluster().isPresent()) {
            throw new JobException(
                    "flink run takes neither --until-caught-up nor --cluster.\n  Use rhumb run --cluster HOST:PORT for those.");
        }
        try (Plan plan = arguments.plan(System.getenv());
                StateFolder state = StateFolder.lock(arguments.stateFolder(plan))) {
            FlinkRun.submit(new FlinkJob(plan), state, flags.from());
        }
    }
}

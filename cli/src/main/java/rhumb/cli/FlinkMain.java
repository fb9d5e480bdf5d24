package rhumb.cli;

import java.util.Optional;
import picocli.CommandLine;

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
        arguments.job(System.getenv()).runByFlinkClient(flags.options(Optional.empty()));
    }
}

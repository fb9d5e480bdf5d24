package rhumb.cli;

import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** What {@code flink run} starts: the arguments of {@code rhumb run}, for a job that Flink's own client submits. */
public final class FlinkMain extends JobCommand {
    @Mixin
    private RunFlags flags = new RunFlags();

    private FlinkMain() {}

    public static void main(String[] words) throws Exception {
        FlinkMain command = new FlinkMain();
        new CommandLine(command).setExpandAtFiles(false).parseArgs(words);
        command.job(System.getenv()).runByFlinkClient(command.flags.options(Optional.empty()));
    }
}

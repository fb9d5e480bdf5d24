package rhumb.cli;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import rhumb.engine.service.RunOptions;

/** How a job is run, for the commands that run it or show that run. */
final class RunFlags {
    @Option(
            names = "--until-caught-up",
            description = "Stop a streaming job once it has passed the position that its sources had at the start.")
    private boolean untilCaughtUp;

    @Option(names = "--from-scratch", description = "Set the saved state aside and start again.")
    private boolean fromScratch;

    @Option(
            names = "--cluster",
            paramLabel = "[https://]HOST:PORT",
            description = "Submit the job to a Flink session cluster, which must share the state folder.")
    private @Nullable String cluster;

    RunOptions options(Optional<String> metrics) {
        return new RunOptions(untilCaughtUp, fromScratch, Optional.ofNullable(cluster), metrics);
    }
}

package rhumb.cli;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = "Runs a job. It resumes from its state when there is some.",
        footer = "%nExample:%n  rhumb run cities.conf -i MYSQL_HOST=127.0.0.1 --until-caught-up")
final class RunCommand extends JobCommand implements Subcommand {

    @Mixin
    private RunFlags flags = new RunFlags();

    @Option(
            names = "--metrics",
            paramLabel = "[HOST:]PORT",
            description = "Serve /metrics for Prometheus, and /health. The host is 127.0.0.1 unless one is named.")
    private @Nullable String metrics;

    @Override
    public int run(Terminal terminal, Messages messages) {
        RunConsole console = new RunConsole(terminal, messages);
        return console.report(job(terminal.environment()).run(flags.options(Optional.ofNullable(metrics)), console));
    }
}

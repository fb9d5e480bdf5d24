package rhumb.cli;

import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rhumb.engine.status.RunStatus;

@Command(
        name = "status",
        description = "Shows where a job stands, while it runs or after it has stopped. It asks no server.",
        footer = "%nExample:%n  rhumb status cities.conf --json")
final class StatusCommand extends JobCommand implements Subcommand {

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Override
    public int run(Terminal terminal, Messages messages) {
        RunStatus status = status(terminal.environment());
        StatusReport report = new StatusReport(status, Instant.now());
        terminal.out().println(json ? report.json() : report.text());
        return ExitCode.DONE;
    }
}

package rhumb.cli;

import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.status.RunStatus;
import rhumb.engine.status.StatusJson;
import rhumb.engine.status.StatusReader;
import rhumb.spi.error.JobException;

@Command(
        name = "status",
        description = "Shows where a job stands, while it runs or after it has stopped. It asks no server.",
        footer = "%nExample:%n  rhumb status cities.conf --json")
final class StatusCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArguments arguments = new JobArguments();

    @Mixin
    private NoRunFlags runFlags = new NoRunFlags();

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        return Messages.during(terminal, messages -> {
            runFlags.refuse("status");
            Path folder = arguments.stateFolder(terminal.environment());
            RunStatus status = StatusReader.read(folder)
                    .orElseThrow(() -> new JobException("no job has run from the state folder " + folder
                            + ".\n  Ask from the folder that the job was started in, or give its --state."));
            terminal.out()
                    .println(
                            json
                                    ? StatusJson.of(status)
                                            .put(
                                                    "deadLetters",
                                                    status.deadLetters()
                                                            .map(DeadLetterQueue.Tally::rows)
                                                            .orElse(null))
                                    : new StatusReport(status, Instant.now()).text());
            return ExitCode.DONE;
        });
    }
}

package rhumb.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rhumb.cli.console.ConsoleServer;
import rhumb.cli.console.JobFolder;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Storage;

@Command(
        name = "console",
        description = "Serves a page on 127.0.0.1 that shows the jobs under a folder, finds a row, and mends targets.",
        footer = "%nExample:%n  rhumb console jobs --port 7070 --state /var/lib/rhumb/shop")
final class ConsoleCommand implements Subcommand {
    private static final int LAST_PORT = 65_535;
    private static final Duration POLL = Duration.ofMillis(100);

    @Parameters(paramLabel = "FOLDER", arity = "0..1", description = "Holds the job files. Default: this one")
    private Path folder = Path.of(".");

    @Option(names = "--port", paramLabel = "PORT", description = "Default: a free one")
    private int port;

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "A job's state folder that is not under FOLDER. It may be given several times.")
    private List<String> states = new ArrayList<>();

    @Mixin
    private VariableFlags variables = new VariableFlags();

    @Override
    public int run(Terminal terminal, Messages messages) {
        if (port < 0 || port > LAST_PORT) {
            throw new JobException("--port must be from 1 to " + LAST_PORT + ", not " + port + ".");
        }
        JobFolder jobs = new JobFolder(
                folder, states.stream().map(Storage::path).toList(), variables.over(terminal.environment()));
        try (ConsoleServer console = new ConsoleServer(jobs, port)) {
            BooleanSupplier stopped = terminal.stopSignal().listen();
            messages.print("Open this address. Its token lets anyone on this machine see and mend the jobs' rows."
                    + " Ctrl-C ends the console, and no job.");
            terminal.out().println(console.address());
            while (!stopped.getAsBoolean()) {
                LockSupport.parkNanos(POLL.toNanos());
            }
        }
        return ExitCode.DONE;
    }
}

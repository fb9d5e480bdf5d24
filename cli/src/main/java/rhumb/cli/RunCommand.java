package rhumb.cli;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.plan.Plan;
import rhumb.engine.run.Run;
import rhumb.engine.state.StateFolder;

@Command(
        name = "run",
        description = "Runs a job. It resumes from its state when there is some.",
        footer = "%nExample:%n  rhumb run cities.conf -i MYSQL_HOST=127.0.0.1 --until-caught-up")
final class RunCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArguments arguments = new JobArguments();

    @Mixin
    private RunFlags flags = new RunFlags();

    @Option(
            names = "--metrics",
            paramLabel = "[HOST:]PORT",
            description = "Serve /metrics for Prometheus, and /health. The host is 127.0.0.1 unless one is named.")
    private @Nullable String metrics;

    RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        long started = System.nanoTime();
        return Messages.during(terminal, messages -> {
            try (Plan plan = arguments.plan(terminal.environment())) {
                FlinkJob job = new FlinkJob(plan);
                try (StateFolder state = StateFolder.lock(arguments.stateFolder(plan));
                        LogFile unused = new LogFile(state.log(), plan);
                        RunConsole console =
                                new RunConsole(terminal, messages, flags.untilCaughtUp(), metrics, started)) {
                    return console.execute(Run.prepare(job, state, flags.from(), flags.cluster()), plan);
                }
            }
        });
    }
}

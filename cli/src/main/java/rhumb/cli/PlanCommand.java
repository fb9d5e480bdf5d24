package rhumb.cli;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.plan.Plan;
import rhumb.engine.state.Start;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;

@Command(
        name = "plan",
        description = "Prints a job's tables, types and graph. Reads no rows, writes nothing.",
        footer = "%nExample:%n  rhumb plan cities.conf --json")
final class PlanCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArguments arguments = new JobArguments();

    @Mixin
    private RunFlags flags = new RunFlags();

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    PlanCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        return Messages.during(terminal, messages -> {
            try (Plan plan = arguments.plan(terminal.environment())) {
                FlinkJob job = new FlinkJob(plan);
                flags.cluster().ifPresent(cluster -> cluster.requireFit(job));
                Start start = Start.of(plan, flags.from());
                checkTargets(plan, start);
                PlanReport report =
                        new PlanReport(job.plan(), start.checkpoint().map(Object::toString), flags.untilCaughtUp());
                terminal.out().println(json ? report.json().toPrettyString() : report.text());
                return ExitCode.DONE;
            }
        });
    }

    /** A plan is worth seeing before its target is up, so one that cannot be reached is only a warning. */
    private static void checkTargets(Plan plan, Start start) {
        try {
            start.checkTargets(plan);
        } catch (JobException e) {
            Faults found = new Faults();
            found.add(e);
            Faults refusals = new Faults();
            for (JobException fault : found.list()) {
                if (Stream.iterate((Throwable) fault, Objects::nonNull, Throwable::getCause)
                        .anyMatch(OutageException.class::isInstance)) {
                    UserLog.warn(fault.getMessage() + "\n  The targets are not checked.");
                } else {
                    refusals.add(fault);
                }
            }
            refusals.throwIfAny();
        }
    }
}

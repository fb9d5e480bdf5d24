package rhumb.cli;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.Planner;
import rhumb.engine.rebuild.Rebuild;
import rhumb.engine.run.Run;
import rhumb.engine.state.Start;
import rhumb.engine.state.StateFolder;
import rhumb.spi.error.JobException;

@Command(
        name = "rebuild",
        description =
                "Fills a new index while the old one serves, verifies it, swaps the alias and goes on streaming. Leave the job running: it is taken over at the swap.",
        footer = "%nExample:%n  rhumb rebuild cities.conf --until-caught-up")
final class RebuildCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArguments arguments = new JobArguments();

    @Option(names = "--until-caught-up", description = "End once the job has caught up after the swap.")
    private boolean untilCaughtUp;

    @Option(
            names = "--from-scratch",
            description = "Discard what an interrupted rebuild has filled, and do not resume it.")
    private boolean fromScratch;

    @Option(names = "--allow-shrink", description = "Swap even if an index loses more than a tenth of its documents.")
    private boolean allowShrink;

    @Option(
            names = "--delete-old",
            description = "Keep no copy of an old index that has to give its name to the alias.")
    private boolean deleteOld;

    @Option(
            names = "--leave-others",
            description = "Swap even if others wrote to the old index. Their documents stay there.")
    private boolean leaveOthers;

    /** Taken only to be refused with the reason. */
    @Option(names = "--cluster", hidden = true)
    private @Nullable String cluster;

    @Option(names = "--metrics", paramLabel = "[HOST:]PORT", description = "As for rhumb run, from the swap on.")
    private @Nullable String metrics;

    RebuildCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        long started = System.nanoTime();
        return Messages.during(terminal, messages -> {
            if (cluster != null) {
                throw new JobException("rebuild runs in this process, and takes no --cluster."
                        + "\n  Rebuild with --until-caught-up, and then go on with rhumb run --cluster.");
            }
            if (leaveOthers && deleteOld) {
                throw new JobException(
                        "--leave-others leaves their documents in the old index, which --delete-old would delete."
                                + "\n  Leave --delete-old out, and delete the copy afterwards.");
            }
            JobFile file = JobFile.read(arguments.file(), arguments.variables(terminal.environment()));
            Rebuild.Earlier earlier = fromScratch ? Rebuild.Earlier.DISCARD : Rebuild.Earlier.RESUME;
            try (Plan plan = Planner.plan(file, arguments.home());
                    RunConsole console = new RunConsole(terminal, messages, untilCaughtUp, metrics, started);
                    Rebuild rebuild = Rebuild.begin(file, plan, earlier, consents())) {
                return execute(rebuild, plan, messages, console);
            }
        });
    }

    private int execute(Rebuild rebuild, Plan plan, Messages messages, RunConsole console) {
        ProgressThrottle verifying = new ProgressThrottle(terminal, messages);
        try {
            Rebuild.Ending ending = logged(
                    rebuild.log(), plan, () -> rebuild.execute(console.watcher(), line -> verifying.offer(() -> line)));
            messages.progress("");
            if (ending == Rebuild.Ending.STOPPED) {
                messages.print("Stopped before the swap: the old index still serves. The same command resumes.");
                return ExitCode.FAILED;
            } else if (ending == Rebuild.Ending.FINISHED) {
                console.reportLetters(plan);
                messages.print("Done: rebuilt in " + console.elapsed() + ".");
                return ExitCode.DONE;
            }
            StateFolder state = rebuild.jobState();
            return logged(
                    state.log(),
                    plan,
                    () -> console.execute(
                            Run.prepare(new FlinkJob(plan), state, Start.From.STATE, Optional.empty()), plan));
        } catch (RuntimeException e) {
            return logged(rebuild.log(), plan, () -> {
                messages.error(e);
                return ExitCode.FAILED;
            });
        }
    }

    private Set<Rebuild.Consent> consents() {
        Set<Rebuild.Consent> consents = EnumSet.noneOf(Rebuild.Consent.class);
        if (allowShrink) {
            consents.add(Rebuild.Consent.SHRINK);
        }
        if (leaveOthers) {
            consents.add(Rebuild.Consent.LEAVE_OTHERS);
        }
        if (deleteOld) {
            consents.add(Rebuild.Consent.DELETE_OLD);
        }
        return consents;
    }

    private static <T> T logged(Path log, Plan plan, Supplier<T> work) {
        try (LogFile unused = new LogFile(log, plan)) {
            return work.get();
        }
    }
}

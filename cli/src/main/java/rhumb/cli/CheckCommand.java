package rhumb.cli;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rhumb.engine.check.DryRun;
import rhumb.engine.check.JobCheck;
import rhumb.engine.check.RefusedRows;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.plan.Step;
import rhumb.engine.plan.Survey;
import rhumb.engine.run.Cluster;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;

@Command(
        name = "check",
        description = "Lists everything that would stop a job, each with its remedy. Writes nothing.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:nothing found", "1:--data found rows that would be refused", "2:the job would be refused"},
        footer = "%nExample:%n  rhumb check cities.conf --data")
final class CheckCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArguments arguments = new JobArguments();

    @Option(names = "--data", description = "Also read every row, and list those that the job would refuse.")
    private boolean data;

    @Option(names = "--from-scratch", description = "Check a run that sets the saved state aside.")
    private boolean fromScratch;

    @Option(names = "--cluster", paramLabel = "HOST:PORT", description = "Check a run on that Flink session cluster.")
    private @Nullable String cluster;

    /** Taken only to be refused with the reason. */
    @Option(names = "--until-caught-up", hidden = true)
    private boolean untilCaughtUp;

    private long rows;
    private long refusedRows;
    private int scannedTables;

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        return Messages.during(terminal, messages -> {
            if (untilCaughtUp) {
                throw new JobException(
                        "check takes no --until-caught-up: where a run ends changes nothing that is checked.");
            }
            Faults faults = new Faults();
            JobCheck.survey(arguments.file(), arguments.variables(terminal.environment()), arguments.home(), faults)
                    .ifPresentOrElse(survey -> check(survey, faults, messages), () -> print(faults.list()));
            terminal.out().println(summary(faults.list().size()));
            return !faults.isEmpty() ? ExitCode.REFUSED : refusedRows > 0 ? ExitCode.FAILED : ExitCode.DONE;
        });
    }

    private void check(Survey survey, Faults faults, Messages messages) {
        try (survey) {
            JobCheck check = new JobCheck(survey, faults);
            Path state = arguments.stateFolder(survey.plan());
            Optional<Cluster> runsOn = Optional.ofNullable(cluster).map(Cluster::at);
            if (fromScratch) {
                check.checkFromScratch(state, runsOn);
            } else {
                check.checkResume(state, runsOn);
            }
            int printed = faults.list().size();
            print(faults.list());
            if (data) {
                DryRun dryRun = new DryRun(survey.plan());
                dryRun.routes().forEach(route -> faults.run(() -> scan(dryRun, route, messages)));
                print(faults.list().stream().skip(printed).toList());
            }
            if (!survey.unplanned().isEmpty()) {
                terminal.out()
                        .println("These steps are not checked in full until that is mended: "
                                + survey.unplanned().stream().map(Step::id).collect(Collectors.joining(", ")) + ".");
            }
        }
    }

    private void scan(DryRun dryRun, TableFlow route, Messages messages) {
        messages.progress("reading " + route.table().id());
        RefusedRows found;
        try {
            found = RefusedRows.scan(dryRun, route);
        } finally {
            if (terminal.interactive()) {
                messages.progress("");
            }
        }
        scannedTables++;
        rows += found.rows();
        refusedRows += found.refused();
        if (found.refused() > 0) {
            PrintStream out = terminal.out();
            out.println(route.table().id() + " to " + route.sink().step().name() + ": "
                    + Figures.number(found.refused()) + " of " + Figures.rows(found.rows()) + " would be refused");
            found.examples().forEach(example -> out.println("  " + example.replace("\n", "\n  ")));
            long more = found.refused() - found.examples().size();
            out.println(more > 0 ? "  and " + Figures.number(more) + " more\n" : "");
        }
    }

    private void print(List<JobException> faults) {
        faults.forEach(fault -> terminal.out().println(fault.getMessage() + "\n"));
    }

    private String summary(int faults) {
        String job = faults == 0
                ? "Nothing would stop the job from starting."
                : faults + (faults == 1 ? " fault" : " faults") + " would stop the job.";
        if (!data) {
            return faults == 0 ? job + " Its rows are not checked; --data does that." : job;
        } else if (scannedTables == 0) {
            return job + " No row could be read.";
        } else if (refusedRows == 0) {
            return job + " " + Figures.rows(rows) + " read, and none found that it would refuse.";
        }
        return job + " It would refuse " + Figures.number(refusedRows) + " of " + Figures.rows(rows) + "."
                + "\n  Mend them, convert or drop them in a Sql transform, or set them aside with env { dead_letter { path = DIR } }.";
    }
}

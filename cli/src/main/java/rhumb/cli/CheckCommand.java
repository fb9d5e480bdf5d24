package rhumb.cli;

import java.io.PrintStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rhumb.engine.check.CheckReport;
import rhumb.engine.check.JobCheck;
import rhumb.engine.check.RefusedRows;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.service.RunOptions;
import rhumb.spi.error.Figures;

@Command(
        name = "check",
        description = "Lists everything that would stop a job, each with its remedy. Writes nothing.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:nothing found", "1:--data found rows that would be refused", "2:the job would be refused"},
        footer = "%nExample:%n  rhumb check cities.conf --data")
final class CheckCommand extends JobCommand implements Subcommand {

    @Option(names = "--data", description = "Also read every row, and list those that the job would refuse.")
    private boolean data;

    @Option(names = "--from-scratch", description = "Check a run that sets the saved state aside.")
    private boolean fromScratch;

    @Option(names = "--cluster", paramLabel = "HOST:PORT", description = "Check a run on that Flink session cluster.")
    private @Nullable String cluster;

    @Override
    public int run(Terminal terminal, Messages messages) {
        RunOptions options = new RunOptions(false, fromScratch, Optional.ofNullable(cluster), Optional.empty());
        CheckReport report = job(terminal.environment())
                .check(options, data ? JobCheck.Depth.DATA : JobCheck.Depth.JOB, new Printer(terminal.out(), messages));
        if (!report.unchecked().isEmpty()) {
            terminal.out()
                    .println("These steps are not checked in full until that is mended: "
                            + String.join(", ", report.unchecked()) + ".");
        }
        terminal.out().println(summary(report));
        return !report.faults().isEmpty()
                ? ExitCode.REFUSED
                : report.refusedRows() > 0 ? ExitCode.FAILED : ExitCode.DONE;
    }

    private String summary(CheckReport report) {
        int faults = report.faults().size();
        String job = faults == 0
                ? "Nothing would stop the job from starting."
                : Figures.count(faults, "fault") + " would stop the job.";
        if (!data) {
            return faults == 0 ? job + " Its rows are not checked; --data does that." : job;
        } else if (report.tables().isEmpty()) {
            return job + " No row could be read.";
        } else if (report.refusedRows() == 0) {
            return job + " " + Figures.rows(report.rows()) + " read, and none found that it would refuse.";
        }
        return job + " It would refuse " + Figures.number(report.refusedRows()) + " of " + Figures.rows(report.rows())
                + "."
                + "\n  Mend them, convert or drop them in a Sql transform, or set them aside with env { dead_letter { path = DIR } }.";
    }

    private record Printer(PrintStream out, Messages messages) implements JobCheck.Listener {
        @Override
        public void fault(String message) {
            messages.endProgress();
            out.println(message + "\n");
        }

        @Override
        public void reading(TableFlow flow) {
            messages.progress("reading " + flow.table().id());
        }

        @Override
        public void read(TableFlow flow, RefusedRows found) {
            messages.endProgress();
            if (found.refused() > 0) {
                out.println(flow.table().id() + " to " + flow.sink().step().name() + ": "
                        + Figures.number(found.refused()) + " of " + Figures.rows(found.rows()) + " would be refused");
                found.examples().forEach(example -> out.println("  " + example.replace("\n", "\n  ")));
                long more = found.refused() - found.examples().size();
                out.println(more > 0 ? "  and " + Figures.number(more) + " more\n" : "");
            }
        }
    }
}

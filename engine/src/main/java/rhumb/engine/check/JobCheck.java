package rhumb.engine.check;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.flink.SavedSplits;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.plan.Step;
import rhumb.engine.plan.Survey;
import rhumb.engine.run.Cluster;
import rhumb.engine.state.Start;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;
import rhumb.spi.source.SourceRows;
import rhumb.spi.storage.Storage;

/** Makes the checks that a run makes before its first row, and goes on past each fault. It writes nothing. */
public final class JobCheck {
    public enum Depth {
        JOB,
        /** Also reads every row, and asks its sink about it. */
        DATA
    }

    /** Hears of each finding as it is made, since reading every row takes long. */
    public interface Listener {
        default void fault(String message) {}

        default void reading(TableFlow flow) {}

        default void read(TableFlow flow, RefusedRows found) {}
    }

    private final Faults faults;
    private final Listener listener;
    private final List<String> reported = new ArrayList<>();
    private final List<RefusedRows> tables = new ArrayList<>();

    /** The faults are those that the survey finds, and get the rest. */
    public JobCheck(Faults faults, Listener listener) {
        this.faults = faults;
        this.listener = listener;
    }

    /** Closes the survey. There is none where the job's file cannot be read. */
    public CheckReport run(Optional<Survey> planned, Start.From from, Optional<Cluster> cluster, Depth depth) {
        planned.ifPresent(survey -> {
            try (survey) {
                checkJob(survey, startOf(survey, from), cluster);
                reportFaults();
                survey.plan().sources().forEach(JobCheck::advise);
                if (depth == Depth.DATA) {
                    checkRows(new DryRun(survey.plan()));
                }
            }
        });
        reportFaults();
        return new CheckReport(
                reported,
                tables,
                planned.stream()
                        .flatMap(survey -> survey.unplanned().stream())
                        .map(Step::id)
                        .toList());
    }

    private void reportFaults() {
        for (JobException fault : faults.list().stream().skip(reported.size()).toList()) {
            reported.add(fault.getMessage());
            listener.fault(fault.getMessage());
        }
    }

    private Start startOf(Survey survey, Start.From from) {
        Plan plan = survey.plan();
        // The state of a whole job differs from every part of it.
        Optional<Start> own = survey.unplanned().isEmpty() || from == Start.From.SCRATCH
                ? faults.attempt(() -> Start.of(plan, from))
                : Optional.empty();
        return own.or(() -> faults.attempt(() -> Start.fromAnyState(plan)))
                .orElseGet(() -> Start.of(plan, Start.From.SCRATCH));
    }

    private void checkJob(Survey survey, Start start, Optional<Cluster> cluster) {
        Plan plan = survey.plan();
        faults.attempt(() -> new FlinkJob(plan)).ifPresent(job -> cluster.ifPresent(given -> checkCluster(given, job)));
        faults.run(() -> requireWritable("the state folder", plan.home().folder(), "--state"));
        plan.letters()
                .map(queue -> Storage.path(queue.path()).getParent())
                .ifPresent(folder ->
                        faults.run(() -> requireWritable("the dead letters' folder", folder, "dead_letter.path")));
        plan.sources().forEach(source -> faults.run(() -> checkStart(plan, source, start)));
        survey.serverChecks().forEach(faults::run);
        faults.run(() -> start.checkTargets(plan));
        faults.run(() -> start.checkMergedKeys(plan));
    }

    /** Advice stops no job, so neither does the lack of it. */
    private static void advise(PlannedSource source) {
        try {
            source.step().run(source.source()::advise);
        } catch (JobException e) {
            UserLog.warn(e.getMessage() + "\n  So it is not known what would make "
                    + source.step().id() + " slow.");
        }
    }

    private void checkRows(DryRun dryRun) {
        for (TableFlow flow : dryRun.flows()) {
            listener.reading(flow);
            RefusedRows found = new RefusedRows();
            if (faults.run(() -> dryRun.read(flow, SourceRows.ALL, found))) {
                tables.add(found);
                listener.read(flow, found);
            }
        }
    }

    private void checkCluster(Cluster cluster, FlinkJob job) {
        try {
            faults.run(() -> cluster.requireFit(job));
        } catch (OutageException e) {
            faults.add(new JobException(e.getMessage(), e));
        }
    }

    private static void checkStart(Plan plan, PlannedSource source, Start start) {
        if (!SavedSplits.checkStart(plan, source, start.checkpoint())) {
            UserLog.warn("the saved position of " + source.step().id()
                    + " is not checked, since its checkpoint cannot be read."
                    + " A job that is running replaces its checkpoints.");
        }
    }

    private static void requireWritable(String what, Path folder, String setting) {
        Path existing = folder.toAbsolutePath();
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            throw new JobException("cannot write to " + what + " " + folder + ": " + existing
                    + (Files.isDirectory(existing) ? " is not writable." : " is a file, not a folder.")
                    + "\n  Mend that, or choose another with " + setting + ".");
        }
    }
}

package rhumb.engine.check;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.flink.SavedSplits;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.plan.JobHome;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.plan.Planner;
import rhumb.engine.plan.Survey;
import rhumb.engine.run.Cluster;
import rhumb.engine.state.Start;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;

/** Makes the checks that a run makes before its first row, and goes on past each fault. It writes nothing. */
public final class JobCheck {
    private final Survey survey;
    private final Plan plan;
    private final Faults faults;

    /** The faults are those that the survey found, and get the rest. */
    public JobCheck(Survey survey, Faults faults) {
        this.survey = survey;
        this.plan = survey.plan();
        this.faults = faults;
    }

    /** Plans as much of the job as its faults leave; nothing where the file cannot be read. The caller closes it. */
    public static Optional<Survey> survey(Path file, Variables variables, Optional<JobHome> home, Faults faults) {
        return faults.attempt(() -> JobFile.read(file, variables))
                .or(() -> faults.attempt(() -> JobFile.read(file, variables.leavingUnset())))
                .map(job -> Planner.survey(job, home, faults));
    }

    /** For a run that goes on from the folder's state, if it has any. */
    public void checkResume(Path stateFolder, Optional<Cluster> cluster) {
        // The state of a whole job differs from every part of it.
        Optional<Start> own = survey.unplanned().isEmpty()
                ? faults.attempt(() -> Start.of(plan, Start.From.STATE))
                : Optional.empty();
        check(
                own.or(() -> faults.attempt(() -> Start.fromAnyState(plan)))
                        .orElseGet(() -> Start.of(plan, Start.From.SCRATCH)),
                stateFolder,
                cluster);
    }

    public void checkFromScratch(Path stateFolder, Optional<Cluster> cluster) {
        check(Start.of(plan, Start.From.SCRATCH), stateFolder, cluster);
    }

    private void check(Start start, Path stateFolder, Optional<Cluster> cluster) {
        faults.attempt(() -> new FlinkJob(plan)).ifPresent(job -> cluster.ifPresent(given -> checkCluster(given, job)));
        faults.run(() -> requireWritable("the state folder", stateFolder, "--state"));
        plan.letters()
                .ifPresent(letters -> faults.run(() -> requireWritable(
                        "the dead letters' folder",
                        requireNonNull(Path.of(letters.path()).getParent()),
                        "dead_letter.path")));
        plan.sources().forEach(source -> faults.run(() -> checkStart(source, start)));
        survey.serverChecks().forEach(faults::run);
        faults.run(() -> start.checkTargets(plan));
    }

    private void checkCluster(Cluster cluster, FlinkJob job) {
        try {
            faults.run(() -> cluster.requireFit(job));
        } catch (OutageException e) {
            faults.add(new JobException(e.getMessage(), e));
        }
    }

    private void checkStart(PlannedSource source, Start start) {
        source.step().run(() -> {
            try {
                SavedSplits.checkStart(plan, source, start.checkpoint());
            } catch (IOException e) {
                UserLog.warn("the saved position of " + source.step().id()
                        + " is not checked, since its checkpoint cannot be read."
                        + " A job that is running replaces its checkpoints.");
            }
        });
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

package rhumb.engine.service;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.util.ExceptionUtils;
import rhumb.api.explain.Explanation;
import rhumb.core.table.CatalogTable;
import rhumb.engine.check.CheckReport;
import rhumb.engine.check.DryRun;
import rhumb.engine.check.JobCheck;
import rhumb.engine.check.Sample;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.explain.Explainer;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.handover.RebuildNote;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.plan.JobHome;
import rhumb.engine.plan.LogHolds;
import rhumb.engine.plan.Outline;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.Planner;
import rhumb.engine.plan.Survey;
import rhumb.engine.plan.TableChoice;
import rhumb.engine.rebuild.Rebuild;
import rhumb.engine.replay.Replay;
import rhumb.engine.resync.TableResync;
import rhumb.engine.run.Cluster;
import rhumb.engine.run.FlinkRun;
import rhumb.engine.run.Run;
import rhumb.engine.run.RunResult;
import rhumb.engine.state.Start;
import rhumb.engine.state.StateFolder;
import rhumb.engine.status.RunStatus;
import rhumb.engine.status.StatusReader;
import rhumb.engine.verify.NotComparableException;
import rhumb.engine.verify.Verification;
import rhumb.engine.verify.Verifier;
import rhumb.engine.verify.VerifyRequest;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;

/**
 * All that can be done with one job. Each call reads the job's file anew, and sends its messages to {@link UserLog}.
 * It throws a {@link FailureException} where the work fails, and any other exception where it is refused.
 *
 * @param state the state folder, unless it is the default one
 * @param letters those to explain and replay, unless they are where the file says
 */
public record JobService(Path file, Variables variables, Optional<Path> state, Optional<DeadLetterQueue> letters) {
    public JobService(Path file, Variables variables, Optional<Path> state) {
        this(file, variables, state, Optional.empty());
    }

    /** With the dead letters of that run, which may have been started in another folder. */
    public JobService beside(RunStatus run) {
        return new JobService(file, variables, state, lettersOf(run));
    }

    /** It plans no step, so it needs no server and no password. */
    public Outline outline() {
        return Outline.of(JobFile.read(file, variables.leavingUnset()));
    }

    /** Each way in which the file and its variables do not make the job that saved the state. */
    public List<String> differencesFromState() {
        try (Plan plan = plan()) {
            return Start.differencesFromState(plan);
        }
    }

    /** Makes a run's checks, and gives the tables that reach the sinks. */
    public List<CatalogTable> tables() {
        try (Plan plan = plan()) {
            Start.of(new FlinkJob(plan).plan(), Start.From.STATE).checkTargets(plan);
            return plan.sinks().stream()
                    .flatMap(sink -> sink.tables().stream())
                    .distinct()
                    .toList();
        }
    }

    /** Makes a run's checks, and hands the report the open plan and how the run would start. */
    public <T> T explain(RunOptions options, BiFunction<Plan, Start, T> report) {
        try (Plan plan = plan()) {
            FlinkJob job = new FlinkJob(plan);
            options.cluster().map(Cluster::at).ifPresent(cluster -> cluster.requireFit(job));
            Start start = Start.of(plan, options.from());
            checkReachableTargets(plan, start);
            return report.apply(plan, start);
        }
    }

    /** Finds all that would stop the job, and writes nothing. */
    public CheckReport check(RunOptions options, JobCheck.Depth depth, JobCheck.Listener listener) {
        Faults faults = new Faults();
        Optional<Cluster> cluster = options.cluster().map(Cluster::at);
        return new JobCheck(faults, listener).run(survey(faults), options.from(), cluster, depth);
    }

    /** Reads the first rows of each table as its sink would get them, each table into a receiver of its own. */
    public <R extends DryRun.Receiver> Sample<R> preview(int limit, Function<TableFlow, R> receivers) {
        Faults faults = new Faults();
        Optional<Survey> planned = survey(faults);
        if (planned.isEmpty()) {
            faults.throwIfAny();
        }
        try (Survey survey = planned.orElseThrow()) {
            return Sample.read(survey.plan(), limit, receivers, faults);
        }
    }

    public RunResult run(RunOptions options, RunObserver observer) {
        JobFile read = JobFile.read(file, variables);
        try (Plan plan = Planner.plan(read, home())) {
            FlinkJob job = new FlinkJob(plan);
            // The lock comes first, so that a second run hears of the first, and not of its port for metrics.
            try (StateFolder folder = StateFolder.lock(plan.home().folder());
                    RunSession session =
                            new RunSession(plan, leftOut -> Planner.plan(read, home(), leftOut), options, observer)) {
                return session.run(job, folder);
            }
        }
    }

    /** Hands the job to the client of {@code flink run}, which has started this process. */
    public void runByFlinkClient(RunOptions options) throws Exception {
        if (options.untilCaughtUp() || options.cluster().isPresent()) {
            throw new JobException(
                    "flink run takes neither --until-caught-up nor --cluster.\n  Use rhumb run --cluster HOST:PORT for those.");
        }
        try (Plan plan = plan();
                StateFolder folder = StateFolder.lock(plan.home().folder())) {
            FlinkRun.submit(new FlinkJob(plan), folder, options.from());
        }
    }

    /** Fills new targets, swaps them in, and then runs the job in this process. */
    public RunResult rebuild(TableChoice tables, RunOptions options, Rebuild.Consents consents, RunObserver observer) {
        if (consents.leaveOthers() && consents.deleteOld()) {
            throw new JobException(
                    "--leave-others leaves their documents in the old index, which --delete-old would delete."
                            + "\n  Leave --delete-old out, and delete the copy afterwards.");
        }
        JobFile job = JobFile.read(file, variables);
        try (Plan plan = Planner.plan(job, home());
                RunSession session =
                        new RunSession(plan, leftOut -> Planner.plan(job, home(), leftOut), options, observer);
                Rebuild rebuild = new Rebuild(job, plan, tables, options.from(), consents)) {
            return session.rebuild(rebuild);
        }
    }

    /** The consumer takes a line of progress now and then. */
    public Verification verify(TableChoice tables, VerifyRequest request, Consumer<String> progress) {
        try (Plan plan = plan()) {
            Verifier verifier = new Verifier(plan, tables);
            try {
                return verifier.run(request, progress);
            } catch (RuntimeException e) {
                throw e instanceof NotComparableException ? e : new FailureException(e);
            }
        }
    }

    /** See {@link TableResync#run}. */
    public boolean resync(TableChoice tables, Consumer<String> progress) {
        try (Plan plan = plan()) {
            TableResync resync = new TableResync(plan, tables);
            try {
                return resync.run(progress);
            } catch (RuntimeException e) {
                throw new FailureException(e);
            }
        }
    }

    /** Follows one row from its source to each target. The consumer takes a line of progress now and then. */
    public Explanation explainRow(String table, String key, Consumer<String> progress) {
        try (Plan plan = plan();
                Explainer explainer = new Explainer(plan, table, letters.or(plan::letters))) {
            Explainer.Question question = explainer.ask(key);
            try {
                return question.answer(progress);
            } catch (RuntimeException e) {
                throw new FailureException(e);
            }
        }
    }

    public Replay.Result replay() {
        return replay(line -> {});
    }

    /** The consumer takes a line of progress now and then. */
    public Replay.Result replay(Consumer<String> progress) {
        try (Plan plan = plan()) {
            Replay replay = new Replay(plan, letters.or(plan::letters));
            try {
                return replay.run(progress);
            } catch (RuntimeException e) {
                throw new FailureException(e);
            }
        }
    }

    /** Removes what servers keep for the job, sets its state aside, and gives a name for each thing removed. */
    public List<String> retire() {
        LogHolds holds = Planner.holdsOf(JobFile.read(file, variables), home());
        try (StateFolder folder = StateFolder.lock(holds.home().folder());
                StateFolder fill = StateFolder.lock(RebuildNote.fillFolder(folder.root()))) {
            Run.requireNoneOnCluster(folder);
            List<String> removed = holds.release();
            holds.releaseFormer();
            fill.store().forget();
            folder.store().setAside();
            folder.store().files().delete(StatusReader.FILE);
            return removed;
        }
    }

    /** It plans no step, so it needs no server and no password. */
    public RunStatus status() {
        return statusIn(state.orElseGet(
                () -> JobHome.defaultFolder(Planner.nameOf(JobFile.read(file, variables.leavingUnset())))));
    }

    public static RunStatus statusIn(Path folder) {
        return StatusReader.read(folder)
                .orElseThrow(() -> new JobException("no job has run from the state folder " + folder
                        + ".\n  Ask from the folder that the job was started in, or give its --state."));
    }

    /** No letter can be added through it. */
    public static Optional<DeadLetterQueue> lettersOf(RunStatus run) {
        return Optional.ofNullable(run.deadLetterFile())
                .map(path -> new DeadLetterQueue(run.job(), path, /* limit= */ 0));
    }

    private Plan plan() {
        return Planner.plan(JobFile.read(file, variables), home());
    }

    /** As much of the job as its faults leave; nothing where the file cannot be read. */
    private Optional<Survey> survey(Faults faults) {
        return faults.attempt(() -> JobFile.read(file, variables))
                .or(() -> faults.attempt(() -> JobFile.read(file, variables.leavingUnset())))
                .map(job -> Planner.survey(job, home(), faults));
    }

    private Optional<JobHome> home() {
        return state.map(JobHome::at);
    }

    /** A plan is worth seeing before its target is up, so one that cannot be reached is only a warning. */
    private static void checkReachableTargets(Plan plan, Start start) {
        Faults found = new Faults();
        found.run(() -> start.checkTargets(plan));
        Faults refusals = new Faults();
        for (JobException fault : found.list()) {
            if (ExceptionUtils.findThrowable(fault, OutageException.class).isPresent()) {
                UserLog.warn(fault.getMessage() + "\n  The targets are not checked.");
            } else {
                refusals.add(fault);
            }
        }
        refusals.throwIfAny();
    }
}

package rhumb.engine.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.jspecify.annotations.Nullable;
import rhumb.engine.endpoint.ControlEndpoint;
import rhumb.engine.endpoint.ControlRequest;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.flink.RunRowCount;
import rhumb.engine.flink.control.SourceTask;
import rhumb.engine.plan.LogHolds;
import rhumb.engine.plan.Plan;
import rhumb.engine.run.RunResult.Ending;
import rhumb.engine.state.CheckpointStore;
import rhumb.engine.state.Start;
import rhumb.engine.state.StateFolder;
import rhumb.engine.status.AuditStatus;
import rhumb.engine.status.Phase;
import rhumb.engine.status.RunStatus;
import rhumb.engine.status.StatusJson;
import rhumb.engine.status.StatusKeeper;
import rhumb.spi.JobMode;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/**
 * One run of a job. Whatever {@link #prepare} throws is a refusal, since no row has been read; whatever
 * {@link #execute} throws is a failure.
 */
public final class Run {
    private final Plan plan;
    private final StateFolder state;
    private final Callable<RunningJob> starter;

    /** Whether it was asked through its endpoint to stop, as a rebuild asks that is ready to take the job over. */
    private volatile boolean takenOver;

    private volatile @Nullable RunStatus latest;

    private Run(Plan plan, StateFolder state, Callable<RunningJob> starter) {
        this.plan = plan;
        this.state = state;
        this.starter = starter;
    }

    /** With no cluster, the job runs in this process. One that still runs on the cluster from this state is followed. */
    public static Run prepare(FlinkJob job, StateFolder state, Start.From from, Optional<Cluster> cluster) {
        if (cluster.isEmpty()) {
            return inThisProcess(job, state, Prepared.of(job, state, from).announced());
        }
        Optional<Run> earlier = from == Start.From.STATE ? stillOn(cluster.get(), job.plan(), state) : Optional.empty();
        return earlier.orElseGet(() -> on(cluster.get(), job, state, from));
    }

    /** Goes on in this process from where an earlier run of the same command ended, which is no resume to the user. */
    public static Run prepareNext(FlinkJob job, StateFolder state) {
        return inThisProcess(job, state, Prepared.of(job, state, Start.From.STATE));
    }

    private static Run inThisProcess(FlinkJob job, StateFolder state, Prepared prepared) {
        JobGraph graph = SourceTask.useIn(prepared.graph());
        return new Run(
                job.plan(),
                state,
                () -> RunningJob.submit(new LocalCluster(prepared.configuration(), graph, state.scratch()), graph));
    }

    private static Run on(Cluster cluster, FlinkJob job, StateFolder state, Start.From from) {
        cluster.requireFit(job);
        Configuration configuration = Prepared.of(job, state, from).announced().configuration();
        JobGraph graph = SourceTask.useIn(
                OneRegion.of(job.graphForCluster(configuration)).getJobGraph());
        return new Run(job.plan(), state, () -> {
            JobJars.list(state.scratch()).forEach(jar -> graph.addJar(new org.apache.flink.core.fs.Path(jar.toUri())));
            new Submission(cluster, graph.getJobID().toHexString()).note(state);
            RunningJob running = RunningJob.submit(new RemoteCluster(cluster), graph);
            UserLog.info("Submitted to " + cluster + " as job " + graph.getJobID() + ".");
            return running;
        });
    }

    private static Optional<Run> stillOn(Cluster cluster, Plan plan, StateFolder state) {
        return Submission.stillRunning(state)
                .filter(submission -> submission.cluster().equals(cluster))
                .map(submission -> new Run(plan, state, () -> {
                    UserLog.info("Following job " + submission.jobId() + ", which still runs on " + cluster
                            + " as its job file was then.");
                    return new RunningJob(new RemoteCluster(cluster), JobID.fromHexString(submission.jobId()));
                }));
    }

    /** Refuses a folder from which a cluster still runs a job. */
    public static void requireNoneOnCluster(StateFolder state) {
        Submission.stillRunning(state).ifPresent(submission -> {
            throw new JobException("cannot use the state folder " + state.root() + ": job " + submission.jobId()
                    + " still runs from it on " + submission.cluster() + ".\n  Run with just --cluster "
                    + submission.cluster() + " to follow that job, and stop it with Ctrl-C.");
        });
    }

    /** Besides the caller, it obeys its control endpoint. */
    public RunResult execute(RunControl caller) {
        return execute(caller, Optional::empty);
    }

    /** The same, with an audit's findings in its status. */
    public RunResult execute(RunControl caller, Supplier<Optional<AuditStatus>> audit) {
        RunControl control = new RunControl(
                caller.untilCaughtUp(),
                () -> takenOver || caller.stopRequested(),
                caller.progress(),
                caller.status().andThen(status -> latest = status));
        StatusKeeper keeper = new StatusKeeper(plan, state, control.status());
        keeper.showAudit(audit);
        keeper.publish(Phase.STARTING);
        try (ControlEndpoint unused = new ControlEndpoint(state, this::answer)) {
            JobWatch.End end = execute(control, keeper);
            if (end.phase() != Phase.STOPPED && end.rows() > 0) {
                plan.sinks().forEach(sink -> sink.sink().targets().forEach(Target::showWrites));
            }
            keeper.publish(end.phase());
            Ending ending = switch (end.phase()) {
                case FINISHED -> Ending.FINISHED;
                case CAUGHT_UP -> Ending.CAUGHT_UP;
                default -> takenOver ? Ending.TAKEN_OVER : Ending.STOPPED;
            };
            boolean endAwaited =
                    plan.mode() == JobMode.BATCH || caller.untilCaughtUp().getAsBoolean();
            return new RunResult(ending, end.rows(), endAwaited && end.phase() == Phase.STOPPED);
        } catch (RuntimeException e) {
            if (state.isLost() && !Files.exists(state.root().resolve(CheckpointStore.SUBMISSION))) {
                LateWrites.repair(plan);
            }
            state.requireNotLost();
            keeper.noteError(String.valueOf(e.getMessage()));
            keeper.publish(Phase.FAILED);
            throw e;
        }
    }

    private JobWatch.End execute(RunControl control, StatusKeeper keeper) {

        JobWatch.End end;
        try (RunningJob job = starter.call()) {
            end = new JobWatch(job, plan, state, control, keeper).untilEnd();
        } catch (Exception e) {
            throw RootCause.explain(e, state);
        }
        Submission.clear(state);
        if (end.phase() == Phase.FINISHED) {
            state.store().forget();
            LogHolds.of(plan).releaseAtEnd();
        } else {
            state.store().noteCheckpoint();
        }

        if (end.phase() != Phase.STOPPED) {
            judge(plan, end.accumulators());
        }
        return end;
    }

    static void judge(Plan plan, Map<String, Object> accumulators) {
        plan.sinks().stream()
                .filter(sink -> sink.sink().judgesRun())
                .forEach(sink -> sink.step().run(() -> sink.sink().judgeRun(RunRowCount.of(sink, accumulators))));
    }

    private JsonNode answer(ControlRequest request) {
        if (request == ControlRequest.STOP) {
            takenOver = true;
        }
        return StatusJson.of(requireNonNull(latest));
    }
}

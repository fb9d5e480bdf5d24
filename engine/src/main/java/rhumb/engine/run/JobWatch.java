package rhumb.engine.run;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.accumulators.AccumulatorHelper;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.jspecify.annotations.Nullable;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.plan.Plan;
import rhumb.engine.state.StateFolder;
import rhumb.engine.status.Phase;
import rhumb.engine.status.StatusKeeper;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;

/** Follows a running job: reports its progress and outages, takes the checkpoints asked for, and stops it. */
final class JobWatch {
    /** A target that is down must not keep Ctrl-C waiting. */
    private static final long LAST_CHECKPOINT_NANOS = TimeUnit.SECONDS.toNanos(20);
    /** A look at the folder may fall between one checkpoint and the next, but not this often. */
    private static final int MOST_LOOKS_FOR_A_CHECKPOINT = 10;

    record End(Outcome.Ending ending, Map<String, Object> accumulators) {}

    private final RunningJob job;
    private final Plan plan;
    private final List<String> sourceOperators;
    private final StateFolder state;
    private final RunControl control;
    private final StatusKeeper keeper;
    private final LagWatch lag;

    private CompletableFuture<?> checkpoint = CompletableFuture.completedFuture(true);
    /** Starts out behind, so that the first checkpoint is taken at once. */
    private long checkpointRequestsServed = -1;

    private @Nullable CompletableFuture<String> savepoint;
    private Outcome.Ending stopReason = Outcome.Ending.STOPPED;
    private OptionalLong stopRequestedAt = OptionalLong.empty();
    private boolean checkpointSeen;
    private int looksForACheckpoint;

    JobWatch(RunningJob job, Plan plan, StateFolder state, RunControl control, StatusKeeper keeper) {
        this.keeper = keeper;
        this.lag = new LagWatch(keeper.behindSince().toEpochMilli());
        this.job = job;
        this.plan = plan;
        this.sourceOperators = Run.sourceOperators(plan);
        this.state = state;
        this.control = control;
    }

    End untilEnd() throws Exception {
        for (JobStatus status = job.status(); !status.isGloballyTerminalState(); status = job.status()) {
            job.newFault(status).ifPresent(this::allowRestart);
            Readings readings = job.readings();
            if (status == JobStatus.RUNNING) {
                noteFirstCheckpoint();
                steer(readings);
            }
            if (control.stopRequested() && mustGiveUpLastCheckpoint(status)) {
                UserLog.warn("stopping without a last checkpoint; the next run resumes from the one before.");
                job.cancel();
                return new End(Outcome.Ending.STOPPED, Map.of());
            }
            Progress progress = readings.progress(lagMillis(status, readings));
            control.progress(progress);
            if (keeper.isDue()) {
                noteSources();
                keeper.noteLag(progress.lagMillis());
                keeper.publish(phase(status, progress));
            }
            Thread.sleep(job.pollInterval().toMillis());
        }
        noteSources();
        return end(job.result());
    }

    /** Only a checkpoint shows that every task runs, at the start as after an outage. */
    private long lagMillis(JobStatus status, Readings readings) {
        return status == JobStatus.RUNNING && checkpointSeen && !keeper.awaitsRecovery() && readings.tellLag()
                ? lag.measured(readings.lagMillis(), readings.taken())
                : lag.atLeast(readings.lagMillis(), System.currentTimeMillis());
    }

    private void noteSources() {
        plan.sources().forEach(source -> keeper.note(source, job.details(FlinkJob.operatorName(source))));
    }

    private Phase phase(JobStatus status, Progress progress) {
        // Flink calls a job running as soon as it tries again, so only a checkpoint shows that an outage is over.
        if (status == JobStatus.RESTARTING || keeper.awaitsRecovery()) {
            return Phase.RESTARTING;
        } else if (progress.snapshotRowsEstimated() > 0) {
            return Phase.SNAPSHOT;
        } else if (progress.followsLog()) {
            return Phase.STREAMING;
        }
        return progress.rows() > 0 ? Phase.RUNNING : Phase.STARTING;
    }

    private End end(JobResult result) throws Exception {
        Map<String, Object> accumulators = AccumulatorHelper.deserializeAndUnwrapAccumulators(
                result.getAccumulatorResults(), getClass().getClassLoader());
        if (result.getSerializedThrowable().isPresent()) {
            Throwable failure = result.getSerializedThrowable().get();
            if (!Failures.cameAfterTheSavepoint(failure)) {
                throw Failures.explain(failure, state);
            } else if (plan.sinks().stream()
                    .anyMatch(sink -> sink.sink().createFlinkSink() instanceof SupportsCommitter)) {
                throw new JobException(
                        "the job failed while it stopped, so its last output may not be committed.\n  Run the same command again soon: it commits that output first.",
                        failure);
            }
            // Every row is in its target and the savepoint is whole: a late message met a task that had ended.
            return new End(stopReason, accumulators);
        } else if (!result.isSuccess()) {
            throw new JobException(
                    "the job was cancelled on the cluster.\n  The same command resumes it from its last checkpoint.");
        }
        boolean stopped = savepoint == null
                ? state.store().holdsSavepointOf(result.getJobId().toHexString())
                : savepoint.handle((path, error) -> error == null).get();
        return new End(stopped ? stopReason : Outcome.Ending.FINISHED, accumulators);
    }

    private void noteFirstCheckpoint() throws Exception {
        if (checkpointSeen || !job.hasCompletedCheckpoint()) {
            return;
        }
        checkpointSeen = state.store().noteCheckpoint();
        if (!checkpointSeen && ++looksForACheckpoint == MOST_LOOKS_FOR_A_CHECKPOINT) {
            job.cancel();
            throw new JobException(
                    "the job's checkpoints do not appear in "
                            + state.store().checkpoints().getPath() + ", so it could never resume."
                            + "\n  Give --state a folder that this machine and all of the cluster's share, under the same path.");
        }
    }

    private void steer(Readings readings) throws Exception {
        if (savepoint != null && !savepoint.isCompletedExceptionally()) {
            return;
        }
        boolean caughtUp = control.untilCaughtUp() && isCaughtUp(readings);
        long requests = readings.checkpointRequests();
        if ((caughtUp || control.stopRequested()) && allTasksRun()) {
            stopReason = caughtUp ? Outcome.Ending.CAUGHT_UP : Outcome.Ending.STOPPED;
            savepoint = job.stopWithSavepoint(state.store().savepoints().toString());
        } else if (checkpoint.isDone()
                && (requests != checkpointRequestsServed || checkpoint.isCompletedExceptionally())
                && allTasksRun()) {
            checkpointRequestsServed = requests;
            checkpoint = job.checkpoint();
        }
    }

    private boolean mustGiveUpLastCheckpoint(JobStatus status) {
        if (stopRequestedAt.isEmpty()) {
            stopRequestedAt = OptionalLong.of(System.nanoTime());
        }
        return status == JobStatus.RESTARTING
                || System.nanoTime() - stopRequestedAt.getAsLong() > LAST_CHECKPOINT_NANOS;
    }

    private boolean isCaughtUp(Readings readings) throws Exception {
        List<String> behind = sourceOperators.stream()
                .filter(source -> !readings.isCaughtUp(source))
                .toList();
        if (behind.isEmpty() || behind.size() == sourceOperators.size()) {
            return behind.isEmpty();
        }
        // A bounded source beside the others has caught up when it has ended.
        return job.tasks().stream()
                .filter(task -> behind.stream().anyMatch(task.name()::startsWith))
                .allMatch(RunningJob.Task::finished);
    }

    private boolean allTasksRun() throws Exception {
        return job.tasks().stream().allMatch(task -> task.running() || task.finished());
    }

    /** Flink restarts after any fault that is not marked; only an outage deserves it. */
    private void allowRestart(RuntimeException fault) {
        if (!(fault instanceof OutageException)) {
            throw fault;
        }
        checkpointRequestsServed = -1;
        keeper.noteOutage(String.valueOf(fault.getMessage()));
        UserLog.info("outage: " + fault.getMessage() + "\n  Restarting from the last checkpoint.");
    }
}

package rhumb.engine.run;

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
import rhumb.engine.flink.control.JobReport;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.state.StateFolder;
import rhumb.engine.status.Phase;
import rhumb.engine.status.StatusKeeper;
import rhumb.spi.SourceDetails;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;

/** Follows a running job: reports its progress and outages, and stops it. */
final class JobWatch {
    /** A target that is down must not keep Ctrl-C waiting. */
    private static final long LAST_CHECKPOINT_NANOS = TimeUnit.SECONDS.toNanos(20);

    /** A look at the folder may fall between one checkpoint and the next, but not this often. */
    private static final int MOST_LOOKS_FOR_A_CHECKPOINT = 10;

    /** A job does not answer in the moments of its start and its end. */
    private static final int MOST_LOOKS_FOR_A_REPORT = 20;

    /** @param phase {@code FINISHED}, {@code CAUGHT_UP} or {@code STOPPED} */
    record End(Phase phase, long rows, Map<String, Object> accumulators) {}

    private final RunningJob job;
    private final Plan plan;
    private final StateFolder state;
    private final RunControl control;
    private final StatusKeeper keeper;
    private final LagWatch lag;

    private JobReport lastReport = JobReport.NONE;
    private @Nullable CompletableFuture<String> savepoint;
    private Phase stopReason = Phase.STOPPED;
    private OptionalLong stopRequestedAt = OptionalLong.empty();
    private boolean checkpointSeen;
    private int looksForACheckpoint;
    private long looksForAReport;

    JobWatch(RunningJob job, Plan plan, StateFolder state, RunControl control, StatusKeeper keeper) {
        this.keeper = keeper;
        this.lag = new LagWatch(keeper.behindSince().toEpochMilli());
        this.job = job;
        this.plan = plan;
        this.state = state;
        this.control = control;
    }

    End untilEnd() throws Exception {
        String coordinator = FlinkJob.coordinator(plan);
        for (RunningJob.Glance now = job.glance(coordinator);
                !now.status().isGloballyTerminalState();
                now = job.glance(coordinator)) {
            state.requireNotLost();
            job.newFailure().ifPresent(this::allowRestart);
            noteAnswer(now);
            JobReport report = now.report().orElse(JobReport.NONE);
            if (now.status() == JobStatus.RUNNING) {
                noteFirstCheckpoint(report);
                stopIfDue(report);
            }
            if (control.stopRequested() && mustGiveUpLastCheckpoint(now.status())) {
                UserLog.warn("stopping without a last checkpoint; the next run resumes from the one before.");
                job.cancel();
                return new End(Phase.STOPPED, lastReport.rows(), Map.of());
            }
            publish(now.status(), report);
            Thread.sleep(job.pollInterval(isStopping()).toMillis());
        }
        return end(job.result());
    }

    private void noteAnswer(RunningJob.Glance now) {
        lastReport = now.report().orElse(lastReport);
        looksForAReport = now.report().isEmpty() && now.status() == JobStatus.RUNNING ? looksForAReport + 1 : 0;
        if (looksForAReport == MOST_LOOKS_FOR_A_REPORT && lastReport.equals(JobReport.NONE)) {
            UserLog.warn(
                    "the job runs, but does not tell its progress or when it has caught up."
                            + "\n  If an earlier Rhumb submitted it, or its first source has been renamed since, stop it with Ctrl-C and run it again.");
        }
    }

    private void publish(JobStatus status, JobReport report) {
        long now = System.currentTimeMillis();
        Progress progress = new Progress(
                lastReport.rows(),
                lastReport.snapshotRowsDone(),
                lastReport.snapshotRowsEstimated(),
                lastReport.followsLog(),
                report.lagIsWhole() ? lag.measured(report.lagMillis(), now) : lag.atLeast(report.lagMillis(), now));
        control.progress().accept(progress);
        if (keeper.isDue()) {
            noteSources(report);
            keeper.noteLag(progress.lagMillis());
            keeper.noteSnapshot(progress.snapshotRowsDone(), progress.snapshotRowsEstimated());
            keeper.publish(phase(status, progress));
        }
    }

    private void noteSources(JobReport report) {
        for (PlannedSource source : plan.sources()) {
            keeper.note(source, report.sources().getOrDefault(source.step().id(), SourceDetails.NONE));
        }
    }

    private Phase phase(JobStatus status, Progress progress) {
        // Flink calls a job running as soon as it tries again, so only a checkpoint shows that an outage is over.
        if (status == JobStatus.RESTARTING
                || (lastReport.restarted() && !lastReport.checkpointed())
                || keeper.awaitsRecovery()) {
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
        lastReport = lastReport.orLaterIn(accumulators);
        noteSources(lastReport);
        if (result.getSerializedThrowable().isPresent()) {
            Throwable failure = result.getSerializedThrowable().get();
            if (!RootCause.cameAfterTheSavepoint(failure)) {
                throw RootCause.explain(failure, state);
            } else if (plan.sinks().stream()
                    .anyMatch(sink -> sink.sink().createFlinkSink() instanceof SupportsCommitter)) {
                throw new JobException(
                        "the job failed while it stopped, so its last output may not be committed.\n  Run the same command again soon: it commits that output first.",
                        failure);
            }
            // Every row is in its target and the savepoint is whole: a late message met a task that had ended.
            return new End(stopReason, lastReport.rows(), accumulators);
        } else if (!result.isSuccess()) {
            throw new JobException(
                    "the job was cancelled on the cluster.\n  The same command resumes it from its last checkpoint.");
        }
        boolean stopped = savepoint == null
                ? state.store().holdsSavepointOf(result.getJobId().toHexString())
                : savepoint.handle((path, error) -> error == null).get();
        if (stopped && stopReason == Phase.CAUGHT_UP && !lastReport.caughtUp()) {
            throw new JobException(
                    "the job restarted as it was told to stop, and stopped before it had caught up again.\n  Run the same command again.");
        }
        return new End(stopped ? stopReason : Phase.FINISHED, lastReport.rows(), accumulators);
    }

    private void noteFirstCheckpoint(JobReport report) throws Exception {
        if (checkpointSeen || !report.checkpointed()) {
            return;
        }
        try {
            checkpointSeen = state.store().noteCheckpoint();
        } catch (OutageException storeIsAway) {
            return;
        }
        if (!checkpointSeen && ++looksForACheckpoint == MOST_LOOKS_FOR_A_CHECKPOINT) {
            job.cancel();
            throw new JobException(
                    "the job's checkpoints do not appear in "
                            + state.store().files().show("checkpoints") + ", so it could never resume."
                            + "\n  Give --state a folder that this machine and all of the cluster's share, under the same path.");
        }
    }

    private void stopIfDue(JobReport report) {
        boolean caughtUp = control.untilCaughtUp().getAsBoolean() && report.caughtUp();
        if ((caughtUp || control.stopRequested())
                && (report.tasksRun() || looksForAReport >= MOST_LOOKS_FOR_A_REPORT)
                && !isStopping()) {
            stopReason = caughtUp ? Phase.CAUGHT_UP : Phase.STOPPED;
            savepoint = job.stopWithSavepoint(state.store().savepoints().toString());
        }
    }

    private boolean isStopping() {
        return savepoint != null && !savepoint.isCompletedExceptionally();
    }

    private boolean mustGiveUpLastCheckpoint(JobStatus status) {
        if (stopRequestedAt.isEmpty()) {
            stopRequestedAt = OptionalLong.of(System.nanoTime());
        }
        return status == JobStatus.RESTARTING
                || System.nanoTime() - stopRequestedAt.getAsLong() > LAST_CHECKPOINT_NANOS;
    }

    /** Flink restarts after any fault that is not marked; only an outage deserves it. */
    private void allowRestart(Throwable failure) {
        RuntimeException fault = RootCause.explain(failure, state);
        if (!(fault instanceof OutageException)) {
            throw fault;
        }

        keeper.noteOutage(String.valueOf(fault.getMessage()));
        UserLog.info("outage: " + fault.getMessage() + "\n  Restarting from the last checkpoint.");
    }
}

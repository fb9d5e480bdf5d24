package rhumb.engine.service;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import rhumb.core.table.TableId;
import rhumb.engine.audit.StandingAudit;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.TableChoice;
import rhumb.engine.run.Cluster;
import rhumb.engine.run.Run;
import rhumb.engine.run.RunControl;
import rhumb.engine.run.RunResult;
import rhumb.engine.state.Start;
import rhumb.engine.state.StateFolder;
import rhumb.engine.status.Phase;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Options;

/** The runs of one command. A job's graph knows its tables, so a new one joins by a last checkpoint and a resume. */
final class Succession implements AutoCloseable {
    private final FlinkJob first;
    private final Replanner planner;
    private final StateFolder state;
    private final Optional<Cluster> cluster;
    private final Set<TableId> refused = new HashSet<>();
    private FlinkJob job;
    private long earlierRows;
    private boolean stoppedToJoin;

    Succession(FlinkJob first, Replanner planner, StateFolder state, Optional<Cluster> cluster) {
        this.first = first;
        this.planner = planner;
        this.state = state;
        this.cluster = cluster;
        job = first;
    }

    RunResult execute(Run firstRun, RunControl user) {
        Run run = firstRun;
        while (true) {
            try (NewTables watch = new NewTables(job.plan(), planner, refused)) {
                watch.start();
                RunResult result;
                Plan plan = job.plan();
                try (StandingAudit audit = new StandingAudit(plan, () -> planner.like(plan), state)) {
                    result = run.execute(beside(watch, audit, user), audit::status);
                } catch (JobException failure) {
                    run = withoutDroppedTables(failure);
                    continue;
                }
                earlierRows += result.rows();
                FlinkJob next = result.ending() == RunResult.Ending.STOPPED && stoppedToJoin && !user.stopRequested()
                        ? watch.take()
                        : null;
                if (next == null) {
                    return new RunResult(result.ending(), earlierRows, result.cutShort());
                }
                run = join(next, user);
            }
        }
    }

    private RunControl beside(NewTables watch, StandingAudit audit, RunControl user) {
        stoppedToJoin = false;
        return new RunControl(
                user.untilCaughtUp(),
                () -> {
                    stoppedToJoin |= watch.isReady();
                    boolean stops = stoppedToJoin || user.stopRequested();
                    if (stops) {
                        audit.stop();
                    }
                    return stops;
                },
                now -> user.progress().accept(now.after(earlierRows)),
                user.status()
                        .andThen(audit::note)
                        .andThen(status -> watch.noteFollowing(status.phase() == Phase.STREAMING)));
    }

    private Run join(FlinkJob next, RunControl user) {
        Set<TableId> gained = lacking(job.plan(), next.plan());
        try {
            Run run = prepare(next);
            gained.forEach(table -> UserLog.info(table + " joins the job."));
            return run;
        } catch (JobException | OutageException e) {
            if (!NewTables.isOutage(e)) {
                UserLog.warn(NewTables.cannotJoin(gained, e));
                refused.addAll(gained);
            }
            return resume(user);
        }
    }

    /** The job was running, so it outlasts an outage here as it would anywhere else. */
    private Run resume(RunControl user) {
        Options env = job.plan().env();
        for (int tries = 0; ; tries++) {
            try {
                return prepare(job);
            } catch (JobException | OutageException e) {
                if (!NewTables.isOutage(e)
                        || user.stopRequested()
                        || tries >= env.find(EnvOptions.RETRY_TIMES).orElse(Integer.MAX_VALUE)) {
                    throw e;
                } else if (tries == 0) {
                    UserLog.info("outage: " + e.getMessage() + "\n  Trying again.");
                }
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(
                        env.find(EnvOptions.RETRY_INTERVAL).orElse(1)));
            }
        }
    }

    /** A table that has joined by itself, as a scratch table does, also leaves by itself. Any other failure is thrown. */
    private Run withoutDroppedTables(JobException failure) {
        Set<TableId> joined = lacking(first.plan(), job.plan());
        if (joined.isEmpty()) {
            throw failure;
        }
        try {
            Plan next = planner.like(job.plan());
            Set<TableId> gone = lacking(next, job.plan());
            if (!gone.isEmpty() && joined.containsAll(gone)) {
                return prepare(new FlinkJob(next));
            }
            next.close();
        } catch (JobException | OutageException e) {
            failure.addSuppressed(e);
        }
        throw failure;
    }

    /** Makes it the present job, or else closes its plan. */
    private Run prepare(FlinkJob next) {
        FlinkJob spare = next;
        try {
            Run run = cluster.isEmpty()
                    ? Run.prepareNext(next, state)
                    : Run.prepare(next, state, Start.From.STATE, cluster);
            spare = job;
            job = next;
            return run;
        } finally {
            if (spare != job && spare != first) {
                spare.plan().close();
            }
        }
    }

    /** The tables of the second plan that the first lacks. */
    private static Set<TableId> lacking(Plan plan, Plan other) {
        Set<TableId> tables = TableChoice.ALL.in(other);
        tables.removeAll(TableChoice.ALL.in(plan));
        return tables;
    }

    /** The first plan is the caller's. */
    @Override
    public void close() {
        if (job != first) {
            job.plan().close();
        }
    }
}

package rhumb.engine.service;

import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.plan.Plan;
import rhumb.engine.rebuild.Rebuild;
import rhumb.engine.run.Cluster;
import rhumb.engine.run.Run;
import rhumb.engine.run.RunControl;
import rhumb.engine.run.RunResult;
import rhumb.engine.run.RunResult.Ending;
import rhumb.engine.state.StateFolder;
import rhumb.engine.status.Health;
import rhumb.engine.status.MetricsServer;
import rhumb.engine.status.RunStatus;
import rhumb.spi.JobMode;
import rhumb.spi.error.UserLog;

/** Sees a job's runs to their end, with its log file and its metrics around them. */
final class RunSession implements AutoCloseable {
    private final Plan plan;
    private final Replanner planner;
    private final RunOptions options;
    private final RunObserver observer;
    private final Optional<MetricsServer> server;
    private final Instant began = Instant.now();
    private long filledRows;

    RunSession(Plan plan, Replanner planner, RunOptions options, RunObserver observer) {
        this.plan = plan;
        this.planner = planner;
        this.options = options;
        this.observer = observer;
        server = options.metrics().map(address -> new MetricsServer(address, Health.of(plan), plan.letters()));
    }

    RunResult run(FlinkJob job, StateFolder state) {
        try (LogFile log = new LogFile(state.log(), plan)) {
            Run run = Run.prepare(job, state, options.from(), options.cluster().map(Cluster::at));
            return log.failing(() -> execute(run, job, state));
        }
    }

    RunResult rebuild(Rebuild rebuild) {
        try (LogFile log = new LogFile(rebuild.log(), plan)) {
            Ending ending = log.failing(() -> rebuild.execute(control(status -> {}), observer::comparing));
            if (ending == Ending.STOPPED) {
                return new RunResult(Ending.STOPPED_BEFORE_SWAP, 0, true);
            } else if (ending == Ending.FINISHED) {
                return log.failing(() -> ended(new RunResult(Ending.FINISHED, 0, false)));
            }
        }
        filledRows = rebuild.rows();
        StateFolder state = rebuild.jobState();
        try (LogFile log = new LogFile(state.log(), plan)) {
            return log.failing(() -> {
                FlinkJob job = new FlinkJob(plan);
                return execute(Run.prepareNext(job, state), job, state);
            });
        }
    }

    @Override
    public void close() {
        server.ifPresent(MetricsServer::close);
    }

    private RunResult execute(Run run, FlinkJob job, StateFolder state) {
        RunControl control = control(status -> server.ifPresent(metrics -> metrics.show(status)));
        if (options.untilCaughtUp() || plan.mode() == JobMode.BATCH) {
            return ended(run.execute(control));
        }
        try (Succession runs =
                new Succession(job, planner, state, options.cluster().map(Cluster::at))) {
            return ended(runs.execute(run, control));
        }
    }

    private RunResult ended(RunResult result) {
        plan.letters().flatMap(queue -> queue.summary(began)).ifPresent(UserLog::info);
        return result;
    }

    private RunControl control(Consumer<RunStatus> status) {
        return new RunControl(
                options::untilCaughtUp, observer.starting(), now -> observer.progress(now.after(filledRows)), status);
    }
}

package rhumb.engine.audit;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rhumb.engine.identity.VariableValues;
import rhumb.engine.plan.AuditOptions;
import rhumb.engine.plan.Plan;
import rhumb.engine.state.Start;
import rhumb.engine.state.StateFolder;
import rhumb.engine.status.AuditStatus;
import rhumb.engine.status.RunStatus;
import rhumb.engine.verify.TargetCheck;
import rhumb.spi.error.UserLog;

/** The audit beside one run. All its work is on threads of its own, so the run never waits for it or fails by it. */
public final class StandingAudit implements AutoCloseable {
    /** Enough for a repair to read back what it wrote. A server that is silent must not keep Ctrl-C waiting. */
    private static final Duration LONGEST_STOP = Duration.ofSeconds(1);

    private final Plan plan;
    private final Supplier<Plan> planner;
    private final StateFolder state;
    private final AuditSettings settings;
    private final CountDownLatch stop = new CountDownLatch(1);
    private final List<Auditor> auditors = new CopyOnWriteArrayList<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private volatile @Nullable Ledger ledger;
    private volatile @Nullable RunStatus job;

    /** @param planner plans the job file as it was at the start */
    public StandingAudit(Plan plan, Supplier<Plan> planner, StateFolder state) {
        this.plan = plan;
        this.planner = planner;
        this.state = state;
        settings = AuditSettings.of(plan.env());
    }

    /** Takes each of the run's statuses. The first one starts the audit. */
    public void note(RunStatus status) {
        boolean first = job == null;
        job = status;
        if (!status.phase().isLive()) {
            stop();
        } else if (first && settings.mode() != AuditOptions.Mode.OFF) {
            start("rhumb-audit", this::setUp);
        }
    }

    /** Empty where it is off, or the job has no target that can be read back. */
    public Optional<AuditStatus> status() {
        return Optional.ofNullable(ledger)
                .map(known -> known.status(auditors.stream()
                        .flatMap(auditor -> auditor.checking().stream())
                        .reduce((small, large) -> large)
                        .filter(checking -> stop.getCount() > 0)
                        .orElse(null)));
    }

    /** Does not wait. */
    public void stop() {
        stop.countDown();
    }

    @Override
    public void close() {
        stop();
        long deadline = System.nanoTime() + LONGEST_STOP.toNanos();
        try {
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.forEach(Thread::interrupt);
        Optional.ofNullable(ledger).ifPresent(Ledger::close);
    }

    private void setUp() {
        Map<TargetId, TargetCheck> checks = new LinkedHashMap<>();
        TargetCheck.allOf(plan).forEach(check -> checks.put(TargetId.of(check), check));
        if (checks.isEmpty()) {
            return;
        }
        Optional<String> otherJob = Start.isOutdatedOnCluster(plan)
                ? Optional.of("the job on the cluster is not the one that the job file describes now.")
                : Optional.empty();
        Ledger opened = new Ledger(state.store().files(), settings.repairs());
        checks.forEach((id, check) -> opened.enter(
                id,
                check.target().tables().stream().map(Object::toString).toList(),
                otherJob.or(Scope.of(check)::obstacle)));
        ledger = opened;
        Reporter reporter = new Reporter(opened, VariableValues.of(plan), UserLog.listener());
        Budget budget = new Budget(settings.budget());
        for (Lane lane : Lane.values()) {
            BudgetedPace pace = new BudgetedPace(budget, lane, settings.betweenLooks(), stop);
            Auditor auditor =
                    new Auditor(lane, settings, new CurrentChecks(checks, planner), reporter, pace, this::liveJob);
            auditors.add(auditor);
            start("rhumb-audit-" + lane, auditor);
        }
    }

    /** Beside a job that has ended, every change that it has yet to deliver would pass for a difference. */
    private RunStatus liveJob() {
        RunStatus now = job;
        if (now == null || !now.phase().isLive() || stop.getCount() == 0) {
            throw new CancellationException();
        }
        return now;
    }

    private void start(String name, Runnable work) {
        UserLog.Listener user = UserLog.listener();
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((ended, fault) -> {
            LoggerFactory.getLogger(StandingAudit.class).error("the audit has ended", fault);
            if (stop.getCount() > 0) {
                user.warn("the job goes on without its audit, which has failed. flink.log says why.");
            }
            stop();
        });
        threads.add(thread);
        thread.start();
    }
}

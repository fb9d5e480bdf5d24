package rhumb.engine.audit;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import rhumb.engine.status.AuditStatus;
import rhumb.engine.status.AuditStatus.State;
import rhumb.engine.status.Phase;
import rhumb.engine.status.RunStatus;
import rhumb.engine.verify.RefusedRepairs;
import rhumb.engine.verify.TargetCheck;
import rhumb.engine.verify.Terms;
import rhumb.engine.verify.VerifyRequest;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;
import rhumb.spi.verify.UnmatchableException;

/** Checks the targets of one lane in turn, on a thread of its own, until the audit stops. No fault of a check ends it. */
final class Auditor implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Auditor.class);
    private static final Duration IDLE = Duration.ofMillis(500);
    private static final Duration BETWEEN_SAVES = Duration.ofSeconds(30);
    private static final Duration REFUSALS_LAST = Duration.ofHours(1);
    private static final int FINDINGS_PER_CHECK = 20;

    /** One cause may fail thousands of targets. */
    private static final int MOST_WARNINGS = 5;

    private final Lane lane;
    private final AuditSettings settings;
    private final CurrentChecks checks;
    private final Reporter reporter;
    private final Ledger ledger;
    private final BudgetedPace pace;
    private final Supplier<RunStatus> job;
    private final RefusedRepairs refused = new RefusedRepairs();
    private final Set<TargetId> warnedOf = new HashSet<>();
    private Instant saved = Instant.now();
    private Instant refusalsSince = saved;
    private Instant planned = Instant.EPOCH;
    private volatile AuditStatus.@Nullable Checking checking;

    /** @param job throws a {@link CancellationException} once the audit has stopped */
    Auditor(
            Lane lane,
            AuditSettings settings,
            CurrentChecks checks,
            Reporter reporter,
            BudgetedPace pace,
            Supplier<RunStatus> job) {
        this.lane = lane;
        this.settings = settings;
        this.checks = checks;
        this.reporter = reporter;
        this.pace = pace;
        this.job = job;
        ledger = reporter.ledger();
    }

    Optional<AuditStatus.Checking> checking() {
        return Optional.ofNullable(checking)
                .map(check -> new AuditStatus.Checking(check.target(), check.began(), pace.rowsRead()));
    }

    @Override
    public void run() {
        // What a comparison warns a person of would come again with every check, so it only goes to the log.
        try (UserLog.Scope unused = UserLog.sendTo(new Unheard());
                checks) {
            pace.pause(settings.firstDelay());
            while (true) {
                Optional<Ledger.Turn> due = ledger.next(lane)
                        .filter(turn -> hasPassed(settings.interval(), turn.since()))
                        .filter(turn -> job.get().phase() == Phase.STREAMING);
                due.ifPresent(turn -> attempt(turn.id()));
                if (due.isEmpty() || hasPassed(BETWEEN_SAVES, saved)) {
                    ledger.save();
                    saved = Instant.now();
                }
                pace.pause(due.isPresent() ? Duration.ZERO : IDLE);
            }
        } catch (CancellationException stopped) {
            // Its work is over.
        }
    }

    private void attempt(TargetId id) {
        pace.beginCheck();
        try {
            check(id);
        } catch (UnmatchableException e) {
            reporter.gaveUp(id, State.SKIPPED, String.valueOf(e.getMessage()));
        } catch (InterruptedException e) {
            throw new CancellationException();
        } catch (RuntimeException e) {
            // A connector may have wrapped what the pace threw, so the exception does not tell why the check ended.
            var unused = job.get();
            if (pace.fittingLane().compareTo(lane) > 0) {
                pace.chargeFittingLane();
                ledger.moveToLargeLane(id);
            } else {
                failed(id, e);
            }
        } finally {
            checking = null;
        }
    }

    private void check(TargetId id) throws InterruptedException {
        TargetCheck check = checks.of(id);
        if (checks.mayBeAhead(check)) {
            check.awaitDelivery(job, pace);
            checks.noteDelivered(check);
        }
        if (hasPassed(REFUSALS_LAST, refusalsSince)) {
            refused.forget();
            refusalsSince = Instant.now();
        }
        Scope scope = Scope.of(check);
        VerifyRequest request = new VerifyRequest(
                settings.repairs() ? VerifyRequest.Action.REPAIR : VerifyRequest.Action.CHECK,
                FINDINGS_PER_CHECK,
                Duration.ofSeconds(VerifyRequest.DEFAULT_PATIENCE_SECONDS));
        Instant began = Instant.now();
        checking = new AuditStatus.Checking(id.target(), began, 0);
        TargetCheck.Outcome outcome =
                check.run(request, new Terms(scope.excuses(), settings.mostDeletedShare(), refused), job, pace);
        reporter.ended(id, scope, pace.fittingLane(), began, outcome);
    }

    private void failed(TargetId id, RuntimeException failure) {
        LOG.info("the audit cannot check {}", id.target(), failure);
        boolean outage =
                ExceptionUtils.findThrowable(failure, OutageException.class).isPresent();
        if (outage) {
            pace.forgive();
        }
        if (hasOtherColumns(id)) {
            return;
        }
        String reason = failure instanceof JobException || outage
                ? String.valueOf(failure.getMessage())
                : "an error that Rhumb did not expect, " + failure.getClass().getName()
                        + ". flink.log has the whole of it.";
        // The job tells of its own outages, and a first failure may be a passing one.
        if (!outage && ledger.of(id).state() == State.FAILED && warnedOf.size() < MOST_WARNINGS && warnedOf.add(id)) {
            reporter.warnOfFailure(id, reason);
        }
        reporter.gaveUp(id, State.FAILED, reason);
    }

    /** A new plan also has new connections. */
    private boolean hasOtherColumns(TargetId id) {
        if (!hasPassed(settings.interval(), planned)) {
            return false;
        }
        try {
            return checks.planAnew(id);
        } catch (RuntimeException e) {
            LOG.info("the audit cannot plan the job", e);
            if (ExceptionUtils.findThrowable(e, OutageException.class).isPresent()) {
                pace.forgive();
            }
            return false;
        } finally {
            planned = Instant.now();
        }
    }

    private static boolean hasPassed(Duration time, Instant since) {
        return !Instant.now().isBefore(since.plus(time));
    }

    private static final class Unheard implements UserLog.Listener {
        @Override
        public void warn(String message) {
            LOG.debug(message);
        }

        @Override
        public void info(String message) {
            LOG.debug(message);
        }
    }
}

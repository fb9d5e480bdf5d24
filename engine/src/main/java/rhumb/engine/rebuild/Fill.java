package rhumb.engine.rebuild;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.plan.Plan;
import rhumb.engine.run.Progress;
import rhumb.engine.run.Run;
import rhumb.engine.run.RunControl;
import rhumb.engine.run.RunResult;
import rhumb.engine.run.RunResult.Ending;
import rhumb.engine.state.StateFolder;
import rhumb.engine.verify.Counts;
import rhumb.engine.verify.Verification;
import rhumb.engine.verify.Verifier;
import rhumb.engine.verify.VerifyRequest;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** The runs that fill the new targets and prove them right. */
final class Fill implements AutoCloseable {
    private static final int DIFFERENCES_SHOWN = 5;

    private final Plan whole;

    private final FlinkJob job;
    private final StateFolder state;
    private final Run first;
    private long rows;

    /** @param job the part of the whole plan that carries the rebuilt tables */
    Fill(Plan whole, FlinkJob job, StateFolder state) {
        this.whole = whole;

        this.job = job;
        this.state = state;
        first = Run.prepareNext(job, state);
    }

    static JobException unverifiable(List<String> reasons) {
        return new JobException(String.join("\n", reasons) + "\n  A rebuild swaps in only what it has verified.");
    }

    /** Throws where the new targets are not what the job would write. */
    Ending fillAndVerify(RunControl control, Consumer<String> progress) {
        UserLog.info("Filling "
                + job.plan().sinks().stream()
                        .flatMap(sink -> sink.sink().targets().stream())
                        .map(Target::describe)
                        .collect(Collectors.joining(", "))
                + ".");
        Ending ending = run(first, control, () -> true, control.progress());
        if (ending == Ending.STOPPED) {
            return ending;
        }
        UserLog.info("Filled. Verifying.");
        FutureTask<Verification> check =
                new FutureTask<>(() -> new Verifier(job.plan()).run(VerifyRequest.REPAIR, progress));
        Thread checker = new Thread(check, "rebuild-verify");
        checker.setDaemon(true);
        try {
            if (ending == Ending.FINISHED) {
                checker.start();
            } else {
                // Beside a running job, by whose progress a row in flight is told from a wrong one.
                Runnable startOnce = () -> {
                    if (checker.getState() == Thread.State.NEW) {
                        checker.start();
                    }
                };
                ending = run(Run.prepareNext(job, state), control, check::isDone, unused -> startOnce.run());
                startOnce.run();
            }
            while (!check.isDone() && !control.stopRequested()) {
                checker.join(50);
            }
            if (control.stopRequested()) {
                return Ending.STOPPED;
            }
            judge(check.get());
            return ending;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Ending.STOPPED;
        } finally {
            check.cancel(true);
        }
    }

    Ending catchUp(RunControl control) {
        return run(Run.prepareNext(job, state), control, () -> true, control.progress());
    }

    /** How many its runs have emitted. */
    long rows() {
        return rows;
    }

    @Override
    public void close() {
        whole.close();
    }

    /** Only a row that cannot be written may differ, and only as many as the fill has set aside. */
    private void judge(Verification verification) {
        if (!verification.skipped().isEmpty()) {
            throw unverifiable(verification.skipped());
        }
        Counts counts = verification.total();
        long left = counts.differences() - counts.repaired();
        long letters = job.plan().letters().map(DeadLetterQueue::count).orElse(0L);
        if (counts.undecided() > 0 || left > Math.min(counts.refused(), letters)) {
            throw new JobException("the new index differs from the source in " + (left + counts.undecided())
                    + " rows, so the old one still serves."
                    + verification.differences().stream()
                            .filter(difference -> !difference.repaired())
                            .limit(DIFFERENCES_SHOWN)
                            .map(difference -> "\n  " + difference.target() + ", " + difference.row() + ": "
                                    + Objects.requireNonNullElse(difference.reason(), difference.kind()))
                            .collect(Collectors.joining())
                    + "\n  Mend them, and run the same command again.");
        }
        UserLog.info(String.format(Locale.ROOT, "Verified %,d rows", counts.checked())
                + (counts.repaired() == 0 ? "" : ", and repaired " + counts.repaired())
                + (left == 0 ? "." : "; " + left + " are set aside as dead letters."));
    }

    /** Runs until it has caught up and is done, unless the user stops it. */
    private Ending run(Run run, RunControl user, BooleanSupplier done, Consumer<Progress> progress) {
        RunResult result =
                run.execute(new RunControl(done, user.stop(), now -> progress.accept(now.after(rows)), user.status()));
        rows += result.rows();
        return result.ending() == Ending.TAKEN_OVER ? Ending.STOPPED : result.ending();
    }
}

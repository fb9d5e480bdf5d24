package rhumb.cli;

import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import rhumb.engine.plan.Plan;
import rhumb.engine.run.Outcome;
import rhumb.engine.run.Progress;
import rhumb.engine.run.Run;
import rhumb.engine.run.RunControl;
import rhumb.engine.status.Health;
import rhumb.engine.status.MetricsServer;
import rhumb.engine.status.RunStatus;
import rhumb.spi.JobMode;

/** What the user has of a running job: its progress, its metrics, Ctrl-C, and the last word on how it ended. */
final class RunConsole implements AutoCloseable {
    private final Terminal terminal;
    private final Messages messages;
    private final boolean untilCaughtUp;
    private final @Nullable MetricsServer server;
    private final long startedNanos;

    /**
     * @param metrics the value of {@code --metrics}
     * @param startedNanos when the command began
     */
    RunConsole(
            Terminal terminal, Messages messages, boolean untilCaughtUp, @Nullable String metrics, long startedNanos) {
        this.terminal = terminal;
        this.messages = messages;
        this.untilCaughtUp = untilCaughtUp;
        this.server = metrics == null ? null : new MetricsServer(metrics);
        this.startedNanos = startedNanos;
    }

    /** For runs that come before the job's own: it shows their progress, and stops them at Ctrl-C. */
    RunControl watcher() {
        return new Watcher(terminal.stopSignal().listen(), Health.ofFill());
    }

    /** Sees the job's run to its end, and gives the exit code. */
    int execute(Run run, Plan plan) {
        BooleanSupplier signal = terminal.stopSignal().listen();
        Outcome outcome;
        try {
            outcome = run.execute(new Watcher(signal, Health.of(plan)));
            reportLetters(plan);
        } catch (RuntimeException e) {
            messages.error(e);
            return ExitCode.FAILED;
        }
        messages.progress("");
        String summary =
                (outcome.rows().isPresent() ? Figures.rows(outcome.rows().getAsLong()) + " in " : "") + elapsed();
        // Whoever waits for a job to end, as cron does, must not take a stop for that end.
        boolean cutShort =
                outcome.ending() == Outcome.Ending.STOPPED && (plan.mode() == JobMode.BATCH || untilCaughtUp);
        messages.print(
                switch (outcome.ending()) {
                    case FINISHED -> "Done: " + summary + ".";
                    case CAUGHT_UP -> "Caught up: " + summary + ".";
                    case STOPPED ->
                        (cutShort ? "Stopped before the end: " : "Stopped: ")
                                + summary
                                + (run.isTakenOver()
                                        ? ". A rebuild takes this job over."
                                        : ". The same command resumes.");
                });
        return cutShort ? ExitCode.FAILED : ExitCode.DONE;
    }

    void reportLetters(Plan plan) {
        Instant began = Instant.now().minusNanos(System.nanoTime() - startedNanos);
        plan.letters().flatMap(letters -> letters.summary(began)).ifPresent(messages::print);
    }

    String elapsed() {
        return Figures.time((System.nanoTime() - startedNanos) / 1_000_000);
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
    }

    private final class Watcher implements RunControl {
        private final BooleanSupplier stop;
        private final Health health;
        private final ProgressThrottle throttle = new ProgressThrottle(terminal, messages);
        private final ProgressLine line = new ProgressLine(System.nanoTime());

        Watcher(BooleanSupplier stop, Health health) {
            this.health = health;
            this.stop = stop;
        }

        @Override
        public boolean untilCaughtUp() {
            return untilCaughtUp;
        }

        @Override
        public boolean stopRequested() {
            return stop.getAsBoolean();
        }

        @Override
        public void status(RunStatus status) {
            if (server != null) {
                server.show(status, health);
            }
        }

        @Override
        public void progress(Progress progress) {
            throttle.offer(() -> stopRequested()
                    ? "taking a last checkpoint; Ctrl-C again stops at once"
                    : line.at(System.nanoTime(), progress));
        }
    }
}

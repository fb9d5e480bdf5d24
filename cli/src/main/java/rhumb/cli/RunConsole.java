package rhumb.cli;

import java.util.function.BooleanSupplier;
import rhumb.engine.run.Progress;
import rhumb.engine.run.RunResult;
import rhumb.engine.service.RunObserver;
import rhumb.spi.error.Figures;

/** What the user has of a running job: its progress, Ctrl-C, and the last word on how it ended. */
final class RunConsole implements RunObserver {
    private final long startedNanos = System.nanoTime();
    private final Terminal terminal;
    private final Messages messages;
    private final ProgressThrottle comparing;
    private ProgressThrottle running;
    private ProgressLine line = new ProgressLine(startedNanos);
    private BooleanSupplier stop = () -> false;

    RunConsole(Terminal terminal, Messages messages) {
        this.terminal = terminal;
        this.messages = messages;
        comparing = new ProgressThrottle(terminal, messages);
        running = comparing;
    }

    @Override
    public BooleanSupplier starting() {
        running = new ProgressThrottle(terminal, messages);
        line = new ProgressLine(System.nanoTime());
        stop = terminal.stopSignal().listen();
        return stop;
    }

    @Override
    public void progress(Progress progress) {
        running.offer(() -> stop.getAsBoolean()
                ? "taking a last checkpoint; Ctrl-C again stops at once"
                : line.at(System.nanoTime(), progress));
    }

    @Override
    public void comparing(String text) {
        comparing.offer(() -> text);
    }

    /** Gives the exit code. */
    int report(RunResult result) {
        String time = Figures.time((System.nanoTime() - startedNanos) / 1_000_000);
        String summary = Figures.rows(result.rows()) + " in " + time;
        String stopped = (result.cutShort() ? "Stopped before the end: " : "Stopped: ") + summary;
        messages.endProgress();
        messages.print(
                switch (result.ending()) {
                    case FINISHED -> "Done: " + summary + ".";
                    case CAUGHT_UP -> "Caught up: " + summary + ".";
                    case STOPPED -> stopped + ". The same command resumes.";
                    case TAKEN_OVER -> stopped + ". A rebuild takes this job over.";
                    case REBUILT -> "Done: rebuilt in " + time + ".";
                    case STOPPED_BEFORE_SWAP ->
                        "Stopped before the swap: the old index still serves. The same command resumes.";
                });
        return result.cutShort() ? ExitCode.FAILED : ExitCode.DONE;
    }
}

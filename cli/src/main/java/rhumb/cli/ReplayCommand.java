package rhumb.cli;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import rhumb.engine.plan.Plan;
import rhumb.engine.replay.Replay;

@Command(
        name = "replay",
        description =
                "Sends the current row of each dead letter again, and removes the letters that are mended. The job may run meanwhile. Exit code 1 means that letters remain.",
        footer = "%nExample:%n  rhumb replay cities.conf")
final class ReplayCommand implements Callable<Integer> {
    private static final int REASONS_SHOWN = 10;

    private final Terminal terminal;

    @Mixin
    private JobArguments arguments = new JobArguments();

    @Mixin
    private NoRunFlags runFlags = new NoRunFlags();

    ReplayCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        return Messages.during(terminal, messages -> {
            runFlags.refuse("replay");
            try (Plan plan = arguments.plan(terminal.environment())) {

                return replay(new Replay(plan), messages);
            }
        });
    }

    private int replay(Replay replay, Messages messages) {
        Replay.Result result;
        try {
            result = replay.run();
        } catch (RuntimeException e) {
            messages.error(e);
            return ExitCode.FAILED;
        }
        List<String> remaining = result.remaining();
        remaining.stream().limit(REASONS_SHOWN).forEach(messages::print);
        terminal.out()
                .println("Mended " + Figures.rows(result.mended()) + ". "
                        + (remaining.isEmpty()
                                ? "No dead letter is left"
                                : Figures.rows(remaining.size()) + " still set aside")
                        + " in " + replay.path() + ".");
        return remaining.isEmpty() ? ExitCode.DONE : ExitCode.FAILED;
    }
}

package rhumb.cli;

import java.util.List;
import picocli.CommandLine.Command;
import rhumb.engine.replay.Replay;
import rhumb.spi.error.Figures;

@Command(
        name = "replay",
        description =
                "Sends the current row of each dead letter again, and removes the letters that are mended. The job may run meanwhile. Exit code 1 means that letters remain.",
        footer = "%nExample:%n  rhumb replay cities.conf")
final class ReplayCommand extends JobCommand implements Subcommand {
    private static final int REASONS_SHOWN = 10;

    @Override
    public int run(Terminal terminal, Messages messages) {
        ProgressThrottle progress = new ProgressThrottle(terminal, messages);
        Replay.Result result = job(terminal.environment()).replay(line -> progress.offer(() -> line));
        messages.endProgress();
        List<String> remaining = result.remaining();
        remaining.stream().limit(REASONS_SHOWN).forEach(messages::print);
        String left =
                remaining.isEmpty() ? "No dead letter is left" : Figures.rows(remaining.size()) + " still set aside";
        terminal.out().println("Mended " + Figures.rows(result.mended()) + ". " + left + " in " + result.file() + ".");
        return remaining.isEmpty() ? ExitCode.DONE : ExitCode.FAILED;
    }
}

package rhumb.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Prints a script that completes commands and flags in bash and zsh.",
        footer = "%nExample:%n  source <(rhumb completion)")
final class CompletionCommand implements Subcommand {
    @Override
    public int run(Terminal terminal, Messages messages) {
        terminal.out().print(AutoComplete.bash("rhumb", Main.commandLine()));
        return ExitCode.DONE;
    }
}

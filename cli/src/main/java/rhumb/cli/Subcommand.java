package rhumb.cli;

/** One command of {@code rhumb}, with its flags parsed. */
interface Subcommand {
    /** Gives the exit code. What it throws is printed as one message. */
    int run(Terminal terminal, Messages messages);
}

package rhumb.cli;

import java.io.PrintStream;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.logging.ConsoleHandler;
import java.util.logging.Logger;
import rhumb.engine.service.FailureException;
import rhumb.spi.error.UserLog;

/** Standard error for one command: messages, each warning once, and beneath them the line of progress. */
final class Messages implements UserLog.Listener, AutoCloseable {
    private static final Logger ROOT = Logger.getLogger("");

    private static final String ERASE_LINE = "\r\u001B[K";
    private static final int MOST_REMEMBERED = 10_000;

    private final Terminal terminal;
    private final Set<String> warned = new HashSet<>();
    private final UserLog.Scope scope;
    private String progress = "";

    /** From here on, only what is meant for the user reaches the terminal. */
    Messages(Terminal terminal) {
        this.terminal = terminal;
        Arrays.stream(ROOT.getHandlers())
                .filter(ConsoleHandler.class::isInstance)
                .forEach(ROOT::removeHandler);
        scope = UserLog.sendTo(this);
    }

    @Override
    public synchronized void warn(String message) {
        // The log file, if one is open, gets the messages too.
        LOGGER.warn(message);
        if (warned.size() == MOST_REMEMBERED) {
            warned.clear();
        }
        if (warned.add(message)) {
            print("warning: " + message);
        }
    }

    @Override
    public void info(String message) {
        LOGGER.info(message);
        print(message);
    }

    @Override
    public PrintStream output() {
        return terminal.out();
    }

    synchronized void print(String message) {
        terminal.err().print((progress.isEmpty() ? "" : ERASE_LINE) + message + "\n" + progress);
        terminal.err().flush();
    }

    void error(RuntimeException fault) {
        endProgress();
        print(FailureException.messageOf(fault));
    }

    /** Draws over the last such line in a terminal, and is an ordinary line elsewhere. */
    synchronized void progress(String line) {
        if (terminal.interactive()) {
            progress = line;
            terminal.err().print(ERASE_LINE + line);
            terminal.err().flush();
        } else {
            print(line);
        }
    }

    synchronized void endProgress() {
        if (!progress.isEmpty()) {
            progress("");
        }
    }

    @Override
    public void close() {
        scope.close();
    }
}

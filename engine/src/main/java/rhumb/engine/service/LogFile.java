package rhumb.engine.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import rhumb.engine.identity.VariableValues;
import rhumb.engine.plan.Plan;
import rhumb.spi.error.UserLog;

/**
 * Takes Flink's log, and Rhumb's, from one job's threads while it is open. The last lines of Flink's shutdown come from a
 * thread that Netty shares in the JVM, and may go to another job's. A full file is renamed to end in {@code .1},
 * replacing the one before.
 */
final class LogFile extends Handler implements AutoCloseable {
    private static final long MOST_BYTES = 16 << 20;
    private static final Logger ROOT = Logger.getLogger("");

    private final UserLog.Listener job = UserLog.listener();
    private final Path file;
    private final UnaryOperator<String> concealment;
    private final SimpleFormatter parameters = new SimpleFormatter();

    LogFile(Path file, Plan plan) {
        concealment = VariableValues.of(plan)::conceal;
        this.file = file;
        ROOT.addHandler(this);
    }

    /** Does work whose faults are failures, and logs each whole. */
    <T> T failing(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            LogRecord failure = new LogRecord(Level.SEVERE, "the command failed");
            failure.setLoggerName("rhumb");
            failure.setThrown(e);
            publish(failure);
            throw new FailureException(e);
        }
    }

    @Override
    public synchronized void publish(LogRecord record) {
        if (!UserLog.listener().equals(job)) {
            return;
        }
        StringWriter text = new StringWriter()
                .append(record.getInstant() + " " + record.getLevel() + " " + record.getLoggerName() + " "
                        + parameters.formatMessage(record) + "\n");
        if (record.getThrown() != null) {
            record.getThrown().printStackTrace(new PrintWriter(text));
        }
        try {
            Files.write(
                    file,
                    concealment.apply(text.toString()).getBytes(UTF_8),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
            if (Files.size(file) > MOST_BYTES) {
                Files.move(file, file.resolveSibling(file.getFileName() + ".1"), StandardCopyOption.REPLACE_EXISTING);
            }
        } catch (IOException ignored) {
            // A folder that takes no log takes no checkpoint either, and that is reported.
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        ROOT.removeHandler(this);
    }
}

package rhumb.spi.error;

import java.io.PrintStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import rhumb.core.Internal;

/**
 * Messages for the person who runs the job, from planning or from any task. The command line prints them to standard
 * error, each distinct warning once; on a cluster they are in Flink's logs.
 *
 * <p>A message goes to the job that started its thread, directly or through other threads. So a thread that several
 * jobs share, as in a static pool, must send none: it hands its result to a thread of the job.
 */
public final class UserLog {
    /** The SLF4J logger that takes the messages which nobody listens to. */
    public static final String LOGGER_NAME = "rhumb.user";

    private static final Logger LOG = LoggerFactory.getLogger(LOGGER_NAME);

    /** Each job in this process has a Flink of its own, whose threads descend from the one that runs the job. */
    private static final InheritableThreadLocal<@Nullable Scope> SCOPE = new InheritableThreadLocal<>();

    /** Takes the messages of one job or command, from any of its threads. */
    @Internal
    public interface Listener {
        Listener LOGGER = new Listener() {
            @Override
            public void warn(String message) {
                LOG.warn(message);
            }

            @Override
            public void info(String message) {
                LOG.info(message);
            }
        };

        void warn(String message);

        void info(String message);

        default PrintStream output() {
            return System.out;
        }
    }

    /** The time for which a listener listens. The thread that opened it closes it. */
    @Internal
    public static final class Scope implements AutoCloseable {
        private final @Nullable Scope outer = SCOPE.get();
        private volatile Listener listener;

        private Scope(Listener listener) {
            this.listener = listener;
        }

        @Override
        public void close() {
            // A thread that outlives the job neither reaches its listener nor keeps it from being collected.
            listener = Listener.LOGGER;
            SCOPE.set(outer);
        }
    }

    private UserLog() {}

    public static void warn(String message) {
        listener().warn(message);
    }

    public static void info(String message) {
        listener().info(message);
    }

    /** The standard output of this thread's job. */
    @Internal
    public static PrintStream output() {
        return listener().output();
    }

    /** Gives the listener the messages of this thread, and of the threads that it starts from now on. */
    @Internal
    public static Scope sendTo(Listener listener) {
        Scope scope = new Scope(listener);
        SCOPE.set(scope);
        return scope;
    }

    /** Who takes this thread's messages. */
    @Internal
    public static Listener listener() {
        Scope scope = SCOPE.get();
        return scope == null ? Listener.LOGGER : scope.listener;
    }
}

package rhumb.cli.console;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rhumb.engine.service.FailureException;
import rhumb.engine.service.JobService;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** One action on a job, from its start to its outcome. It takes what the command would print. */
final class Task implements UserLog.Listener {
    private static final int MOST_MESSAGES = 20;

    private final long id;
    private final Action action;
    private final String table;
    private final String key;
    private final long began = System.currentTimeMillis();
    private final Set<String> messages = new LinkedHashSet<>();
    private String progress = "checking the job against its servers";
    private boolean stopping;
    private @Nullable Long ended;
    private @Nullable ObjectNode outcome;
    private @Nullable String error;

    Task(long id, Action action, String table, String key) {
        this.id = id;
        this.action = action;
        this.table = table;
        this.key = key;
    }

    long id() {
        return id;
    }

    Action action() {
        return action;
    }

    void run(JobService job) {
        ObjectNode result = null;
        String fault = "Rhumb failed unexpectedly.\n  See the terminal that runs the console.";
        try (UserLog.Scope scope = UserLog.sendTo(this)) {
            result = action.run(job, table, key, this::advance);
        } catch (RuntimeException e) {
            fault = FailureException.messageOf(e);
        } finally {
            end(result, fault);
        }
    }

    /** It ends at its next line of progress. An interrupt would close files in the middle of a write. */
    synchronized void stop() {
        stopping = true;
    }

    synchronized boolean hasEnded() {
        return ended != null;
    }

    @Override
    public synchronized void warn(String message) {
        if (messages.size() < MOST_MESSAGES) {
            messages.add(message);
        }
    }

    @Override
    public void info(String message) {
        warn(message);
    }

    synchronized ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("id", id)
                .put("action", action.label())
                .put("table", table)
                .put("key", key)
                .put("began", began)
                .put("ended", ended)
                .put("progress", progress)
                .put("stopped", stopping && outcome == null)
                .put("error", error);
        messages.forEach(json.putArray("messages")::add);
        return json.set("outcome", outcome);
    }

    private synchronized void advance(String line) {
        if (stopping) {
            throw new JobException(
                    action == Action.RESYNC ? "The waiting has ended. The job goes on with the resync." : "Stopped.");
        }
        progress = line;
    }

    private synchronized void end(@Nullable ObjectNode result, String fault) {
        ended = System.currentTimeMillis();
        outcome = result;
        error = result == null ? fault : null;
    }
}

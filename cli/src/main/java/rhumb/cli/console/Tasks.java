package rhumb.cli.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.List;
import rhumb.engine.service.JobService;
import rhumb.spi.error.JobException;

/** A job's latest task of each action, the newest first. They outlast a reload of the page. */
final class Tasks {
    private final List<Task> tasks = new ArrayList<>();
    private long started;

    /** A look-up takes the place of one that is under way. Any other action is refused then. */
    synchronized void start(JobService job, Action action, String table, String key) {
        for (Task earlier : List.copyOf(tasks)) {
            if (earlier.action() == action) {
                if (action != Action.EXPLAIN && !earlier.hasEnded()) {
                    throw new JobException(
                            "a " + action.label() + " of this job is under way.\n  Wait for it, or stop it.");
                }
                earlier.stop();
                tasks.remove(earlier);
            }
        }
        Task task = new Task(++started, action, table, key);
        tasks.add(0, task);
        new Thread(() -> task.run(job), "console " + action.label()).start();
    }

    /** Stops a task that is under way, and forgets one that has ended. */
    synchronized void close(long id) {
        tasks.removeIf(task -> task.id() == id && task.hasEnded());
        tasks.stream().filter(task -> task.id() == id).forEach(Task::stop);
    }

    synchronized void stopAll() {
        tasks.forEach(Task::stop);
    }

    synchronized ArrayNode json() {
        ArrayNode json = JsonNodeFactory.instance.arrayNode();
        tasks.forEach(task -> json.add(task.json()));
        return json;
    }
}

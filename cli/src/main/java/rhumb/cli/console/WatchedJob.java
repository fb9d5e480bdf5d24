package rhumb.cli.console;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.cli.console.JobFolder.Described;
import rhumb.cli.console.JobFolder.Found;
import rhumb.engine.deadletter.DeadLetterCounter;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.plan.Outline;
import rhumb.engine.plan.Step;
import rhumb.engine.service.FailureException;
import rhumb.engine.service.JobService;
import rhumb.engine.status.AuditStatus;
import rhumb.engine.status.RunStatus;
import rhumb.engine.status.StatusJson;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionType;

/** One job of the console: its latest status, its past, and what the page has asked of it. */
final class WatchedJob {
    /** The only options that reach the page. Others may hold a secret. */
    private static final List<Option<String>> NAMING_A_TARGET = Stream.of("index", "topic", "table")
            .map(name -> Option.of(name, OptionType.TEXT, ""))
            .toList();

    /**
     * What one look has seen.
     *
     * @param letters how many are open
     * @param fault why the status cannot be read
     */
    private record Seen(
            @Nullable RunStatus status,
            @Nullable Long letters,
            @Nullable String fault) {}

    private final JobFolder folder;
    private final Pace pace = new Pace();
    private final Tasks tasks = new Tasks();
    private volatile Found found;
    private volatile Seen seen = new Seen(null, null, null);
    private Optional<DeadLetterQueue> counted = Optional.empty();
    private Optional<DeadLetterCounter> counter = Optional.empty();

    WatchedJob(Found found, JobFolder folder) {
        this.found = found;
        this.folder = folder;
    }

    /** The state's folder where there is one, since a file may be run with several. */
    static String idOf(Found found, JobFolder folder) {
        return folder.shown(
                found.state() != null
                        ? found.state()
                        : requireNonNull(found.file()).path());
    }

    void update(Found now) {
        found = now;
    }

    Tasks tasks() {
        return tasks;
    }

    /** For one thread. */
    void look() {
        Path state = found.state();
        if (state == null) {
            return;
        }
        try {
            RunStatus status = JobService.statusIn(state);
            pace.note(status, Instant.now());
            seen = new Seen(status, countLetters(status), null);
        } catch (RuntimeException e) {
            seen = new Seen(null, null, FailureException.messageOf(e));
        }
    }

    Optional<DeadLetterQueue> letters() {
        return Optional.ofNullable(seen.status()).flatMap(JobService::lettersOf);
    }

    /** Refuses a job whose file is not here. */
    JobService service() {
        Found job = found;
        if (job.file() == null) {
            throw new JobException(faults().get(0));
        }
        JobService service = folder.serviceOf(job.file().path(), job.state());
        Path state = job.state();
        return state == null ? service : service.beside(statusIn(state));
    }

    /** Its line in the list of jobs. */
    ObjectNode summary() {
        Found job = found;
        Seen now = seen;
        Optional<RunStatus> status = Optional.ofNullable(now.status());
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("id", idOf(job, folder))
                .put("name", job.name())
                .put("file", job.file() == null ? null : folder.shown(job.file().path()))
                .put("state", job.state() == null ? null : folder.shown(job.state()))
                .put("phase", status.map(run -> run.phase().label()).orElse(null))
                .put("live", status.filter(run -> run.phase().isLive()).isPresent())
                .put("lagMillis", status.map(RunStatus::lagMillis).orElse(null))
                .put("rate", pace.rate())
                .put("letters", now.letters())
                .put("unreadable", now.fault())
                .put(
                        "unequal",
                        status.map(RunStatus::audit).stream()
                                .flatMap(audit -> audit.targets().stream())
                                .map(AuditStatus.TargetAudit::state)
                                .filter(state ->
                                        state == AuditStatus.State.DIFFERENT || state == AuditStatus.State.HELD)
                                .count());
        faults().forEach(json.putArray("faults")::add);
        return json;
    }

    ObjectNode json() {
        ObjectNode json = summary();
        json.set(
                "status", Optional.ofNullable(seen.status()).map(StatusJson::of).orElse(null));
        ArrayNode steps = json.putArray("steps");
        Optional.ofNullable(found.file())
                .ifPresent(file -> file.outline().steps().forEach(node -> describe(node, steps.addObject())));
        json.setAll(pace.json());
        return json.set("tasks", tasks.json());
    }

    /** The first look may not have ended yet. */
    private RunStatus statusIn(Path state) {
        return Optional.ofNullable(seen.status()).orElseGet(() -> JobService.statusIn(state));
    }

    private List<String> faults() {
        Found job = found;
        Described file = job.file();
        return file != null
                ? file.outline().faults()
                : List.of("no one file under " + folder.root() + " is known to be that of the job \"" + job.name()
                        + "\".\n  Start the console on the folder that holds it, with the variables that its name needs."
                        + " If two jobs have this name, give each its own job.name.");
    }

    private @Nullable Long countLetters(RunStatus status) {
        Optional<DeadLetterQueue> queue = JobService.lettersOf(status);
        if (!queue.equals(counted)) {
            counted = queue;
            counter = queue.map(DeadLetterCounter::new);
        }
        return counter.flatMap(letters -> letters.now().stream().boxed().findFirst())
                .orElse(null);
    }

    private static void describe(Outline.Node node, ObjectNode json) {
        Step step = node.step();
        json.put("id", step.id())
                .put("role", step.role())
                .put("connector", step.writtenAs())
                .put("label", step.label())
                .put("line", step.location().line());
        node.inputs().forEach(json.putArray("inputs")::add);
        for (Option<String> option : NAMING_A_TARGET) {
            new Faults()
                    .attempt(() -> step.options().find(option))
                    .flatMap(value -> value)
                    .ifPresent(value -> json.put("target", option.name() + " " + value));
        }
    }
}

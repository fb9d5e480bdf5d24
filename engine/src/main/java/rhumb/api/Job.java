package rhumb.api;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import rhumb.api.explain.Explanation;
import rhumb.core.table.CatalogTable;
import rhumb.engine.check.CheckReport;
import rhumb.engine.check.JobCheck;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.plan.TableChoice;
import rhumb.engine.rebuild.Rebuild;
import rhumb.engine.replay.Replay;
import rhumb.engine.run.RunResult;
import rhumb.engine.service.JobService;
import rhumb.engine.service.RunOptions;
import rhumb.engine.verify.VerifyRequest;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.storage.Storage;

/**
 * A job file, with the commands of {@code rhumb} as methods that work in this process. It is immutable, and several
 * threads may use it at once. What is refused or fails throws a {@link JobException} whose message is meant for the
 * user. Messages go to the SLF4J logger {@link UserLog#LOGGER_NAME}, or else to {@link #withListener a listener}.
 */
public final class Job {
    private final Path file;
    private final Map<String, String> variables;
    private final Optional<Path> state;
    private final Consumer<Message> listener;

    private Job(Path file, Map<String, String> variables, Optional<Path> state, Consumer<Message> listener) {
        this.file = file;
        this.variables = Map.copyOf(variables);
        this.state = state;
        this.listener = listener;
    }

    public static Job of(Path file) {
        return new Job(file, Map.of(), Optional.empty(), Job::log);
    }

    /** Fills <code>${name}</code>, ahead of the environment. */
    public Job withVariable(String name, String value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(name, value);
        return new Job(file, more, state, listener);
    }

    /** Keeps the checkpoints there, and not in {@code .rhumb/<job name>}. */
    public Job withState(Path folder) {
        return new Job(file, variables, Optional.of(folder), listener);
    }

    /** As {@code --state} does: a folder, or {@code s3://BUCKET/PATH}. */
    public Job withState(String location) {
        return withState(Storage.path(location));
    }

    /** Takes this job's messages, and no other's. The job's threads call it, several at once, and wait for it. */
    public Job withListener(Consumer<Message> newListener) {
        return new Job(file, variables, state, newListener);
    }

    /** Makes a run's checks, and gives the tables that reach the sinks. It reads no row and writes nothing. */
    public List<CatalogTable> plan() {
        return call(JobService::tables);
    }

    /**
     * Lists all that would stop the job, and throws none of it. It judges no row and writes nothing. What would only
     * make the job slow, such as an index that a document lacks, comes as a {@link #withListener message}.
     */
    public CheckResult check() {
        return check(JobCheck.Depth.JOB);
    }

    /** As {@link #check}, and reads every row to find those that the job would refuse. */
    public CheckResult checkData() {
        return check(JobCheck.Depth.DATA);
    }

    /**
     * Runs or resumes the job until its input ends, or until it has passed what its sources held at the start. It throws
     * if a rebuild takes the job over first.
     *
     * @return how many rows the sources emitted
     */
    public long runUntilCaughtUp() {
        RunResult result = call(job -> job.run(options(true, false), () -> () -> false));
        if (result.cutShort()) {
            throw new JobException("stopped before the end, since a rebuild takes this job over.");
        }
        return result.rows();
    }

    /**
     * Runs or resumes the job until its input ends, a rebuild takes it over, or it is told to take a last checkpoint
     * and stop.
     *
     * @param stop asked many times a second, in the calling thread
     * @return how many rows the sources emitted
     */
    public long runUntil(BooleanSupplier stop) {
        return call(job -> job.run(options(false, false), () -> stop)).rows();
    }

    /** Compares the sources with the targets, row by row. The job may be running. */
    public VerifyResult verify() {
        return verify(List.of());
    }

    /** As {@link #verify()}, for the targets of these tables. An empty list stands for all. */
    public VerifyResult verify(List<String> tables) {
        return verify(tables, VerifyRequest.Action.CHECK);
    }

    /** As {@link #verify()}, and writes the source's rows over those that differ, and deletes the job's own extra ones. */
    public VerifyResult repair() {
        return repair(List.of());
    }

    /** As {@link #repair()}, for the targets of these tables. An empty list stands for all. */
    public VerifyResult repair(List<String> tables) {
        return verify(tables, VerifyRequest.Action.REPAIR);
    }

    /**
     * Has the job read these tables again, and waits for that if it is running. An empty list stands for all.
     *
     * @return false where that is left to the job's next run
     */
    public boolean resync(List<String> tables) {
        return call(job -> job.resync(new TableChoice(tables), line -> {}));
    }

    /**
     * Follows one row from its source to each target, and says why it is or is not there. The job may be running.
     *
     * @param table as its source names it, or the end of that name
     * @param key such as {@code 7}, {@code shop=3, sku="a"} or <code>{"id": 7}</code>
     */
    public Explanation explain(String table, String key) {
        return call(job -> job.explainRow(table, key, line -> {}));
    }

    /** Sends the current row of each dead letter again. The job may be running. */
    public ReplayResult replay() {
        Replay.Result result = call(JobService::replay);
        return new ReplayResult(result.mended(), result.remaining());
    }

    /** Fills a new index, verifies it, swaps it in and catches up. A run of the job is stopped at the swap. */
    public RebuildResult rebuildUntilCaughtUp(RebuildOption... options) {
        return rebuildUntilCaughtUp(List.of(), options);
    }

    /** As {@link #rebuildUntilCaughtUp(RebuildOption...)}, for the indexes of these tables. An empty list stands for all. */
    public RebuildResult rebuildUntilCaughtUp(List<String> tables, RebuildOption... options) {
        return rebuild(tables, true, () -> false, List.of(options));
    }

    /** As {@link #rebuildUntilCaughtUp}, but after the swap it goes on as {@link #runUntil} does. */
    public RebuildResult rebuildUntil(BooleanSupplier stop, RebuildOption... options) {
        return rebuild(List.of(), false, stop, List.of(options));
    }

    /** Where the latest run stands, in whichever process. It throws if the job has never run. */
    public JobStatus status() {
        return call(job -> JobStatus.of(job.status()));
    }

    private CheckResult check(JobCheck.Depth depth) {
        CheckReport report = call(job -> job.check(options(false, false), depth, new JobCheck.Listener() {}));
        List<String> examples = report.tables().stream()
                .flatMap(table -> table.examples().stream())
                .toList();
        return new CheckResult(report.faults(), report.rows(), report.refusedRows(), examples);
    }

    private VerifyResult verify(List<String> tables, VerifyRequest.Action action) {
        Duration patience = Duration.ofSeconds(VerifyRequest.DEFAULT_PATIENCE_SECONDS);
        return VerifyResult.of(call(job -> job.verify(
                new TableChoice(tables),
                new VerifyRequest(action, VerifyRequest.DEFAULT_LISTED, patience),
                line -> {})));
    }

    private RebuildResult rebuild(
            List<String> tables, boolean untilCaughtUp, BooleanSupplier stop, List<RebuildOption> given) {
        Rebuild.Consents consents = new Rebuild.Consents(
                given.contains(RebuildOption.ALLOW_SHRINK),
                given.contains(RebuildOption.LEAVE_OTHERS),
                given.contains(RebuildOption.DELETE_OLD));
        RunOptions options = options(untilCaughtUp, given.contains(RebuildOption.FROM_SCRATCH));
        return call(job -> job.rebuild(new TableChoice(tables), options, consents, () -> stop))
                                .ending()
                        == RunResult.Ending.STOPPED_BEFORE_SWAP
                ? RebuildResult.STOPPED_BEFORE_SWAP
                : RebuildResult.SWAPPED;
    }

    private static RunOptions options(boolean untilCaughtUp, boolean fromScratch) {
        return new RunOptions(untilCaughtUp, fromScratch, Optional.empty(), Optional.empty());
    }

    private <T> T call(Function<JobService, T> work) {
        try (UserLog.Scope unused = UserLog.sendTo(new Relay())) {
            return work.apply(new JobService(file, new Variables(variables, System.getenv()), state));
        }
    }

    private static void log(Message message) {
        if (message.level() == Message.Level.WARNING) {
            UserLog.Listener.LOGGER.warn(message.text());
        } else {
            UserLog.Listener.LOGGER.info(message.text());
        }
    }

    /** One for each call, by which a log file knows the call's threads. */
    private final class Relay implements UserLog.Listener {
        @Override
        public void warn(String message) {
            listener.accept(new Message(Message.Level.WARNING, message));
        }

        @Override
        public void info(String message) {
            listener.accept(new Message(Message.Level.INFO, message));
        }
    }
}

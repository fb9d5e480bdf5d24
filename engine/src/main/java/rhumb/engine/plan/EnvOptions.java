package rhumb.engine.plan;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.spi.JobMode;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;
import rhumb.spi.storage.Storage;

/** The options of a job file's {@code env} section. */
public final class EnvOptions {
    public static final Option<String> NAME = Option.of(
            "job.name",
            OptionType.TEXT,
            "The job's name, which also names its state folder. By default the file's name without its ending.");
    public static final Option<JobMode> MODE = Option.of(
                    "job.mode",
                    OptionType.oneOf(JobMode.class),
                    "A batch job ends with its input; a streaming job follows it.")
            .withDefault(JobMode.BATCH);
    public static final Option<Integer> PARALLELISM = Option.of(
                    "parallelism",
                    OptionType.integer(1, 128),
                    "How many subtasks each step has, unless the step says otherwise.")
            .alsoSpelled("execution.parallelism")
            .withDefault(1);
    public static final Option<Long> CHECKPOINT_INTERVAL = Option.of(
                    "checkpoint.interval",
                    OptionType.longFrom(10),
                    "Milliseconds between checkpoints, in a batch job too. Rows reach the sink without waiting for one.")
            .alsoSpelled("execution.checkpoint.interval")
            .withDefault(5000L);
    public static final Option<Long> CHECKPOINT_TIMEOUT = Option.of(
                    "checkpoint.timeout",
                    OptionType.longFrom(10),
                    "Milliseconds that a checkpoint may take. One that takes longer counts as an outage.")
            .alsoSpelled("execution.checkpoint.timeout")
            .withDefault(600_000L);
    public static final Option<Integer> RETRY_TIMES = Option.of(
            "job.retry.times",
            OptionType.integerFrom(0),
            "How often the job restarts after an outage. By default 3 times in batch, and without limit when streaming. Errors in data are never retried.");
    public static final Option<Integer> RETRY_INTERVAL = Option.of(
            "job.retry.interval.seconds",
            OptionType.integerFrom(1),
            "Seconds before each restart. By default 3 where restarts are limited, and otherwise from 1 up to 30 as an outage goes on.");
    public static final Option<Integer> ROWS_PER_SECOND = Option.of(
            "read_limit.rows_per_second",
            OptionType.integerFrom(1),
            "The most rows that each subtask of a source emits in a second.");
    public static final Option<Integer> MOST_LAG = Option.of(
            "health.max_lag_seconds",
            OptionType.integerFrom(1),
            "The [lag](../monitoring.md#lag) past which `/health` answers 503. By default 30 more than the checkpoint interval.");
    public static final Option<Path> LETTERS_PATH = Option.of(
            "dead_letter.path",
            OptionType.TEXT.map(EnvOptions::folder).describedAs("a local folder or s3://BUCKET/PATH"),
            "A folder in which refused rows are set aside, so that the job goes on: see [Dead letters](../dead-letters.md). Without it, a refused row fails the job.");
    public static final Option<Long> MOST_LETTERS = Option.of(
                    "dead_letter.max_rows",
                    OptionType.longFrom(1),
                    "The most rows that may be set aside at a time. One more fails the job.")
            .withDefault(10_000L);
    public static final Option<Map<String, String>> FLINK = Option.of(
                    "flink",
                    OptionType.PROPERTIES,
                    "Flink's own settings, written `flink.NAME = VALUE`. Those that Rhumb's guarantees rest on are refused.")
            .secret();

    public static final Option<Boolean> CLEAR_SECRETS = Option.of(
                    "cluster.allow_clear_secrets",
                    OptionType.BOOLEAN,
                    "Whether [secrets](../cluster.md#secrets) may go to a cluster on another machine without TLS.")
            .withDefault(false);

    public static final OptionSet ALL = OptionSet.of(
                    NAME,
                    MODE,
                    PARALLELISM,
                    CHECKPOINT_INTERVAL,
                    CHECKPOINT_TIMEOUT,
                    RETRY_TIMES,
                    RETRY_INTERVAL,
                    ROWS_PER_SECOND,
                    MOST_LAG,
                    LETTERS_PATH,
                    MOST_LETTERS,
                    AuditOptions.MODE,
                    AuditOptions.INTERVAL,
                    AuditOptions.BUDGET,
                    AuditOptions.MOST_DELETED,
                    CLEAR_SECRETS,
                    FLINK)
            .ignoring("jars", "tag_filter", "savemode.execute.location", "min-pause", "sink.flush.interval")
            .refusing("custom_parameters", "Write each of Flink's settings as flink.NAME = VALUE.")
            .refusing("read_limit.bytes_per_second", "Limit the rows instead: read_limit.rows_per_second")
            .refusing("shade.identifier", "Give passwords as variables: password = ${MYSQL_PASSWORD}");

    private EnvOptions() {}

    /** The job's dead letters, if it keeps any. */
    static Optional<DeadLetterQueue> letters(Options env, String job) {
        return env.has(LETTERS_PATH) || env.has(MOST_LETTERS)
                ? Optional.of(DeadLetterQueue.at(env.get(LETTERS_PATH), job, env.get(MOST_LETTERS)))
                : Optional.empty();
    }

    private static Path folder(String text) {
        if (text.isBlank() || (text.matches("\\w+://.*") && !Storage.isOnS3(text))) {
            throw new IllegalArgumentException();
        }
        return Storage.path(text);
    }
}

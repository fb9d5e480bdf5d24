package rhumb.cdc.plan;

import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.source.OnTruncate;

/** The options that every source of changes has. */
public final class CdcOptions {
    public static final Option<Integer> SPLIT_SIZE = Option.of(
                    "snapshot.split.size", OptionType.integerFrom(1), "The rows in one chunk of a snapshot.")
            .withDefault(100_000);
    public static final Option<Integer> FETCH_SIZE = Option.of(
                    "snapshot.fetch.size",
                    OptionType.integerFrom(1),
                    "The most rows of a chunk that are fetched before they are passed on.")
            .withDefault(1024);
    public static final Option<Boolean> EXACTLY_ONCE = Option.of(
                    "exactly_once",
                    OptionType.BOOLEAN,
                    "Keeps a change made during the snapshot from being sent both in its row and from the log."
                            + " A sink that appends turns it on.")
            .withDefault(false);
    public static final Option<Boolean> SCHEMA_CHANGES = Option.of(
                    "schema-changes.enabled",
                    OptionType.BOOLEAN,
                    "Whether changes to the tables' columns are passed on. Otherwise one stops the job.")
            .withDefault(false);
    public static final Option<OnTruncate> ON_TRUNCATE = Option.of(
                    "on_truncate",
                    OptionType.oneOf(OnTruncate.class),
                    "Whether TRUNCATE stops the job, empties the target, or only gives a warning.")
            .withDefault(OnTruncate.FAIL);

    private enum Format {
        DEFAULT
    }

    private static final Option<Format> FORMAT = Option.of(
            "format", OptionType.oneOf(Format.class), "Accepted for SeaTunnel's job files. Rows are the only format.");

    /** What SeaTunnel's job files may hold besides. */
    public static final OptionSet OF_SEATUNNEL = OptionSet.of(FORMAT)
            .ignoring(
                    "driver",
                    "connection.pool.size",
                    "incremental.parallelism",
                    "chunk-key.even-distribution.factor.upper-bound",
                    "chunk-key.even-distribution.factor.lower-bound",
                    "sample-sharding.threshold",
                    "inverse-sampling.rate")
            .refusing(
                    "debezium",
                    "Rhumb does not run Debezium. Move its filters to a transform and its TLS settings to the URL, write snapshot.mode as startup.mode and include.schema.changes as schema-changes.enabled, and remove the block.")
            .refusing("schema-changes.include", "Remove it: schema-changes.enabled passes on every kind of change.")
            .refusing("schema-changes.exclude", "Remove it: schema-changes.enabled passes on every kind of change.");

    private CdcOptions() {}
}

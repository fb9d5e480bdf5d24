package rhumb.connector.kafka.source;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import rhumb.connector.kafka.client.ClientSettings;
import rhumb.connector.kafka.format.Format;
import rhumb.spi.option.DeclaredSchema;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;
import rhumb.spi.source.OnTruncate;

/** The options of the {@code Kafka} source. */
final class SourceOptions {
    enum StartMode {
        GROUP_OFFSETS,
        EARLIEST,
        LATEST,
        SPECIFIC_OFFSETS,
        TIMESTAMP;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    enum OnBadRecord {
        FAIL,
        SKIP;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static final Option<OnTruncate> ON_TRUNCATE = Option.of(
                    "on_truncate",
                    OptionType.oneOf(OnTruncate.class),
                    "Whether a [truncation](../kafka.md#truncations) is a bad record, empties the target, or only gives a warning. With `apply` the source has one subtask.")
            .withDefault(OnTruncate.FAIL);

    static final Option<Setting> TOPIC = Option.of(
            "topic",
            OptionType.ANY.describedAs("text or a list of texts"),
            "The topics to read, with commas between them, or with `pattern` one regular expression.");
    static final Option<Boolean> PATTERN = Option.of(
                    "pattern",
                    OptionType.BOOLEAN,
                    "Whether `topic` is a regular expression that a whole name must match.")
            .withDefault(false);
    static final Option<OnBadRecord> ON_BAD_RECORD = Option.of(
                    "format_error_handle_way",
                    OptionType.oneOf(OnBadRecord.class),
                    "Whether a record that does not fit the format or the schema stops the job, or is counted and skipped.")
            .withDefault(OnBadRecord.FAIL);
    static final Option<StartMode> START_MODE = Option.of(
                    "start_mode",
                    OptionType.oneOf(StartMode.class),
                    "Where a first start begins. A resumed job goes on from its state, and refuses a change of it.")
            .withDefault(StartMode.GROUP_OFFSETS);
    static final Option<Map<String, Long>> START_OFFSETS = Option.of(
            "start_mode.offsets",
            OptionType.PROPERTIES
                    .describedAs("a block of partitions and offsets, such as { orders-0 = 70 }")
                    .map(SourceOptions::offsets),
            "For `specific_offsets`: each partition's first offset. A partition that is not listed starts at its beginning.");
    static final Option<Long> START_TIMESTAMP = Option.of(
            "start_mode.timestamp",
            OptionType.longFrom(0),
            "For `timestamp`: milliseconds since 1970. Each partition starts at its first record of that time or later.");

    private static final OptionSet TABLE = OptionSet.of(
                    TOPIC,
                    PATTERN,
                    DeclaredSchema.OPTION,
                    Format.OPTION,
                    Format.DELIMITER,
                    ON_BAD_RECORD,
                    START_MODE,
                    START_OFFSETS,
                    START_TIMESTAMP)
            .ignoring("debezium_record_include_schema")
            .refusing(
                    "start_mode.end_timestamp", "Remove it: a batch job reads to the end that it finds when it starts.")
            .refusing(
                    "debezium_record_table_filter", "Give each table a topic of its own, as Debezium does by default.");

    static final Option<List<Options>> TABLES = Option.of(
                    "table_list",
                    OptionType.blocks("a table of Kafka", TABLE),
                    "Several tables, each with its own `topic` and `schema`. Options that a table leaves out are the source's.")
            .alsoSpelled("tables_configs");
    static final Option<String> GROUP = Option.of(
            "consumer.group",
            OptionType.TEXT,
            "The group whose offsets `group_offsets` starts from, and `commit_on_checkpoint` moves. By default there is none.");
    static final Option<Boolean> COMMIT = Option.of(
                    "commit_on_checkpoint",
                    OptionType.BOOLEAN,
                    "Whether each completed checkpoint commits its offsets to `consumer.group`. Nothing else commits them.")
            .withDefault(true);
    static final Option<Long> DISCOVERY_INTERVAL = Option.of(
                    "partition-discovery.interval-millis",
                    OptionType.longFrom(-1),
                    "How often a streaming job looks for new partitions and topics. With -1 or 0 it looks only when it starts.")
            .withDefault(30_000L);

    static final OptionSet ALL = OptionSet.of(ClientSettings.SERVERS)
            .plus(TABLE)
            .plus(OptionSet.of(TABLES, ON_TRUNCATE, GROUP, COMMIT, DISCOVERY_INTERVAL, ClientSettings.CONFIG))
            .ignoring("poll.timeout");

    private SourceOptions() {}

    private static Map<String, Long> offsets(Map<String, String> texts) {
        Map<String, Long> offsets = new TreeMap<>();
        texts.forEach((partition, offset) -> offsets.put(partition, Long.parseLong(offset.strip())));
        if (offsets.values().stream().anyMatch(offset -> offset < 0)) {
            throw new IllegalArgumentException();
        }
        return offsets;
    }
}

package rhumb.connector.kafka.sink;

import java.util.List;
import rhumb.connector.kafka.client.ClientSettings;
import rhumb.connector.kafka.format.Format;
import rhumb.spi.SaveModes;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.tables.TableWrites;

/** The options of the {@code Kafka} sink. */
final class SinkOptions {
    enum Semantics {
        NON,
        AT_LEAST_ONCE,
        EXACTLY_ONCE
    }

    static final Option<String> TOPIC = Option.of(
                    "topic",
                    OptionType.TEXT,
                    "The topic to write to. `${table_name}` and its like are filled for each table, and `${column}` for each row.")
            .required()
            .perRow();
    static final Option<Boolean> ENVELOPE = Option.of(
                    "debezium_record_include_schema",
                    OptionType.BOOLEAN,
                    "Whether `debezium_json` puts each key and value in an envelope with its schema, as Kafka Connect needs.")
            .withDefault(false);
    static final Option<Boolean> TOMBSTONES = Option.of(
                    "tombstones_on_delete",
                    OptionType.BOOLEAN,
                    "Whether each delete is followed by a record with its key and no value, so that compaction removes the key.")
            .withDefault(true);

    static final Option<Semantics> SEMANTICS = Option.of(
                    "semantics",
                    OptionType.oneOf(Semantics.class),
                    "What a crash may do: lose records, repeat them, or neither. See [Kafka](../kafka.md#delivery).")
            .withDefault(Semantics.AT_LEAST_ONCE);
    static final Option<List<String>> KEY_FIELDS = Option.of(
            "partition_key_fields",
            OptionType.TEXTS,
            "The columns of a record's key, which picks its partition. By default the table's primary key; `[]` gives no key.");
    static final Option<Integer> PARTITION = Option.of(
            "partition", OptionType.integerFrom(0), "The one partition that takes every record, counting from 0.");
    static final Option<String> TRANSACTION_PREFIX = Option.of(
            "transaction_prefix",
            OptionType.TEXT,
            "For `EXACTLY_ONCE`: how each transactional id starts, by default `rhumb-` and the job's name. A hash of the job's name, this step and its topic follows.");

    static final OptionSet ALL = OptionSet.of(
                    ClientSettings.SERVERS,
                    TOPIC,
                    Format.OPTION,
                    Format.DELIMITER,
                    ENVELOPE,
                    TOMBSTONES,
                    SEMANTICS,
                    KEY_FIELDS,
                    PARTITION,
                    TableWrites.DISJOINT_KEYS,
                    TRANSACTION_PREFIX,
                    ClientSettings.CONFIG)
            .plus(SaveModes.OPTIONS)
            .refusing("assign_partitions", "Pick partitions with partition_key_fields or partition.")
            .refusing("kafka_message_value_fields", "Leave the other columns out with a transform.")
            .refusing("kafka_headers_fields", "Remove it: the columns stay in the value.");

    private SinkOptions() {}
}

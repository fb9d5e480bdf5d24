package rhumb.connector.fluss.client;

import java.util.List;
import java.util.Map;
import rhumb.spi.SaveModes;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.schema.SchemaValidationMode;
import rhumb.spi.tables.TableWrites;

/** The options of a {@code Fluss} block. */
public final class FlussOptions {
    public static final String CONNECTOR = "Fluss";

    static final Option<List<String>> SERVERS = Option.of(
                    "bootstrap.servers", OptionType.TEXTS, "The `host:port` of one or more of the cluster's servers.")
            .required();
    public static final Option<String> DATABASE = Option.of(
            "database",
            OptionType.TEXT,
            "The database to write to. By default the source table's, or `fluss` where it has none.");
    public static final Option<String> TABLE =
            Option.of("table", OptionType.TEXT, "The table to write to. By default the source table's name.");
    public static final Option<List<String>> PARTITION_KEYS = Option.of(
            "partition_keys",
            OptionType.TEXTS,
            "The columns that a new table is partitioned by. Where it has a primary key, they are a part of it.");
    public static final Option<Integer> BUCKET_COUNT = Option.of(
            "bucket.num",
            OptionType.integerFrom(1),
            "The buckets of a new table, or of each of its partitions. By default the cluster's `default.bucket.number`.");
    public static final Option<List<String>> BUCKET_KEYS = Option.of(
            "bucket.key",
            OptionType.TEXTS,
            "The columns that pick a row's bucket in a new table. By default its primary key, less the partition keys.");
    public static final Option<Map<String, String>> TABLE_PROPERTIES = Option.of(
            "table_properties",
            OptionType.PROPERTIES,
            "Properties of a new table: Fluss's own, such as `table.log.ttl`, and custom ones.");
    static final Option<Map<String, String>> CLIENT_CONFIG = Option.of(
                    "client.config",
                    OptionType.PROPERTIES,
                    "Settings for Fluss's client, by their full names, such as `client.writer.batch-size`.")
            .secret();

    public static final OptionSet ALL = OptionSet.of(
                    SERVERS,
                    DATABASE,
                    TABLE,
                    TableWrites.DISJOINT_KEYS,
                    UnownedRows.OPTION,
                    PARTITION_KEYS,
                    BUCKET_COUNT,
                    BUCKET_KEYS,
                    TABLE_PROPERTIES,
                    CLIENT_CONFIG,
                    SchemaValidationMode.OPTION)
            .plus(SaveModes.OPTIONS);

    private FlussOptions() {}
}

package rhumb.connector.iceberg.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.spi.SaveModes;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.schema.SchemaValidationMode;
import rhumb.spi.tables.TableWrites;

/** The options of an {@code Iceberg} sink. */
public final class SinkOptions {
    static final Option<String> NAMESPACE = Option.of(
            "namespace",
            OptionType.TEXT,
            "The namespace to write to, with dots between its levels. By default the source table's database, or"
                    + " `default` where it has none.");

    static final Option<String> TABLE =
            Option.of("table", OptionType.TEXT, "The table to write to. By default the source table's name.");

    public static final Option<List<String>> PRIMARY_KEYS = Option.of(
            "iceberg.table.primary-keys",
            OptionType.TEXTS,
            "The columns by which a row replaces an earlier one. By default the input's primary key.");

    public static final Option<List<String>> PARTITION_KEYS = Option.of(
            "iceberg.table.partition-keys",
            OptionType.TEXTS.map(SinkOptions::rejoinCalls),
            "What a new table is partitioned by: columns, or `year(c)`, `month(c)`, `day(c)`, `hour(c)`, `bucket(n, c)`"
                    + " and `truncate(n, c)`.");

    static final Option<Boolean> UPSERT = Option.of(
            "iceberg.table.upsert-mode-enabled",
            OptionType.BOOLEAN,
            "Whether a row replaces the one with its key. By default it does wherever there is a key. `false` appends"
                    + " every row, and takes no updates or deletes.");

    static final Option<Boolean> EVOLUTION = Option.of(
            "iceberg.table.schema-evolution-enabled",
            OptionType.BOOLEAN,
            "By default the table follows the schema changes that its source sends. `true` also adds and widens columns"
                    + " for any input that needs it. `false` never alters the table's columns.");

    static final Option<Map<String, String>> WRITE_PROPERTIES = Option.of(
            "iceberg.table.write-props",
            OptionType.PROPERTIES,
            "Iceberg's table properties, such as `write.parquet.compression-codec`. A new table gets them, and they"
                    + " govern the files that this sink writes to any table.");

    static final Option<PlannedTable.SpatialEncoding> SPATIAL_ENCODING = Option.of(
                    "spatial_encoding",
                    OptionType.oneOf(PlannedTable.SpatialEncoding.class),
                    "`NATIVE` writes Iceberg's spatial types. `WKB` writes binary columns and their boxes, for readers"
                            + " that lack those types.")
            .withDefault(PlannedTable.SpatialEncoding.NATIVE);
    static final Option<Boolean> UPKEEP = Option.of(
                    "upkeep",
                    OptionType.BOOLEAN,
                    "Whether the job compacts its files, expires snapshots and removes its orphans. `false` leaves that"
                            + " to another engine.")
            .withDefault(true);

    public static final OptionSet ALL = OptionSet.of(
                    CatalogSettings.NAME,
                    CatalogSettings.CONFIG,
                    NAMESPACE,
                    TABLE,
                    PRIMARY_KEYS,
                    PARTITION_KEYS,
                    UPSERT,
                    EVOLUTION,
                    WRITE_PROPERTIES,
                    SPATIAL_ENCODING,
                    UPKEEP,
                    TableWrites.DISJOINT_KEYS,
                    UnownedRows.OPTION,
                    SchemaValidationMode.OPTION)
            .plus(SaveModes.OPTIONS)
            .refusingUnless(
                    "case_sensitive",
                    "true",
                    "Remove it: names are matched with their letter case. FieldRename changes that of columns.")
            .refusingUnless("iceberg.table.commit-branch", "main", "Remove it: Rhumb commits to the main branch.")
            .refusing("iceberg.table.auto-create-props", "Put these properties in iceberg.table.write-props.");

    private SinkOptions() {}

    /** A comma list also comes apart inside {@code bucket(16, id)}. */
    private static List<String> rejoinCalls(List<String> items) {
        List<String> keys = new ArrayList<>();
        for (String item : items) {
            int last = keys.size() - 1;
            if (last >= 0 && keys.get(last).contains("(") && !keys.get(last).contains(")")) {
                keys.set(last, keys.get(last) + ", " + item);
            } else {
                keys.add(item);
            }
        }
        return keys;
    }
}

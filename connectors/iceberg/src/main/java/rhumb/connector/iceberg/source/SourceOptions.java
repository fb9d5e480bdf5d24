package rhumb.connector.iceberg.source;

import java.util.List;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** The options of an {@code Iceberg} source. */
public final class SourceOptions {
    static final Option<String> NAMESPACE = Option.of(
            "namespace", OptionType.TEXT, "The table's namespace, with dots between its levels. By default `default`.");

    static final Option<String> TABLE = Option.of("table", OptionType.TEXT, "The table to read.");

    static final Option<Long> SNAPSHOT_ID = Option.of(
            "use_snapshot_id",
            OptionType.longFrom(1),
            "The snapshot to read, with the columns that it had. By default the current one.");

    static final Option<Long> SNAPSHOT_TIME = Option.of(
            "use_snapshot_timestamp",
            OptionType.longFrom(0),
            "Reads the snapshot that was current at this time, in milliseconds since 1970.");

    private static final String NO_INCREMENTS =
            "Remove it: Rhumb reads whole snapshots, and use_snapshot_id picks one.";

    private static final OptionSet OF_A_TABLE = OptionSet.of(NAMESPACE, TABLE, SNAPSHOT_ID, SNAPSHOT_TIME)
            .refusing("start_snapshot_id", NO_INCREMENTS)
            .refusing("start_snapshot_timestamp", NO_INCREMENTS)
            .refusing("end_snapshot_id", NO_INCREMENTS)
            .refusing("stream_scan_strategy", NO_INCREMENTS)
            .refusing("query", "Put the query in a Sql transform.")
            .refusing("schema", "Choose the columns with a Filter transform.");

    static final Option<List<Options>> TABLES = Option.of(
                    "table_list",
                    OptionType.blocks("a table of Iceberg", OF_A_TABLE),
                    "Several tables, in place of `table`.")
            .alsoSpelled("tables_configs");

    public static final OptionSet ALL = OptionSet.of(CatalogSettings.NAME, CatalogSettings.CONFIG)
            .plus(OF_A_TABLE)
            .plus(OptionSet.of(TABLES))
            .refusingUnless(
                    "case_sensitive",
                    "true",
                    "Remove it: names are matched with their letter case. FieldRename changes that of columns.");

    private SourceOptions() {}
}

package rhumb.connector.jdbc.source;

import java.util.List;
import rhumb.cdc.connection.ServerOptions;
import rhumb.cdc.document.DocumentOptions;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** The options of the Jdbc source. */
final class JdbcOptions {
    static final int DEFAULT_PARTITIONS = 10;

    static final Option<String> DRIVER = Option.of(
            "driver",
            OptionType.TEXT,
            "Not needed. If given it must fit the URL: `com.mysql.cj.jdbc.Driver` or `org.postgresql.Driver`.");
    static final Option<String> TABLE_PATH = Option.of(
            "table_path",
            OptionType.TEXT,
            "A table or view, as `database.table`, or in PostgreSQL as `schema.table` or `database.schema.table`. Beside `query` it gives the result its name and its key.");
    static final Option<String> QUERY =
            Option.of("query", OptionType.TEXT, "A SELECT whose result is read as a table.");
    static final Option<String> WHERE_CONDITION = Option.of(
            "where_condition", OptionType.TEXT, "A condition on the rows of every table, such as `where id > 100`.");
    static final Option<String> PARTITION_COLUMN = Option.of(
            "partition_column", OptionType.TEXT, "The column by which to cut ranges, in place of the table's key.");
    static final Option<String> PARTITION_LOWER_BOUND = Option.of(
            "partition_lower_bound", OptionType.TEXT, "Only rows whose `partition_column` is at least this are read.");
    static final Option<String> PARTITION_UPPER_BOUND = Option.of(
            "partition_upper_bound", OptionType.TEXT, "Only rows whose `partition_column` is at most this are read.");
    static final Option<Integer> PARTITION_NUM = Option.of(
            "partition_num",
            OptionType.integerFrom(1),
            "About how many ranges to cut, in place of `split.size`. It is " + DEFAULT_PARTITIONS
                    + " when neither is set and `partition_column` is not the table's key.");
    static final Option<Integer> SPLIT_SIZE = Option.of(
                    "split.size", OptionType.integerFrom(1), "About how many rows one range holds.")
            .withDefault(50_000);
    static final Option<Integer> FETCH_SIZE = Option.of(
                    "fetch_size",
                    OptionType.integerFrom(0),
                    "The most rows that are taken from the connection in one batch; 0 sizes batches by bytes alone.")
            .withDefault(0);

    /** What each entry of {@code table_list} may set, and the source itself for its one table. */
    private static final OptionSet TABLE = OptionSet.of(
                    TABLE_PATH, QUERY, PARTITION_COLUMN, PARTITION_LOWER_BOUND, PARTITION_UPPER_BOUND, PARTITION_NUM)
            .ignoring("use_select_count", "skip_analyze")
            .refusingUnless(
                    "use_regex",
                    "false",
                    "Name each table in table_list, or use MySQL-CDC or Postgres-CDC with table-pattern.");

    static final Option<List<Options>> TABLE_LIST = Option.of(
                    "table_list", OptionType.blocks("a table of Jdbc", TABLE), "Several tables or queries.")
            .alsoSpelled("tables_configs");

    static final OptionSet ALL = ServerOptions.ALL
            .plus(TABLE)
            .plus(OptionSet.of(TABLE_LIST, DocumentOptions.DOCUMENTS, WHERE_CONDITION, SPLIT_SIZE, FETCH_SIZE, DRIVER))
            .ignoring(
                    "connection_check_timeout_sec",
                    "split.even-distribution.factor.upper-bound",
                    "split.even-distribution.factor.lower-bound",
                    "split.sample-sharding.threshold",
                    "split.inverse-sampling.rate")
            .refusing("schema", "Types come from the database. To change one, CAST it in a query.")
            .refusing(
                    "handle_blob_as_string",
                    "Convert the column in a query: CONVERT(column USING utf8mb4), or in PostgreSQL convert_from(column, 'UTF8').")
            .refusing("compatible_mode", "The URL says whether it is MySQL or PostgreSQL. Remove the option.")
            .refusing("dialect", "The URL says whether it is MySQL or PostgreSQL. Remove the option.");

    private JdbcOptions() {}
}

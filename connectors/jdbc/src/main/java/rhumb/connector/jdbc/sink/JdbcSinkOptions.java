package rhumb.connector.jdbc.sink;

import java.util.List;
import rhumb.cdc.connection.ServerOptions;
import rhumb.spi.SaveModes;
import rhumb.spi.error.Faults;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.schema.SchemaValidationMode;
import rhumb.spi.tables.TableWrites;

/** The options of a {@code Jdbc} block among the sinks. */
final class JdbcSinkOptions {
    static final Option<String> DRIVER =
            Option.of("driver", OptionType.TEXT, "The driver's class. The URL chooses it, so this only has to agree.");
    static final Option<Boolean> GENERATE_SINK_SQL = Option.of(
            "generate_sink_sql",
            OptionType.BOOLEAN,
            "Whether Rhumb writes the SQL. It does unless there is a `query`.");
    static final Option<String> DATABASE = Option.of(
            "database",
            OptionType.TEXT,
            "The database to write to. By default the URL's, which on PostgreSQL it must be.");
    static final Option<String> TABLE = Option.of(
            "table",
            OptionType.TEXT,
            "The table to write to, on PostgreSQL also as `schema.table`. By default the source table's name.");
    static final Option<List<String>> PRIMARY_KEYS = Option.of(
            "primary_keys",
            OptionType.TEXTS,
            "The columns by which rows are upserted and deleted. By default the input's primary key.");
    static final Option<String> QUERY = Option.of(
            "query",
            OptionType.TEXT,
            "A statement of your own to run for each row, with a `?` for each column in order. The input must hold only inserts.");
    static final Option<Integer> BATCH_SIZE = Option.of(
                    "batch_size", OptionType.integerFrom(1), "The most rows in one transaction. It also ends at 2 MiB.")
            .withDefault(50_000);
    static final Option<Integer> BATCH_INTERVAL = Option.of(
                    "batch_interval_ms",
                    OptionType.integerFrom(1),
                    "How long a row waits for others while the server is idle.")
            .withDefault(20);
    static final Option<Boolean> EXACTLY_ONCE = Option.of(
                    "is_exactly_once", OptionType.BOOLEAN, "Only `false`. A table with a key ends up exact without it.")
            .withDefault(false);

    static final Option<Boolean> ALLOW_CASCADES = Option.of(
                    "allow_cascades",
                    OptionType.BOOLEAN,
                    "Whether a source's deletes may cascade to tables outside the job, though one can come again after a crash.")
            .withDefault(false);

    /** Those that mean nothing beside a {@link #QUERY}. */
    static final OptionSet OF_TABLES = OptionSet.of(
                    DATABASE,
                    TABLE,
                    PRIMARY_KEYS,
                    TableWrites.DISJOINT_KEYS,
                    UnownedRows.OPTION,
                    ALLOW_CASCADES,
                    SchemaValidationMode.OPTION)
            .plus(SaveModes.OPTIONS);

    private static final String NO_XA =
            "Rhumb uses no XA transactions. Remove it: a table with a key ends up exact without them.";
    private static final String UPSERTS =
            "Remove it: rows with a key are always upserted, and new ones take the fastest way by themselves.";
    private static final String BY_URL = "Remove it: the URL says which database it is.";

    static final OptionSet ALL = OptionSet.of(
                    ServerOptions.URL,
                    DRIVER,
                    ServerOptions.USERNAME,
                    ServerOptions.PASSWORD,
                    ServerOptions.PROPERTIES,
                    ServerOptions.CONNECT_TIMEOUT,
                    ServerOptions.CONNECT_MAX_RETRIES,
                    ServerOptions.SOCKET_TIMEOUT,
                    GENERATE_SINK_SQL,
                    QUERY,
                    BATCH_SIZE,
                    BATCH_INTERVAL,
                    EXACTLY_ONCE)
            .plus(OF_TABLES)
            .refusing("xa_data_source_class_name", NO_XA)
            .refusing("max_commit_attempts", NO_XA)
            .refusing("transaction_timeout_sec", NO_XA)
            .refusing("enable_upsert", UPSERTS)
            .refusing("use_copy_statement", UPSERTS)
            .refusing("support_upsert_by_query_primary_key_exist", UPSERTS)
            .refusing("compatible_mode", BY_URL)
            .refusing("dialect", BY_URL)
            .refusing("auto_commit", "Remove it: each batch is one transaction.")
            .refusing(
                    "max_retries",
                    "Remove it: after an outage the job goes back to its last checkpoint and tries again.")
            .refusing("connection_check_timeout_sec", "Use connect.timeout.ms and socket.timeout.ms.")
            .refusing("field_ide", "Rename the columns with a FieldMapper transform.")
            .refusing("custom_sql", "Run the statement yourself before the job.")
            .refusing(
                    "create_index",
                    "Remove it: a new table gets its primary key, and you can add indexes while the job runs.");

    private JdbcSinkOptions() {}

    /** Refuses the options that contradict each other. */
    static void check(Options options) {
        Faults faults = new Faults();
        boolean own = options.has(QUERY);
        if (options.find(GENERATE_SINK_SQL).orElse(!own) == own) {
            faults.add(
                    options.refusal(
                            GENERATE_SINK_SQL,
                            own
                                    ? "generate_sink_sql is true, and there is a query too.\n  Remove one of them."
                                    : "generate_sink_sql is false, and there is no query.\n  Give a query, or set it to true."));
        }
        OF_TABLES.options().stream()
                .filter(option -> own && options.has(option))
                .forEach(option -> faults.add(options.refusal(
                        option, option.name() + " has no effect on a query of your own.\n  Remove one of them.")));
        if (options.get(EXACTLY_ONCE)) {
            faults.add(options.refusal(EXACTLY_ONCE, "is_exactly_once cannot be true.\n  " + NO_XA));
        }
        faults.throwIfAny();
    }
}

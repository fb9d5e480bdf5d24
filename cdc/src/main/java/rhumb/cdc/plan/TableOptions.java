package rhumb.cdc.plan;

import java.util.List;
import java.util.regex.Pattern;
import rhumb.cdc.document.DocumentOptions;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** The options that say which tables a source of changes reads. */
public final class TableOptions {
    private static final OptionType<Pattern> PATTERN =
            new OptionType<>("a regular expression", OptionType.TEXT.reader().andThen(Pattern::compile));

    static final Option<List<String>> DATABASE_NAMES = Option.of(
            "database-names",
            OptionType.TEXTS,
            "The databases to look in. With no option that names tables, all their tables are read.");
    static final Option<Pattern> DATABASE_PATTERN =
            Option.of("database-pattern", PATTERN, "The same, for each database whose whole name matches.");
    static final Option<List<String>> TABLE_NAMES = Option.of(
            "table-names",
            OptionType.TEXTS,
            "The tables to read, each as `database.table`, or in PostgreSQL `database.schema.table`.");
    static final Option<Pattern> TABLE_PATTERN = Option.of(
            "table-pattern",
            PATTERN,
            "Reads each table whose whole name, with its database, matches. A table made later joins the running job.");
    static final Option<String> CONFIG_TABLE = Option.of("table", OptionType.TEXT, "The table, as in `table-names`.")
            .required();
    static final Option<List<String>> CONFIG_KEY =
            Option.of("primaryKeys", OptionType.TEXTS, "Columns that are unique together and never null.");
    static final Option<List<Options>> TABLE_CONFIGS = Option.of(
            "table-names-config",
            OptionType.blocks(
                    "table-names-config", OptionSet.of(CONFIG_TABLE, CONFIG_KEY).ignoring("snapshotSplitColumn")),
            "Names the columns that stand for a table's primary key.");

    public static final OptionSet ALL = OptionSet.of(
            DATABASE_NAMES, DATABASE_PATTERN, TABLE_NAMES, TABLE_PATTERN, TABLE_CONFIGS, DocumentOptions.DOCUMENTS);

    private TableOptions() {}
}

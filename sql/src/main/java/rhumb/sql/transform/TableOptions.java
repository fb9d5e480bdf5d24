package rhumb.sql.transform;

import java.util.List;
import java.util.regex.Pattern;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** The options that all transforms have. */
final class TableOptions {
    static final OptionType<Pattern> PATTERN =
            OptionType.TEXT.map(Pattern::compile).describedAs("a regular expression");

    static final Option<String> PATH = Option.of(
            "table_path",
            OptionType.TEXT,
            "The one table to transform, as `database.table` or by its bare name. Other tables pass unchanged.");

    static final Option<Pattern> REGEX = Option.of(
            "table_match_regex",
            PATTERN,
            "Transforms only the tables whose whole `database.table` matches. Other tables pass unchanged.");

    static final Option<List<String>> PRIMARY_KEYS = Option.of(
            "primary_keys",
            OptionType.TEXTS,
            "The output columns that tell its rows apart, where those are not the input's key columns. No two rows may agree in them.");

    private TableOptions() {}

    /** Blocks of the transform's own options, each for one table. */
    static Option<List<Options>> perTable(String transform, OptionSet own) {
        return Option.of(
                "table_transform",
                OptionType.blocks(
                        transform, OptionSet.of(PATH.required()).plus(own).plus(OptionSet.of(PRIMARY_KEYS))),
                "Settings for single tables. For its table, each takes the place of the block's own.");
    }

    static OptionSet all(String transform, OptionSet own) {
        String remedy = "Use TRY_CAST for a null in place of an error, or dead_letter in env to set such rows aside.";
        return withoutRefusals(transform, own)
                .refusingUnless("row_error_handle_way", "FAIL", remedy)
                .refusingUnless("column_error_handle_way", "FAIL", remedy);
    }

    static OptionSet withoutRefusals(String transform, OptionSet own) {
        return own.plus(OptionSet.of(PRIMARY_KEYS, PATH, REGEX, perTable(transform, own)));
    }
}

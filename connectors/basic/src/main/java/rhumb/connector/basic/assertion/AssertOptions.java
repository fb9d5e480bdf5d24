package rhumb.connector.basic.assertion;

import java.math.BigDecimal;
import java.util.List;
import rhumb.core.table.Key;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;

/** The form of the rules. */
final class AssertOptions {
    enum RowRule {
        MIN_ROW,
        MAX_ROW
    }

    enum ValueRule {
        NOT_NULL,
        NULL,
        MIN,
        MAX,
        MIN_LENGTH,
        MAX_LENGTH
    }

    static final Option<RowRule> ROW_RULE = Option.of(
                    "rule_type", OptionType.oneOf(RowRule.class), "Which bound this is.")
            .required();
    static final Option<Long> ROW_BOUND = Option.of("rule_value", OptionType.longFrom(0), "The number of rows.")
            .required();
    static final Option<List<Options>> ROW_RULES = Option.of(
                    "row_rules",
                    OptionType.blocks("a row rule", OptionSet.of(ROW_RULE, ROW_BOUND)),
                    "Bounds on the rows of this run.")
            .withDefault(List.of());

    static final Option<ValueRule> VALUE_RULE =
            Option.of("rule_type", OptionType.oneOf(ValueRule.class), "What each value must be.");
    static final Option<BigDecimal> VALUE_BOUND =
            Option.of("rule_value", OptionType.NUMBER, "The bound of MIN, MAX, MIN_LENGTH or MAX_LENGTH.");
    static final Option<Setting> EQUALS = Option.of("equals_to", OptionType.ANY, "The value that each must equal.");
    static final Option<String> FIELD_NAME =
            Option.of("field_name", OptionType.TEXT, "The column.").required();
    static final Option<Setting> FIELD_TYPE =
            Option.of("field_type", OptionType.ANY, "The type that the column must have.");
    static final Option<List<Options>> FIELD_VALUE = Option.of(
                    "field_value",
                    OptionType.blocks("a value rule", OptionSet.of(VALUE_RULE, VALUE_BOUND, EQUALS)),
                    "Rules for each value.")
            .withDefault(List.of());
    static final Option<List<Options>> FIELD_RULES = Option.of(
                    "field_rules",
                    OptionType.blocks("a field rule", OptionSet.of(FIELD_NAME, FIELD_TYPE, FIELD_VALUE)),
                    "Rules for columns.")
            .withDefault(List.of());

    static final Option<String> CATALOG_NAME = Option.of("catalog_name", OptionType.TEXT, "The catalog's name.");
    static final Option<String> TABLE = Option.of("table", OptionType.TEXT, "The table's full name.");
    static final Option<Options> IDENTIFIER_RULE = Option.of(
            "table_identifier_rule",
            OptionType.block("table_identifier_rule", OptionSet.of(CATALOG_NAME, TABLE)),
            "The table's name.");
    static final Option<String> KEY_NAME = Option.of("primary_key_name", OptionType.TEXT, "The key's name.");
    static final Option<List<String>> KEY_COLUMNS =
            Option.of("primary_key_columns", OptionType.TEXTS, "The key's columns.");
    static final Option<Options> KEY_RULE = Option.of(
            "primary_key_rule",
            OptionType.block("primary_key_rule", OptionSet.of(KEY_NAME, KEY_COLUMNS)),
            "The primary key.");
    static final Option<String> CONSTRAINT_NAME =
            Option.of("constraint_key_name", OptionType.TEXT, "The key's name.").required();
    static final Option<Key.Kind> CONSTRAINT_KIND = Option.of(
                    "constraint_key_type", OptionType.oneOf(Key.Kind.class), "The kind of key.")
            .required();
    static final Option<String> CONSTRAINT_COLUMN = Option.of(
                    "constraint_key_column_name", OptionType.TEXT, "The column.")
            .required();
    static final Option<List<Options>> CONSTRAINT_COLUMNS = Option.of(
                    "constraint_key_columns",
                    OptionType.blocks(
                            "a key's column",
                            OptionSet.of(CONSTRAINT_COLUMN)
                                    .refusing(
                                            "constraint_key_sort_type",
                                            "Remove it: a key's columns have no sort order to check.")),
                    "The key's columns.")
            .required();
    static final Option<List<Options>> CONSTRAINT_RULE = Option.of(
            "constraint_key_rule",
            OptionType.blocks("a key rule", OptionSet.of(CONSTRAINT_NAME, CONSTRAINT_KIND, CONSTRAINT_COLUMNS)),
            "All other keys.");
    static final Option<String> NAME =
            Option.of("name", OptionType.TEXT, "The column's name.").required();
    static final Option<Setting> TYPE = Option.of("type", OptionType.ANY, "Its type.");
    static final Option<Long> LENGTH = Option.of("column_length", OptionType.longFrom(0), "Its length.");
    static final Option<Boolean> NULLABLE = Option.of("nullable", OptionType.BOOLEAN, "Whether it may be null.");
    static final Option<String> DEFAULT = Option.of("default_value", OptionType.TEXT, "Its default.");
    static final Option<String> COMMENT = Option.of("comment", OptionType.TEXT, "Its comment.");
    static final Option<List<Options>> COLUMN_RULE = Option.of(
            "column_rule",
            OptionType.blocks("a column rule", OptionSet.of(NAME, TYPE, LENGTH, NULLABLE, DEFAULT, COMMENT)),
            "All columns, in order.");
    static final Option<Options> TABLE_RULE = Option.of(
            "catalog_table_rule",
            OptionType.block(
                    "catalog_table_rule", OptionSet.of(IDENTIFIER_RULE, KEY_RULE, CONSTRAINT_RULE, COLUMN_RULE)),
            "What the table must be.");

    static final Option<String> TABLE_PATH = Option.of(
                    "table_path", OptionType.TEXT, "The table that these rules are for.")
            .required();
    static final Option<List<String>> TABLE_NAMES =
            Option.of("table-names", OptionType.TEXTS, "All the tables that must reach the sink.");
    static final Option<List<Options>> TABLES = Option.of(
                    "tables_configs",
                    OptionType.blocks("a table's rules", OptionSet.of(TABLE_PATH, ROW_RULES, FIELD_RULES, TABLE_RULE)),
                    "Rules for single tables.")
            .alsoSpelled("table_list")
            .withDefault(List.of());
    static final Option<Options> RULES = Option.of(
                    "rules",
                    OptionType.block("rules", OptionSet.of(ROW_RULES, FIELD_RULES, TABLE_RULE, TABLE_NAMES, TABLES)),
                    "What must hold: see [Assert](../job-files.md#assert).")
            .required();

    private AssertOptions() {}
}

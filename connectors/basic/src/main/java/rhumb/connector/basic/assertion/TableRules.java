package rhumb.connector.basic.assertion;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;
import rhumb.spi.option.TypeNames;

/** Holds a planned table against a {@code catalog_table_rule}. Only what the rule states is compared. */
record TableRules(CatalogTable table) {

    static void check(Options rule, CatalogTable table) {
        TableRules rules = new TableRules(table);
        rule.find(AssertOptions.IDENTIFIER_RULE).ifPresent(identifier -> {
            rules.expect(identifier, AssertOptions.CATALOG_NAME, table.catalog());
            rules.expect(identifier, AssertOptions.TABLE, table.name().toString());
        });
        rule.find(AssertOptions.KEY_RULE).ifPresent(key -> {
            rules.expect(
                    key,
                    AssertOptions.KEY_NAME,
                    table.primaryKey().map(Key::name).orElse(null));
            rules.expect(key, AssertOptions.KEY_COLUMNS, table.primaryKeyColumns());
        });
        rule.find(AssertOptions.CONSTRAINT_RULE).ifPresent(keys -> rules.checkKeys(rule, keys));
        rule.find(AssertOptions.COLUMN_RULE).ifPresent(columns -> rules.checkColumns(rule, columns));
    }

    static void checkType(Setting type, CatalogTable table, Column column) {
        String expected = TypeNames.column(column.name(), type).sqlSpelling();
        if (!expected.equals(column.sqlSpelling())) {
            throw new JobException(
                    type.location(),
                    "Assert failed on " + table.id() + "\n  column \"" + column.name() + "\" is " + column.sqlSpelling()
                            + ", and the rule says " + expected + ".");
        }
    }

    private void checkKeys(Options rule, List<Options> keys) {
        compare(
                rule,
                AssertOptions.CONSTRAINT_RULE,
                keys.stream()
                        .map(key -> describe(
                                key.get(AssertOptions.CONSTRAINT_KIND),
                                key.get(AssertOptions.CONSTRAINT_NAME),
                                key.get(AssertOptions.CONSTRAINT_COLUMNS).stream()
                                        .map(column -> column.get(AssertOptions.CONSTRAINT_COLUMN))
                                        .toList()))
                        .sorted()
                        .toList(),
                table.keys().stream()
                        .filter(key -> key.kind() != Key.Kind.PRIMARY_KEY)
                        .map(key -> describe(key.kind(), key.name(), key.columns()))
                        .sorted()
                        .toList());
    }

    private static String describe(Key.Kind kind, String name, List<String> columns) {
        return kind + " " + name + " " + columns;
    }

    private void checkColumns(Options rule, List<Options> columns) {
        compare(
                rule,
                AssertOptions.COLUMN_RULE,
                columns.stream().map(column -> column.get(AssertOptions.NAME)).toList(),
                table.columnNames());
        for (int index = 0; index < columns.size(); index++) {
            Options expected = columns.get(index);
            Column column = table.columns().get(index);
            expected.find(AssertOptions.TYPE).ifPresent(type -> checkType(type, table, column));
            expect(expected, AssertOptions.LENGTH, column.length());
            expect(expected, AssertOptions.NULLABLE, column.nullable());
            expect(expected, AssertOptions.DEFAULT, column.defaultValue());
            expect(expected, AssertOptions.COMMENT, column.comment());
        }
    }

    private void expect(Options rule, Option<?> option, @Nullable Object actual) {
        rule.find(option).ifPresent(expected -> compare(rule, option, expected, actual));
    }

    private void compare(Options rule, Option<?> option, Object expected, @Nullable Object actual) {
        if (!expected.equals(actual)) {
            throw rule.refusal(
                    option,
                    "Assert failed on " + table.id() + "\n  " + option.name() + " is " + Values.describe(expected)
                            + ", and the table has " + Values.describe(actual) + ".");
        }
    }
}

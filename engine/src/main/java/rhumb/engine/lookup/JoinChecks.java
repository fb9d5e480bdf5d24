package rhumb.engine.lookup;

import java.util.List;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** Refuses the inputs and keys that a lookup cannot work with. */
record JoinChecks(String uid, Options options) {
    CatalogTable facts(List<InputTable> input) {
        InputTable facts = only(input, LookupOptions.FACT_INPUT);
        if (!facts.changes().insertsOnly()) {
            throw refusal(
                    LookupOptions.FACT_INPUT,
                    "its facts, " + facts.table().id() + ", are a changelog, and results once sent are never corrected."
                            + "\n  Give it a source of inserts only, such as Kafka with format = json.");
        }
        return facts.table();
    }

    CatalogTable dimension(List<InputTable> input) {
        InputTable dimension = only(input, LookupOptions.DIMENSION_INPUT);
        if (dimension.table().primaryKey().isEmpty()) {
            throw refusal(
                    LookupOptions.DIMENSION_INPUT,
                    "its dimension, " + dimension.table().id() + ", has no primary key."
                            + "\n  Add one to the table, or declare it in the source's table-names-config or schema.");
        }
        if (dimension.changes().controls().contains(Changes.Control.TRUNCATION)) {
            throw refusal(
                    LookupOptions.DIMENSION_INPUT,
                    "its dimension may be truncated, and facts would miss while the table fills again."
                            + "\n  Remove on_truncate = apply from the source.");
        }
        return dimension.table();
    }

    private InputTable only(List<InputTable> input, Option<String> option) {
        if (input.size() > 1) {
            throw refusal(
                    option,
                    option.name() + " gives " + input.size() + " tables, "
                            + input.stream().map(table -> table.table().id()).toList()
                            + ", and must give one.\n  Give that table a source of its own.");
        }
        return input.get(0);
    }

    List<Column> dimensionKey(CatalogTable dimension) {
        List<String> primary = dimension.primaryKeyColumns();
        List<String> names = options.find(LookupOptions.DIMENSION_KEY).orElse(primary);
        List<Column> key = keyColumns(dimension, names, LookupOptions.DIMENSION_KEY);
        if (names.size() != primary.size() || !names.containsAll(primary)) {
            throw refusal(
                    LookupOptions.DIMENSION_KEY,
                    "dimension.key is " + names + ", and must be the whole primary key of " + dimension.id()
                            + ".\n  Write key = " + primary);
        }
        key.forEach(column -> warnOfCollation(dimension, column));
        return key;
    }

    List<Column> factKey(CatalogTable facts, List<Column> dimensionKey) {
        List<Column> key = keyColumns(facts, options.get(LookupOptions.FACT_KEY), LookupOptions.FACT_KEY);
        if (key.size() != dimensionKey.size()) {
            throw refusal(
                    LookupOptions.FACT_KEY,
                    "fact.key is " + options.get(LookupOptions.FACT_KEY) + ", and the dimension's key is "
                            + dimensionKey.stream().map(Column::name).toList()
                            + ".\n  Name one column of the facts for each, in that order.");
        }
        for (int index = 0; index < key.size(); index++) {
            Column ours = key.get(index);
            Column theirs = dimensionKey.get(index);
            if (!KeyEncoding.kindOf(ours).equals(KeyEncoding.kindOf(theirs))) {
                throw refusal(
                        LookupOptions.FACT_KEY,
                        "fact." + ours.name() + " is " + ours.type() + " and dimension." + theirs.name() + " is "
                                + theirs.type() + ", so they can never be equal.\n  Declare the fact's column as "
                                + theirs.type() + ".");
            }
        }
        return key;
    }

    private List<Column> keyColumns(CatalogTable table, List<String> names, Option<?> option) {
        List<Column> key = names.stream()
                .map(name -> Fields.column(table, name, options, option))
                .toList();
        for (Column column : key) {
            if (KeyEncoding.kindOf(column).isEmpty()) {
                throw refusal(
                        option,
                        "column \"" + column.name() + "\" of " + table.id() + " is " + Side.storedType(column)
                                + ", which cannot be part of a key."
                                + "\n  A key takes integers, decimals, text, bytes, booleans, dates and times.");
            }
        }
        return key;
    }

    private void warnOfCollation(CatalogTable dimension, Column column) {
        if (column.options().get(Column.COLLATION) instanceof String collation && collation.endsWith("_ci")) {
            UserLog.warn(
                    options.location() + ": lookup \"" + uid + "\" compares keys exactly, though column \""
                            + column.name() + "\" of " + dimension.id() + " has the case-insensitive collation "
                            + collation
                            + ".\n  A fact with \"abc\" misses the row \"ABC\". Write the facts' keys as the table stores them.");
        }
    }

    private JobException refusal(Option<?> option, String reason) {
        return options.refusal(option, "cannot plan lookup \"" + uid + "\": " + reason);
    }
}

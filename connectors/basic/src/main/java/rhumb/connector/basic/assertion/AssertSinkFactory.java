package rhumb.connector.basic.assertion;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.SqlType;
import rhumb.spi.Changes;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.Options;

/** The {@code Assert} connector. */
public final class AssertSinkFactory implements TableSinkFactory {
    @Override
    public String name() {
        return "Assert";
    }

    @Override
    public String summary() {
        return "Fails the job unless its tables, its values and this run's row counts are as the rules say.";
    }

    @Override
    public OptionSet options() {
        return OptionSet.of(AssertOptions.RULES);
    }

    @Override
    public Changes acceptedChanges() {
        return Changes.ALL;
    }

    @Override
    public boolean accepts(SqlType type) {
        return true;
    }

    @Override
    public TableSink createSink(SinkTableFactoryContext context) {
        Options rules = context.options().get(AssertOptions.RULES);
        List<String> names = context.tables().stream()
                .map(table -> table.name().toString())
                .distinct()
                .toList();
        List<String> expected = rules.find(AssertOptions.TABLE_NAMES).orElse(names);
        if (!Set.copyOf(expected).equals(Set.copyOf(names))) {
            throw rules.refusal(
                    AssertOptions.TABLE_NAMES, "Assert expects the tables " + expected + ", and gets " + names + ".");
        }
        for (Options own : rules.get(AssertOptions.TABLES)) {
            String name = own.get(AssertOptions.TABLE_PATH);
            if (!names.contains(name)) {
                throw own.refusal(
                        AssertOptions.TABLE_PATH,
                        "Assert has rules for " + name + ", and gets only " + names + "."
                                + Spelling.didYouMean(name, names));
            }
        }
        AssertSink sink = new AssertSink(rules, context.tables());
        for (CatalogTable table : context.tables()) {
            for (Options block : sink.rulesFor(table.name())) {
                block.find(AssertOptions.TABLE_RULE).ifPresent(rule -> TableRules.check(rule, table));
            }
            // Refuses a rule for a column that is missing or of another type.
            requireNonNull(sink.valueRules(table));
        }
        return sink;
    }
}

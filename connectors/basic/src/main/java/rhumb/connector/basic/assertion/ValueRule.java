package rhumb.connector.basic.assertion;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.number.ExactNumbers;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.SqlType;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Location;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Literals;
import rhumb.spi.option.Options;

/** One demand on each value of one column. */
record ValueRule(Location location, int index, String demand, Predicate<@Nullable Object> holds) {
    private static final Map<SqlType, Function<Object, Number>> LENGTHS = Map.of(
            SqlType.STRING, value -> ((String) value).codePoints().count(),
            SqlType.BYTES, value -> ((byte[]) value).length,
            SqlType.ARRAY, value -> ((List<?>) value).size(),
            SqlType.MAP, value -> ((Map<?, ?>) value).size());

    static List<ValueRule> of(Options field, CatalogTable table) {
        String name = field.get(AssertOptions.FIELD_NAME);
        Column column = table.column(name)
                .orElseThrow(() -> field.refusal(
                        AssertOptions.FIELD_NAME,
                        "Assert has a rule for column \"" + name + "\", which " + table.id() + " lacks."
                                + Spelling.didYouMean(name, table.columnNames())));
        field.find(AssertOptions.FIELD_TYPE).ifPresent(type -> TableRules.checkType(type, table, column));
        int index = table.columnNames().indexOf(name);
        List<ValueRule> rules = new ArrayList<>();
        for (Options rule : field.get(AssertOptions.FIELD_VALUE)) {
            if (rule.has(AssertOptions.EQUALS)) {
                Object expected = Literals.read(rule.get(AssertOptions.EQUALS), column);
                rules.add(new ValueRule(
                        rule.location(),
                        index,
                        "equals_to " + Values.describe(expected),
                        value -> Values.equal(value, expected)));
            }
            if (rule.has(AssertOptions.VALUE_RULE) || !rule.has(AssertOptions.EQUALS)) {
                String demand = rule.get(AssertOptions.VALUE_RULE)
                        + rule.find(AssertOptions.VALUE_BOUND)
                                .map(bound -> " " + bound)
                                .orElse("");
                rules.add(new ValueRule(rule.location(), index, demand, test(rule, column)));
            }
        }
        return rules;
    }

    void check(Row row) {
        if (!holds.test(row.get(index))) {
            throw new JobException(
                    location,
                    "Assert failed on " + row.describe() + "\n  column \""
                            + row.table().columns().get(index).name() + "\" is " + Values.describe(row.get(index))
                            + ", and the rule is " + demand + ".");
        }
    }

    private static Predicate<@Nullable Object> test(Options rule, Column column) {
        AssertOptions.ValueRule kind = rule.get(AssertOptions.VALUE_RULE);
        if (kind == AssertOptions.ValueRule.NULL || kind == AssertOptions.ValueRule.NOT_NULL) {
            return value -> (value == null) == (kind == AssertOptions.ValueRule.NULL);
        }
        boolean ofLength = kind == AssertOptions.ValueRule.MIN_LENGTH || kind == AssertOptions.ValueRule.MAX_LENGTH;
        Function<Object, Number> measure = ofLength ? LENGTHS.get(column.type().sqlType()) : Number.class::cast;
        if (measure == null || !(ofLength || ExactNumbers.isNumber(column.type()))) {
            throw rule.refusal(
                    AssertOptions.VALUE_RULE,
                    kind + " means nothing for column \"" + column.name() + "\", which is " + column.sqlSpelling()
                            + ".");
        }
        BigDecimal bound = rule.get(AssertOptions.VALUE_BOUND);
        int wrongSide = kind == AssertOptions.ValueRule.MIN || kind == AssertOptions.ValueRule.MIN_LENGTH ? -1 : 1;
        // As in SQL, a null breaks no bound.
        return value -> value == null || compare(measure.apply(value), bound) != wrongSide;
    }

    /** As in SQL, NaN is the greatest number. */
    private static int compare(Number value, BigDecimal bound) {
        if (!Double.isFinite(value.doubleValue())) {
            return value.doubleValue() < 0 ? -1 : 1;
        }
        return new BigDecimal(value.toString()).compareTo(bound);
    }
}

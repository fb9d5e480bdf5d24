package rhumb.sql.transform;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.sql.expression.Evaluator;
import rhumb.sql.expression.Typed;
import rhumb.sql.syntax.Span;
import rhumb.sql.type.ValueType;

/**
 * What a transform asks of one schema. Expressions read the input's values and, after them, one for each explosion.
 *
 * @param terms compiles the parts that AND joins in the condition, which only an explanation needs
 * @param choosers the positions of the values that the explosions and the condition read
 * @param excluded the input columns that the transform names in order to leave them out
 * @param unsteadyRows what makes the choice of rows differ from one time to the next, if anything does
 */
record Selection(
        List<Output> outputs,
        List<Explosion> explosions,
        @Nullable Typed condition,
        Supplier<List<Term>> terms,
        Set<Integer> choosers,
        Set<String> excluded,
        @Nullable Span unsteadyRows) {
    /** The option that is {@code true} on a column whose value for one row may differ from one time to the next. */
    static final String UNREPEATABLE = "unrepeatable";

    /**
     * @param sources the positions of the values that it reads
     * @param revealed the position of the value that can be told from it, or -1
     */
    record Output(Column column, Typed value, Set<Integer> sources, int revealed) {
        boolean readsOnlyKeyOf(CatalogTable input) {
            return Arrays.stream(input.indexesOf(input.primaryKeyColumns()))
                    .boxed()
                    .toList()
                    .containsAll(sources);
        }

        /** Every column, under the name that the function gives. The list may be changed. */
        static List<Output> copies(CatalogTable table, UnaryOperator<String> naming) {
            List<Output> copies = new ArrayList<>();
            for (Column column : table.columns()) {
                copies.add(copy(table.columns(), copies.size(), naming.apply(column.name())));
            }
            return copies;
        }

        /** Null where the source is. The function may throw a {@code RefusedValueException}, which fails the row. */
        static Output computed(Column column, int source, Function<Object, @Nullable Object> function) {
            Evaluator evaluator = row -> {
                Object value = row[source];
                return value == null ? null : function.apply(value);
            };
            return new Output(column, Typed.of(ValueType.of(column), column.nullable(), evaluator), Set.of(source), -1);
        }

        static Output copy(List<Column> columns, int index, String name) {
            Column column = columns.get(index);
            return new Output(
                    column.withName(name),
                    Typed.column(index, ValueType.of(column), column.nullable()),
                    Set.of(index),
                    index);
        }
    }

    /** One row for each element of an array; with {@code outer}, a row with null where it has none. */
    record Explosion(Typed array, boolean outer) {}

    record Term(Typed condition, Explanation explanation, boolean readsElement) {}

    /** Says why a term that gave false or null leaves a row out. */
    interface Explanation {
        String of(@Nullable Object result, WrittenQuery written);
    }

    static Selection of(List<Output> outputs, Set<String> excluded) {
        return new Selection(outputs, List.of(), null, List::of, Set.of(), excluded, null);
    }

    /** The table's columns and then the new ones, of which one that has an old one's name takes its place. */
    static Selection adding(CatalogTable table, List<Output> added) {
        List<String> names = table.columnNames();
        List<Output> outputs = Output.copies(table, UnaryOperator.identity());
        for (Output output : added) {
            boolean unsteady =
                    output.sources().stream().map(table.columns()::get).anyMatch(Selection::isUnrepeatable);
            Output marked = unsteady
                    ? new Output(
                            output.column().withOption(UNREPEATABLE, true),
                            output.value(),
                            output.sources(),
                            output.revealed())
                    : output;
            int place = names.indexOf(output.column().name());
            if (place >= 0 && outputs.get(place).value().column().equals(OptionalInt.of(place))) {
                outputs.set(place, marked);
            } else {
                outputs.add(marked);
            }
        }
        return of(outputs, Set.of());
    }

    boolean reads(int position) {
        return choosers.contains(position)
                || outputs.stream().anyMatch(output -> output.sources().contains(position));
    }

    static boolean isUnrepeatable(Column column) {
        return column.options().containsKey(UNREPEATABLE);
    }
}

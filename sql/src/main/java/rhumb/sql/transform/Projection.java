package rhumb.sql.transform;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.TableTransform;
import rhumb.spi.error.RowException;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.Evaluator;
import rhumb.sql.expression.Typed;
import rhumb.sql.syntax.SqlException;
import rhumb.sql.type.Comparisons;

/** A transform compiled for one schema of one table. For one thread. */
final class Projection {
    private static final int MAX_ROWS_FROM_ONE = 1_000_000;

    /** In the place of an output column's position, for the condition or an explosion. */
    private static final int CHOOSER = -1;

    /** What becomes of a value that cannot be computed. */
    private enum OnFault {
        FAIL,
        /**
         * For a row that is being taken back. If it cannot be computed it was never sent, but an earlier version of it
         * may have been, so it counts as having passed and only its key has to be known.
         */
        NULL
    }

    /** What the source has declared of the old rows of updates and deletes. */
    enum OldRows {
        AS_THEY_COME,
        KEY_ONLY
    }

    private final OldRows oldRows;
    private final boolean keySuffices;
    private final CatalogTable input;
    private final CatalogTable output;
    private final Selection selection;
    private final WrittenQuery written;
    private final Evaluator[] columns;
    private final int[] key;
    private final int[] newlyRequired;
    private final Losses losses = new Losses();

    Projection(CatalogTable input, CatalogTable output, Selection selection, WrittenQuery written, OldRows oldRows) {
        this.oldRows = oldRows;
        this.written = written;
        this.input = input;
        this.output = output;
        this.selection = selection;
        columns = Call.evaluators(
                selection.outputs().stream().map(Selection.Output::value).toList());
        key = output.indexesOf(output.primaryKeyColumns());
        keySuffices = selection.explosions().isEmpty()
                && Arrays.stream(key).allMatch(i -> selection.outputs().get(i).readsOnlyKeyOf(input));
        newlyRequired = Arrays.stream(key)
                .filter(i -> selection.outputs().get(i).column().nullable()
                        && !output.columns().get(i).nullable())
                .toArray();
    }

    CatalogTable output() {
        return output;
    }

    Selection selection() {
        return selection;
    }

    /** The input column that an output column copies. */
    Optional<String> origin(String column) {
        return inputOf(column, made -> made.value().column().orElse(-1));
    }

    /** The input column whose value can be told from an output column. */
    Optional<String> revealed(String column) {
        return inputOf(column, Selection.Output::revealed);
    }

    private Optional<String> inputOf(String column, ToIntFunction<Selection.Output> choice) {
        int position = output.columnNames().indexOf(column);
        int source = position < 0 ? -1 : choice.applyAsInt(selection.outputs().get(position));
        return source < 0 || source >= input.columns().size()
                ? Optional.empty()
                : Optional.of(input.columns().get(source).name());
    }

    void map(Row row, Consumer<Event> next) {
        Consumer<Event> results = row.isPartial() ? markingPartial(next) : next;
        switch (row.kind()) {
            case INSERT -> {
                for (@Nullable Object[] values : compute(row, OnFault.FAIL)) {
                    results.accept(Row.insert(output, row.schemaVersion(), values));
                }
            }
            case DELETE, UPDATE_BEFORE -> delete(row, takenBack(row, row), results);
            case UPDATE_AFTER -> update(row, results);
        }
    }

    /** Points at the first term of the WHERE that does not hold. */
    Optional<String> whyLeftOut(Row row) {
        @Nullable Object[] values = withRoomForElements(row);
        for (Selection.Term term : selection.terms().get()) {
            if (!term.readsElement()) {
                Object holds = evaluate(term.condition().evaluator(), CHOOSER, row, values, OnFault.NULL, true);
                if (!Boolean.TRUE.equals(holds)) {
                    return Optional.of(term.explanation().of(holds, written));
                }
            }
        }
        return selection.explosions().isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "EXPLODE finds no element" + (selection.condition() == null ? "." : " that passes the WHERE."));
    }

    /** See {@link TableTransform#outline}. */
    Row outline(Row partial) {
        @Nullable Object[] values = withRoomForElements(partial);
        @Nullable Object[] result = new Object[columns.length];
        for (int i = 0; i < result.length; i++) {
            if (selection.outputs().get(i).sources().stream().allMatch(source -> values[source] != null)) {
                result[i] = evaluate(columns[i], i, partial, values, OnFault.NULL, null);
            }
        }
        return Row.delete(output, partial.schemaVersion(), result);
    }

    private static Consumer<Event> markingPartial(Consumer<Event> next) {
        return made -> {
            ((Row) made).markPartial();
            next.accept(made);
        };
    }

    /** What an old row gave. One that may lack values may have passed the WHERE, so its key is taken back anyway. */
    private List<@Nullable Object[]> takenBack(Row change, Row old) {
        // What is computed from the nulls around a key is no value that the row ever had.
        boolean keyOnly = oldRows == OldRows.KEY_ONLY;
        List<@Nullable Object[]> rows = keyOnly ? List.of() : compute(old, OnFault.NULL);
        if (!(keyOnly || change.isPartial()) || !rows.isEmpty()) {
            return rows;
        }
        if (keySuffices) {
            @Nullable Object[] values = old.values().toArray();
            @Nullable Object[] result = new Object[columns.length];
            // Only the key is let out of a row that the WHERE may have held back. Without one, the sink chooses its
            // own.
            for (int i :
                    key.length > 0 ? key : IntStream.range(0, columns.length).toArray()) {
                result[i] = evaluate(columns[i], i, old, values, OnFault.NULL, null);
            }
            return hasKey(result) ? Collections.singletonList(result) : rows;
        }
        List<String> inputKey = input.primaryKeyColumns();
        if (IntStream.range(0, old.size())
                .allMatch(i -> inputKey.contains(input.columns().get(i).name()) || old.get(i) == null)) {
            throw refusal(
                    change,
                    "the change holds only the key of its old row, which does not tell what rows it gave."
                            + "\n  Have the database log whole rows (REPLICA IDENTITY FULL, or binlog_row_image = FULL),"
                            + " and set this one aside with dead_letter.path.");
        }
        return rows;
    }

    private void update(Row row, Consumer<Event> results) {
        List<@Nullable Object[]> before = takenBack(row, row.before());
        List<@Nullable Object[]> after;
        try {
            after = compute(row, OnFault.FAIL);
        } catch (RowException e) {
            // The job may go on without this row, and no later change would name the keys that it has left.
            Map<Object, @Nullable Object[]> left = byKey(before);
            left.keySet().removeAll(byKey(compute(row, OnFault.NULL)).keySet());
            delete(row, left.values(), results);
            throw e;
        }
        if (before.size() == 1 && after.size() == 1) {
            results.accept(Row.update(output, row.schemaVersion(), before.get(0), after.get(0), key));
            return;
        }
        Map<Object, @Nullable Object[]> old = byKey(before);
        List<Row> changes = new ArrayList<>();
        for (@Nullable Object[] values : after) {
            @Nullable Object[] previous = old.remove(keyOf(values));
            changes.add(
                    previous == null
                            ? Row.insert(output, row.schemaVersion(), values)
                            : Row.update(output, row.schemaVersion(), previous, values, key));
        }
        delete(row, old.values(), results);
        changes.forEach(results);
    }

    private void delete(Row cause, Collection<@Nullable Object[]> rows, Consumer<Event> results) {
        for (@Nullable Object[] values : rows) {
            results.accept(Row.delete(output, cause.schemaVersion(), values));
        }
    }

    private Map<Object, @Nullable Object[]> byKey(List<@Nullable Object[]> rows) {
        Map<Object, @Nullable Object[]> byKey = new LinkedHashMap<>();
        rows.forEach(values -> byKey.put(keyOf(values), values));
        return byKey;
    }

    private Object keyOf(@Nullable Object[] values) {
        return Arrays.stream(key)
                .mapToObj(index -> Comparisons.key(values[index]))
                .toList();
    }

    private List<@Nullable Object[]> compute(Row row, OnFault onFault) {
        List<@Nullable Object[]> results = new ArrayList<>(1);
        explode(row, withRoomForElements(row), 0, onFault, results);
        return results;
    }

    private @Nullable Object[] withRoomForElements(Row row) {
        @Nullable
        Object[] values = new Object[row.size() + selection.explosions().size()];
        for (int i = 0; i < row.size(); i++) {
            values[i] = row.get(i);
        }
        return values;
    }

    private void explode(
            Row row, @Nullable Object[] values, int level, OnFault onFault, List<@Nullable Object[]> results) {
        if (level == selection.explosions().size()) {
            select(row, values, onFault, results);
            return;
        }
        Selection.Explosion explosion = selection.explosions().get(level);
        List<?> elements =
                evaluate(explosion.array().evaluator(), CHOOSER, row, values, onFault, null) instanceof List<?> list
                        ? list
                        : List.of();
        for (Object element : elements.isEmpty() && explosion.outer() ? Collections.singletonList(null) : elements) {
            values[row.size() + level] = element;
            explode(row, values, level + 1, onFault, results);
        }
    }

    private void select(Row row, @Nullable Object[] values, OnFault onFault, List<@Nullable Object[]> results) {
        Typed condition = selection.condition();
        if (condition != null
                && !Boolean.TRUE.equals(evaluate(condition.evaluator(), CHOOSER, row, values, onFault, true))) {
            return;
        }
        @Nullable Object[] result = new Object[columns.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = evaluate(columns[i], i, row, values, onFault, null);
        }
        if (onFault == OnFault.NULL) {
            if (hasKey(result) && results.size() < MAX_ROWS_FROM_ONE) {
                results.add(result);
            }
            return;
        }
        for (int index : newlyRequired) {
            if (result[index] == null) {
                throw refusal(row, "key column \"" + output.columns().get(index).name() + "\" is null.");
            }
        }
        if (results.size() == MAX_ROWS_FROM_ONE) {
            throw refusal(row, "EXPLODE makes more than " + MAX_ROWS_FROM_ONE + " rows of it.");
        }
        results.add(result);
    }

    private boolean hasKey(@Nullable Object[] result) {
        for (int index : key) {
            if (result[index] == null
                    && selection.outputs().get(index).value().column().isEmpty()) {
                return false;
            }
        }
        for (int index : newlyRequired) {
            if (result[index] == null) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Object evaluate(
            Evaluator expression,
            int column,
            Row row,
            @Nullable Object[] values,
            OnFault onFault,
            @Nullable Object otherwise) {
        try {
            Object value = expression.evaluate(values);
            if (!(value instanceof Losses.Reduced reduced)) {
                return value;
            } else if (onFault == OnFault.FAIL) {
                losses.tell(row, reduced);
            }
            return reduced.value();
        } catch (SqlException e) {
            if (onFault == OnFault.FAIL) {
                throw refusal(row, column, e);
            }
            return otherwise;
        } catch (RefusedValueException e) {
            if (onFault == OnFault.FAIL) {
                String subject = column == CHOOSER
                        ? ""
                        : "column \"" + output.columns().get(column).name() + "\": ";
                throw quoting(row, sourcesOf(column), subject + e.getMessage(), subject + "this fails on it.");
            }
            return otherwise;
        }
    }

    private Set<Integer> sourcesOf(int column) {
        return column == CHOOSER
                ? selection.choosers()
                : selection.outputs().get(column).sources();
    }

    /** It has no cause, whose message would show the variables' values in the log. */
    private RowException refusal(Row row, int column, SqlException fault) {
        String pointer = "\n" + written.pointer(fault.place());
        if (!fault.mayQuoteValues()) {
            return refusal(row, fault.reason() + pointer);
        }
        Set<Integer> sources = new HashSet<>(sourcesOf(column));
        boolean readsElement = sources.removeIf(position -> position >= row.size());
        if (readsElement) {
            selection.choosers().stream()
                    .filter(position -> position < row.size())
                    .forEach(sources::add);
        }
        if (!(readsElement ? written.fillings() : written.within(fault.place())).isEmpty()) {
            return refusal(
                    row, "this fails on it. The reason is left out, since it may show a variable's value." + pointer);
        }
        return quoting(row, sources, fault.reason() + pointer, "this fails on it." + pointer);
    }

    /** @param plainReason is shown where the values at those positions may not be */
    private RowException quoting(Row row, Set<Integer> sources, String reason, String plainReason) {
        return new RowException(
                message(row, reason),
                null,
                new RowException.Quotation(
                        sources.stream().map(input.columnNames()::get).collect(Collectors.toSet()),
                        message(row, plainReason)));
    }

    /** For a reason that quotes no value. */
    private static RowException refusal(Row row, String reason) {
        String message = message(row, reason);
        return new RowException(message, null, new RowException.Quotation(Set.of(), message));
    }

    private static String message(Row row, String reason) {
        return "cannot transform " + row.describe() + "\n  " + reason;
    }
}

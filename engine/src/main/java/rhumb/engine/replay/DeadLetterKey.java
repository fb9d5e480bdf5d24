package rhumb.engine.replay;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.engine.deadletter.DeadLetter;
import rhumb.engine.deadletter.ExactJson;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.plan.PlannedTransform;
import rhumb.engine.plan.Step;

/**
 * The row that a letter names, in the columns of the table that a sink gets.
 *
 * @param known has what the letter tells of the row, where the later transforms only copy it, and otherwise null
 * @param columns those that hold the letter's key
 */
record DeadLetterKey(DeadLetter letter, Row known, List<String> columns) {
    private static final int LONGEST_SHORT_TEXT = 255;

    /** Whether the letter's row would have been in the flow. */
    static boolean isOn(DeadLetter letter, TableFlow flow) {
        return flow.table().id().toString().equals(letter.table()) && stepsBefore(letter, flow) >= 0;
    }

    /** A {@link RefusedValueException} says why the letter names no row. */
    static DeadLetterKey of(DeadLetter letter, TableFlow flow) {
        if (!letter.hasKey()) {
            throw new RefusedValueException("its table has no primary key");
        }
        int before = stepsBefore(letter, flow);

        CatalogTable table = before == 0
                ? flow.sourceTable()
                : flow.transforms().get(before - 1).tables().stream()
                        .filter(made -> made.id().equals(flow.table().id()))
                        .findFirst()
                        .orElseThrow();
        Map<String, Object> values = ExactJson.readScalars(Objects.requireNonNullElse(letter.row(), "{}"), table);
        values.putAll(ExactJson.readKey(letter.key(), table));

        List<String> names = flow.table().columnNames();
        @Nullable Object[] known = new Object[names.size()];
        List<String> columns = new ArrayList<>();
        Set<String> lost = new HashSet<>(table.primaryKeyColumns());
        for (int i = 0; i < known.length; i++) {
            Optional<String> origin = flow.origin(names.get(i), before);
            known[i] = origin.map(values::get).orElse(null);
            if (origin.isPresent() && lost.remove(origin.get())) {
                columns.add(names.get(i));
            }
        }
        if (!lost.isEmpty()) {
            throw new RefusedValueException("a transform changes or drops its key " + table.primaryKeyColumns());
        }
        return new DeadLetterKey(letter, Row.delete(flow.table(), 0, known), columns);
    }

    List<Object> values() {
        return places().mapToObj(index -> requireNonNull(known.get(index))).toList();
    }

    /** A delete that names the row's place, without the kinds of value that it may have been refused for. */
    Row removal() {
        @Nullable
        Object[] values = known.values().stream()
                .map(value -> isBulky(value) ? null : value)
                .toArray();
        places().forEach(index -> values[index] = known.get(index));
        return Row.delete(known.table(), 0, values);
    }

    private IntStream places() {
        return Arrays.stream(known.table().indexesOf(columns));
    }

    private static boolean isBulky(@Nullable Object value) {
        return value instanceof Geometry
                || value instanceof byte[]
                || (value instanceof String text && text.length() > LONGEST_SHORT_TEXT);
    }

    /** A source may give other rows too, such as those whose key differs in letter case. */
    boolean names(Row row) {
        return places().allMatch(index -> Values.equal(known.get(index), row.get(index)));
    }

    /** As {@link #names}, for a row that failed on its way, and lacks what the transforms would have computed. */
    boolean mayName(Row partial) {
        return places().allMatch(
                        index -> partial.get(index) == null || Values.equal(known.get(index), partial.get(index)));
    }

    /** Whether it names one row of the sink's table. After EXPLODE that table's key has further columns. */
    boolean isWhole() {
        return Arrays.stream(known.table().indexesOf(known.table().primaryKeyColumns()))
                .allMatch(index -> known.get(index) != null);
    }

    /** How many transforms the row had passed when it was refused, or -1 if its step is not in the flow. */
    private static int stepsBefore(DeadLetter letter, TableFlow flow) {
        if (flow.source().step().id().equals(letter.step())) {
            return 0;
        }
        return Stream.concat(
                        flow.transforms().stream().map(PlannedTransform::step),
                        Stream.of(flow.sink().step()))
                .map(Step::id)
                .toList()
                .indexOf(letter.step());
    }
}

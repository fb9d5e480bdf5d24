package rhumb.engine.merge;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.json.JsonValues;
import rhumb.core.json.TextValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.DataType;
import rhumb.core.type.RefusedValueException;

/** Some columns of one schema as texts, by which shards are compared, since their types may differ. For one thread. */
final class ColumnTexts {
    private final List<String> columns;
    private final int[] positions;
    private final List<DataType> types;
    private final List<Function<Object, String>> writers;

    ColumnTexts(CatalogTable table, List<String> columns) {
        this.columns = columns;
        positions = table.indexesOf(columns);
        types = IntStream.of(positions)
                .mapToObj(position -> table.columns().get(position).type())
                .toList();
        writers = types.stream().map(JsonValues::textOf).toList();
    }

    /** Empty where a value is null. */
    Optional<List<String>> keyOf(Row row) {
        List<String> texts = new ArrayList<>(positions.length);
        for (int i = 0; i < positions.length; i++) {
            String text = textOf(row, i);
            if (text == null) {
                return Optional.empty();
            }
            texts.add(text);
        }
        return Optional.of(texts);
    }

    /** Of the column with that index among these. */
    @Nullable
    String textOf(Row row, int index) {
        Object value = row.get(positions[index]);
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        }
        return value == null ? null : writers.get(index).apply(value);
    }

    /** Empty where the columns cannot hold them. */
    Optional<List<Object>> valuesOf(List<String> texts) {
        if (texts.size() != types.size()) {
            return Optional.empty();
        }
        try {
            return Optional.of(IntStream.range(0, types.size())
                    .mapToObj(i -> TextValues.read(texts.get(i), types.get(i)))
                    .toList());
        } catch (RefusedValueException cannotHold) {
            return Optional.empty();
        }
    }

    /** Such as {@code key id=7}. */
    String describe(Row row) {
        return Values.describeKey(columns, i -> row.get(positions[i]));
    }
}

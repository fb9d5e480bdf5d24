package rhumb.engine.verify;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.json.TextValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.source.RowReceiver;
import rhumb.spi.source.SourceRows;
import rhumb.spi.verify.ColumnDifference;
import rhumb.spi.verify.StoredRow;
import rhumb.spi.verify.TargetRows;

/** Reads a target and the tables that go there, whole or by key. For one thread at a time. */
final class TargetComparer implements AutoCloseable {
    private static final String MIDNIGHT = "T00:00:00";

    private final String name;
    private final List<Input> inputs;
    private final @Nullable SourceRows[] sources;
    private TargetRows target;

    /**
     * A table as it reaches the target.
     *
     * @param step the id of its source
     * @param endOfLog notes where that source's log ends now, and gives the test of whether a position has come so far
     */
    record Input(
            String step,
            CatalogTable table,
            Supplier<SourceRows> rows,
            Supplier<Optional<Predicate<String>>> endOfLog) {}

    TargetComparer(String name, TargetRows target, List<Input> inputs) {
        this.name = name;
        this.target = target;
        this.inputs = inputs;
        sources = new SourceRows[inputs.size()];
    }

    /** The target's, as in a message. */
    String name() {
        return name;
    }

    List<Input> inputs() {
        return inputs;
    }

    TargetRows target() {
        return target;
    }

    /** Closes the one before. */
    void replaceTarget(TargetRows fresh) {
        TargetRows old = target;
        target = fresh;
        old.close();
    }

    /** Streams every row of every input. */
    void readSources(Consumer<ExpectedRow> rows) {
        for (int input = 0; input < sources.length; input++) {
            source(input).read(SourceRows.ALL, new ExpectedRow.Receiver(target, key -> true, rows));
        }
    }

    /** The same, with a pause after each step of that many rows. */
    void readSources(int step, Runnable pause, Consumer<ExpectedRow> rows) {
        for (int input = 0; input < sources.length; input++) {
            source(input).readInSteps(step, pause, new ExpectedRow.Receiver(target, key -> true, rows));
            pause.run();
        }
    }

    /**
     * As {@link #compare}, for a verdict or a write. The sources are opened anew, which fails if their columns have changed:
     * a row that the job has written with a new column is not wrong.
     */
    List<KeyComparison> compareAfresh(Collection<String> keys) {
        closeSources();
        return compare(keys);
    }

    /** The target first: what is then read from the source is at least as new as anything that was found there. */
    List<KeyComparison> compare(Collection<String> keys) {
        Map<String, List<StoredRow>> found = target.find(keys).stream().collect(Collectors.groupingBy(StoredRow::key));
        Set<String> wanted = new HashSet<>(keys);
        Map<String, List<ExpectedRow>> expected = new HashMap<>();
        AtomicBoolean keyUnknown = new AtomicBoolean();
        RowReceiver receiver = new ExpectedRow.Receiver(target, wanted::contains, row -> {
            if (row.key() == null) {
                keyUnknown.set(true);
                return;
            }
            List<ExpectedRow> rows = expected.computeIfAbsent(row.key(), key -> new ArrayList<>(1));
            // Two are enough to know that the key is not unique.
            if (rows.size() < 2) {
                rows.add(row);
            }
        });
        for (int input = 0; input < sources.length; input++) {
            CatalogTable table = inputs.get(input).table();
            List<String> columns = target.keyColumns(table.id());
            List<List<Object>> values = keyValues(table, columns, keys);
            if (!values.isEmpty()) {
                source(input).readKeys(columns, values, receiver);
            }
        }
        List<KeyComparison> comparisons = new ArrayList<>();
        for (String key : keys) {
            List<ExpectedRow> rows = expected.getOrDefault(key, List.of());
            List<StoredRow> stored = found.getOrDefault(key, List.of());
            comparisons.add(judge(key, rows, stored, keyUnknown.get()));
        }
        return comparisons;
    }

    /**
     * By its columns and their values. Where it does not read back in just one way, as the target spells it.
     *
     * @param table null where it may be any of the inputs'
     */
    String describeKey(@Nullable TableId table, String key) {
        Set<Optional<String>> readings = inputs.stream()
                .map(Input::table)
                .filter(input -> table == null || input.id().equals(table))
                .map(input -> readBack(input, key))
                .collect(Collectors.toSet());
        return (readings.size() == 1 ? readings.iterator().next() : Optional.<String>empty())
                .orElseGet(() -> "key " + TextNode.valueOf(key));
    }

    private Optional<String> readBack(CatalogTable table, String key) {
        List<String> columns = target.keyColumns(table.id());
        List<List<Object>> readings = keyValues(table, columns, List.of(key)).stream()
                .filter(values -> makes(table, columns, values, key))
                .distinct()
                .toList();
        return readings.size() == 1 ? Optional.of(Values.describeKey(columns, readings.get(0)::get)) : Optional.empty();
    }

    /** A stray document "05" reads as 5, but is not the one that the row with this id makes. */
    private boolean makes(CatalogTable table, List<String> columns, List<Object> values, String key) {
        @Nullable Object[] row = new Object[table.columns().size()];
        int[] indexes = table.indexesOf(columns);
        for (int part = 0; part < indexes.length; part++) {
            row[indexes[part]] = values.get(part);
        }
        try {
            return target.keyOf(Row.delete(table, 0, row)).equals(key);
        } catch (RefusedValueException | JobException makesNone) {
            return false;
        }
    }

    /** Closes the sources' connections too. */
    @Override
    public void close() {
        closeSources();
        target.close();
    }

    /** They open again when they are needed. */
    void closeSources() {
        Arrays.stream(sources).filter(Objects::nonNull).forEach(SourceRows::close);
        Arrays.fill(sources, null);
    }

    KeyComparison judge(String key, List<ExpectedRow> expected, List<StoredRow> found, boolean anyKeyUnknown) {
        List<ColumnDifference> columns = List.of();
        String obstacle = null;
        if (expected.size() > 1) {
            obstacle = "Several source rows have this key, and overwrite each other.";
        } else if (expected.size() == 1) {
            obstacle = expected.get(0).refusal();
            byte[] content = expected.get(0).content();
            if (content != null
                    && found.size() == 1
                    && !Arrays.equals(content, found.get(0).content())) {
                columns = target.compare(content, found.get(0).content());
            }
        } else if (!found.isEmpty() && anyKeyUnknown) {
            obstacle = "It may belong to a row whose key cannot be made.";
        }
        return new KeyComparison(key, expected, found, columns, obstacle);
    }

    private SourceRows source(int input) {
        for (int other = 0; other < sources.length; other++) {
            // A target may have hundreds of shards, and each would keep a connection.
            SourceRows open = sources[other];
            if (other != input && open != null) {
                open.close();
            }
        }
        SourceRows rows = sources[input];
        if (rows == null) {
            rows = inputs.get(input).rows().get();
            sources[input] = rows;
        }
        return rows;
    }

    private List<List<Object>> keyValues(CatalogTable table, List<String> columns, Collection<String> keys) {
        List<DataType> types = columns.stream()
                .map(name -> table.column(name).orElseThrow().type())
                .toList();
        List<List<Object>> values = new ArrayList<>();
        for (String key : keys) {
            target.readingsOf(table.id(), key)
                    .forEach(texts -> parse(texts, types).ifPresent(values::add));
        }
        return values;
    }

    /** Empty where no row of the table can have such a key. */
    private static Optional<List<Object>> parse(List<String> texts, List<DataType> types) {
        List<Object> values = new ArrayList<>(types.size());
        for (int i = 0; i < types.size(); i++) {
            // A target may keep a date as a timestamp.
            String text = types.get(i) == BasicType.DATE ? texts.get(i).replace(MIDNIGHT, "") : texts.get(i);
            try {
                values.add(TextValues.read(text, types.get(i)));
            } catch (RefusedValueException e) {
                return Optional.empty();
            }
        }
        return Optional.of(values);
    }
}

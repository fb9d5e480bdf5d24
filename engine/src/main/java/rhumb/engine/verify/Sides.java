package rhumb.engine.verify;

import static java.util.Objects.requireNonNull;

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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.core.json.TextValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.engine.direct.FlowReader;
import rhumb.spi.error.JobException;
import rhumb.spi.source.RowReceiver;
import rhumb.spi.source.SourceRows;
import rhumb.spi.verify.StoredRow;
import rhumb.spi.verify.TargetRows;

/** A pairing with its target open. It looks at keys on both sides. For one thread at a time. */
final class Sides implements AutoCloseable {
    private static final String MIDNIGHT = "T00:00:00";

    private final Pairing pairing;
    private final TargetRows target;
    private final @Nullable FlowReader[] sources;

    /** Throws a {@link JobException} with the reason why the target cannot be compared. */
    Sides(Pairing pairing) {
        this.pairing = pairing;
        target = pairing.target().openRows();
        sources = new FlowReader[pairing.routes().size()];
    }

    Pairing pairing() {
        return pairing;
    }

    TargetRows target() {
        return target;
    }

    /** Streams every row of every route. */
    void readSources(Consumer<Expected> rows) {
        for (int route = 0; route < sources.length; route++) {
            source(route).read(SourceRows.ALL, new Expected.Receiver(target, key -> true, rows));
        }
    }

    /** The target first: what is then read from the source is at least as new as anything that was found there. */
    List<Look> look(Collection<String> keys) {
        Map<String, List<StoredRow>> found = target.find(keys).stream().collect(Collectors.groupingBy(StoredRow::key));
        Set<String> wanted = new HashSet<>(keys);
        Map<String, List<Expected>> expected = new HashMap<>();
        AtomicBoolean keyUnknown = new AtomicBoolean();
        RowReceiver receiver = new Expected.Receiver(target, wanted::contains, row -> {
            if (row.key() == null) {
                keyUnknown.set(true);
                return;
            }
            List<Expected> rows = expected.computeIfAbsent(row.key(), key -> new ArrayList<>(1));
            // Two are enough to know that the key is not unique.
            if (rows.size() < 2) {
                rows.add(row);
            }
        });
        for (int route = 0; route < sources.length; route++) {
            CatalogTable table = pairing.routes().get(route).table();
            List<String> columns = target.keyColumns(table.id());
            List<List<Object>> values = keyValues(table, columns, keys);
            if (!values.isEmpty()) {
                source(route).readKeys(columns, values, receiver);
            }
        }
        List<Look> looks = new ArrayList<>();
        for (String key : keys) {
            List<Expected> rows = expected.getOrDefault(key, List.of());
            List<StoredRow> stored = found.getOrDefault(key, List.of());
            looks.add(
                    rows.isEmpty() && !stored.isEmpty() && keyUnknown.get()
                            ? new Look(key, rows, stored, List.of(), "It may belong to a row whose key cannot be made.")
                            : judge(key, rows, stored));
        }
        return looks;
    }

    /** Closes the sources' connections too. */
    @Override
    public void close() {
        closeSources();
        target.close();
    }

    /** They open again when they are needed. */
    void closeSources() {
        Arrays.stream(sources).filter(Objects::nonNull).forEach(FlowReader::close);
    }

    private Look judge(String key, List<Expected> expected, List<StoredRow> found) {
        if (expected.size() > 1) {
            return new Look(
                    key, expected, found, List.of(), "Several source rows have this key, and overwrite each other.");
        } else if (expected.isEmpty()) {
            return new Look(key, expected, found, List.of(), null);
        }
        byte[] content = expected.get(0).content();
        boolean comparable = content != null
                && found.size() == 1
                && !Arrays.equals(content, found.get(0).content());
        return new Look(
                key,
                expected,
                found,
                comparable
                        ? target.compare(requireNonNull(content), found.get(0).content())
                        : List.of(),
                expected.get(0).refusal());
    }

    private FlowReader source(int route) {
        for (int other = 0; other < sources.length; other++) {
            // A target may have hundreds of shards, and each would keep a connection.
            FlowReader open = sources[other];
            if (other != route && open != null) {
                open.close();
            }
        }
        FlowReader rows = sources[route];
        if (rows == null) {
            rows = pairing.routes().get(route).open();
            sources[route] = rows;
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
            } catch (IllegalArgumentException e) {
                return Optional.empty();
            }
        }
        return Optional.of(values);
    }
}

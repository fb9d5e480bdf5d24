package rhumb.engine.merge;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.EventMapper;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.sink.PerSchema;
import rhumb.spi.source.PresentTables;
import rhumb.spi.source.RowReceiver;

/** Finds the keys of a shard's rows, and its present rows by their keys. For one thread. */
final class ShardReader implements AutoCloseable {
    /** The version of a row that is read now, which is behind no change of its schema that the job has seen. */
    private static final int NEWEST_SCHEMA = Integer.MAX_VALUE;

    /** The key that a change gives the shard, if it may have lacked it, and the one that it takes away. */
    record Move(Optional<List<String>> gained, Optional<List<String>> lost) {}

    private final Shard shard;
    private final Function<TableId, PresentTables.Table> opener;
    private final boolean sendsNewRowsAsUpdates;
    private final PerSchema<Optional<ColumnTexts>> keys;
    private CatalogTable passed;
    private PresentTables.@Nullable Table table;
    private boolean hasWarned;

    ShardReader(Shard shard, Function<TableId, PresentTables.Table> opener) {
        this.shard = shard;
        this.opener = opener;
        keys = new PerSchema<>(schema -> textsOf(shard.key(), schema));
        passed = shard.planned();
        sendsNewRowsAsUpdates = shard.tables().sendsNewRowsAsUpdates(shard.id());
    }

    Shard shard() {
        return shard;
    }

    /** Takes each of the shard's events. */
    void follow(Event event) {
        passed = event.table();
        if (!(event instanceof Row)) {
            close();
        }
    }

    /** Without the values of columns that the log has yet to bring, since one may be a left-out column under a new name. */
    Row asFarAsPassed(Row present) {
        List<String> columns = present.table().columnNames();
        return Row.insert(
                present.table(),
                NEWEST_SCHEMA,
                IntStream.range(0, columns.size())
                        .mapToObj(i -> passed.column(columns.get(i)).isPresent() ? present.get(i) : null)
                        .toArray());
    }

    Move moveOf(Row change) {
        Optional<List<String>> key = keyOf(change);
        if (change.kind() == RowKind.DELETE) {
            return new Move(Optional.empty(), key);
        }
        Optional<List<String>> old = change.kind() == RowKind.UPDATE_AFTER ? keyOf(change.before()) : Optional.empty();
        return key.equals(old)
                ? new Move(sendsNewRowsAsUpdates ? key : Optional.empty(), Optional.empty())
                : new Move(key, old);
    }

    String describeKeyOf(Row row) {
        return keys.get(row.table()).orElseThrow().describe(row);
    }

    /** The rows that the sink would get now, by key. */
    Map<List<String>, Row> rowsOf(Set<List<String>> wanted) {
        try {
            return wanted.isEmpty() ? Map.of() : read(wanted);
        } catch (JobException e) {
            boolean mayHaveChanged = table != null;
            close();
            return mayHaveChanged ? readAnew(wanted) : passOver(e);
        }
    }

    private Map<List<String>, Row> readAnew(Set<List<String>> wanted) {
        try {
            return read(wanted);
        } catch (JobException e) {
            return passOver(e);
        }
    }

    /** The table is ahead of the log. If it is gone or unfit by now, the job must still get to the change that did it. */
    private Map<List<String>, Row> passOver(JobException fault) {
        if (!hasWarned) {
            hasWarned = true;
            UserLog.warn("new keys of " + shard.whole() + " are not looked for in " + shard.id() + ": "
                    + fault.getMessage());
        }
        return Map.of();
    }

    private Map<List<String>, Row> read(Set<List<String>> wanted) {
        if (table == null) {
            table = opener.apply(shard.id());
        }
        List<String> copied =
                shard.key().stream().filter(shard.origins()::containsKey).toList();
        List<String> origins = copied.stream()
                .map(column -> requireNonNull(shard.origins().get(column)))
                .toList();
        if (!table.schema().columnNames().containsAll(origins)) {
            throw new JobException("it no longer has the columns " + origins + ".");
        }
        int[] parts = copied.stream().mapToInt(shard.key()::indexOf).toArray();
        ColumnTexts asked = new ColumnTexts(table.schema(), origins);
        List<List<Object>> values = wanted.stream()
                .flatMap(key ->
                        asked.valuesOf(IntStream.of(parts).mapToObj(key::get).toList()).stream())
                .toList();
        Map<List<String>, Row> found = new HashMap<>();
        if (!values.isEmpty()) {
            table.rows().readKeys(origins, values, new RowReceiver() {
                @Override
                public void row(Row row) {
                    mapped(row)
                            .forEach(each ->
                                    keyOf(each).filter(wanted::contains).ifPresent(key -> found.put(key, each)));
                }

                /** It never reaches the target. */
                @Override
                public void unreadable(Row partial, String reason) {}
            });
        }
        return found;
    }

    private List<Row> mapped(Row row) {
        List<Row> rows = List.of(row);
        try {
            for (EventMapper mapper : shard.mappers()) {
                List<Row> results = new ArrayList<>(rows.size());
                rows.forEach(each -> mapper.map(each, result -> results.add((Row) result)));
                rows = results;
            }
            return rows;
        } catch (JobException neverSent) {
            return List.of();
        }
    }

    private Optional<List<String>> keyOf(Row row) {
        return keys.get(row.table()).flatMap(texts -> texts.keyOf(row));
    }

    /** Empty for a schema that lacks the key, which is the sink's to refuse. */
    private static Optional<ColumnTexts> textsOf(List<String> key, CatalogTable schema) {
        return schema.columnNames().containsAll(key) ? Optional.of(new ColumnTexts(schema, key)) : Optional.empty();
    }

    /** The next reading finds the table's columns anew. */
    @Override
    public void close() {
        if (table != null) {
            table.rows().close();
            table = null;
        }
    }
}

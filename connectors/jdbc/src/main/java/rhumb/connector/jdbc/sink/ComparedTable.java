package rhumb.connector.jdbc.sink;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.sink.TargetSession;
import rhumb.cdc.sink.TargetTable;
import rhumb.cdc.value.Unreadable;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.resync.KeyRecorder;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.verify.KeyedTable;
import rhumb.spi.verify.KeyedTableRows;
import rhumb.spi.verify.TargetRows;
import rhumb.spi.verify.UnmatchableException;

/** A table with a key, to be compared with its inputs and repaired: only the columns that they write. It has its own session. */
final class ComparedTable implements KeyedTable {
    private static final int KEYS_AT_ONCE = 1000;

    private final SinkPlan plan;
    private final PlannedTable planned;
    private final TargetSession session;
    private final Map<TableId, Input> inputs = new HashMap<>();
    private final CatalogTable stored;
    private final Route route;

    /** @param places where each of the layout's columns is in a stored row */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Input(RowLayout layout, int[] places) {}

    private ComparedTable(SinkPlan plan, List<PlannedTable> tables, TargetSession session) {
        this.plan = plan;
        this.session = session;
        planned = tables.get(0);
        TargetTable table = planned.table(session);
        Map<String, Column> columns = new LinkedHashMap<>();
        for (PlannedTable one : tables) {
            TableCheck.atFirstStart(one, table);
            RowLayout layout = RowLayout.of(one.input(), table);
            for (int i = 0; i < layout.size(); i++) {
                columns.putIfAbsent(layout.names().get(i), layout.writer(i).held());
            }
            inputs.put(
                    one.input().id(),
                    new Input(
                            layout,
                            layout.names().stream()
                                    .mapToInt(List.copyOf(columns.keySet())::indexOf)
                                    .toArray()));
        }
        List<Key> keys = planned.input().keys().stream()
                .filter(key -> columns.keySet().containsAll(key.columns()))
                .toList();
        stored = new CatalogTable(
                plan.database().product(), planned.input().id(), List.copyOf(columns.values()), keys, null);
        route = new Route(plan, planned, session, RowLayout.of(stored, table));
    }

    static TargetRows open(SinkPlan plan, List<PlannedTable> tables) {
        if (!tables.stream().allMatch(PlannedTable::upserts)) {
            throw new UnmatchableException("it is appended to, and its rows have no key to match them by.");
        }
        TargetSession session = plan.database().connect();
        try {
            return new KeyedTableRows(new ComparedTable(plan, tables, session));
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public CatalogTable stored() {
        return stored;
    }

    @Override
    public @Nullable Object[] asStored(Row row) {
        Input input = requireNonNull(inputs.get(row.table().id()));
        return asStored(row, input, input.layout.size());
    }

    @Override
    public @Nullable Object[] asStoredKey(Row row) {
        Input input = requireNonNull(inputs.get(row.table().id()));
        return asStored(row, input, input.layout.keySize());
    }

    private @Nullable Object[] asStored(Row row, Input input, int columns) {
        @Nullable Object[] values = new Object[stored.columns().size()];
        for (int i = 0; i < columns; i++) {
            values[input.places[i]] = input.layout.held(row, i);
        }
        return values;
    }

    @Override
    public void scan(Consumer<@Nullable Object[]> rows) {
        Transactions.run(session, "read " + planned.id(), () -> route.access().scan(held -> deliver(held, rows)));
    }

    @Override
    public void find(List<@Nullable Object[]> keys, Consumer<@Nullable Object[]> rows) {
        for (int from = 0; from < keys.size(); from += KEYS_AT_ONCE) {
            List<ByteBuffer> some = keys.stream()
                    .skip(from)
                    .limit(KEYS_AT_ONCE)
                    .map(route.layout()::encodedKey)
                    .toList();
            Transactions.run(
                    session, "read " + planned.id(), () -> route.access().find(some, held -> deliver(held, rows)));
        }
    }

    /** A row with a value that cannot be read counts as missing, so a repair writes it again. */
    private void deliver(@Nullable Object[] held, Consumer<@Nullable Object[]> rows) {
        for (int i = 0; i < held.length; i++) {
            if (held[i] instanceof Unreadable
                    || (held[i] == null && i < route.layout().keySize())) {
                return;
            }
            held[i] = route.layout().comparable(held[i], i);
        }
        rows.accept(held);
    }

    @Override
    public void write(List<@Nullable Object[]> deletes, List<@Nullable Object[]> upserts) {
        write(deletes, upserts, (row, reason) -> {
            throw new JobException(reason);
        });
    }

    @Override
    public void write(
            List<@Nullable Object[]> deletes,
            List<@Nullable Object[]> upserts,
            BiConsumer<@Nullable Object[], String> refused) {
        Recovery recovery = new Recovery(
                session,
                plan.ownership(),
                outdated -> {
                    throw new JobException(planned.target() + " was altered meanwhile.\n  Run the command again.");
                },
                (row, fault) -> refused.accept(row.values().toArray(), fault.getMessage()));
        List<Row> rows = new ArrayList<>();
        deletes.forEach(key -> rows.add(Row.delete(stored, 0, key)));
        upserts.forEach(values -> rows.add(Row.insert(stored, 0, values)));
        rows.forEach(Row::markReread);
        Batch batch = recovery.batchOf(route, rows);
        // A repaired row does not say which of several inputs has it, but none has a deleted one.
        Batch noted = planned.shared() ? recovery.batchOf(route, rows.subList(0, deletes.size())) : batch;
        List<KeyRecorder> recorders = plan.inputsBeside(planned).stream()
                .flatMap(input -> plan.ownership().writtenKeysOf(input).stream())
                .map(keys -> new KeyRecorder(keys, null, Runnable::run))
                .toList();
        recorders.forEach(noted::noteIn);
        recovery.settle(batch);
        recorders.forEach(KeyRecorder::flush);
    }

    /** Any program may have added an extra row, also to a table that the job made. */
    @Override
    public boolean isOwn(@Nullable Object[] row) {
        return plan.ownership().unowned() == UnownedRows.DELETE;
    }

    @Override
    public boolean mayHoldOthersRows() {
        return !planned.shared() && plan.ownership().disjointKeys();
    }

    @Override
    public void close() {
        session.close();
    }
}

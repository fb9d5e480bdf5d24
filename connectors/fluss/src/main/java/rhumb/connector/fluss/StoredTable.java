package rhumb.connector.fluss;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.fluss.client.lookup.LookupResult;
import org.apache.fluss.client.lookup.Lookuper;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.row.GenericRow;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.row.ProjectedRow;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.letters.LetterWriter;
import rhumb.spi.verify.KeyedTable;
import rhumb.spi.verify.KeyedTableRows;
import rhumb.spi.verify.TargetRows;
import rhumb.spi.verify.UnmatchableException;

/** A primary-key table, to be compared with its inputs and repaired. It has a connection of its own. */
final class StoredTable implements KeyedTable {
    /** The conversions of one input's columns, and of those in the key. */
    private record Cells(List<Cell> all, List<Cell> key) {
        static Cells of(CatalogTable input, TableDescriptor table) {
            List<Cell> all = Cell.of(input, table);
            List<String> key = table.getSchema().getPrimaryKeyColumnNames();
            return new Cells(
                    all, all.stream().filter(cell -> key.contains(cell.name())).toList());
        }
    }

    private final Client client;
    private final Duration patience;
    private final Table table;
    private final String name;
    private final CatalogTable stored;
    private final Function<InternalRow, @Nullable Object[]> values;
    private final Map<TableId, Cells> inputs = new HashMap<>();
    private final Cells own;
    private final boolean othersMayWrite;
    private final boolean allOwn;

    private StoredTable(Client client, ClientSettings settings, List<Route> routes, Ownership ownership) {
        this.client = client;
        patience = settings.patience();
        TablePath path = routes.get(0).path();
        name = Route.describe(path);
        table = client.table(path);
        TableDescriptor descriptor = table.getTableInfo().toTableDescriptor();
        if (!descriptor.hasPrimaryKey()) {
            throw new UnmatchableException("it is a log table, whose rows have no key to match them by.");
        }
        for (Route route : routes) {
            new TableCheck(route, descriptor).atResume();
            inputs.put(route.planned().id(), Cells.of(route.planned(), descriptor));
        }
        stored = TypeMapping.tableOf(path, descriptor);
        values = StoredValues.rowsOf(stored, table.getTableInfo().getRowType().getChildren());
        own = Cells.of(stored, descriptor);
        othersMayWrite = routes.size() == 1 && ownership.disjointKeys();
        allOwn = ownership.doubt(table.getTableInfo()).isEmpty();
    }

    static TargetRows open(ClientSettings settings, List<Route> routes, Ownership ownership) {
        Client client = Client.connect(settings);
        try {
            return new KeyedTableRows(new StoredTable(client, settings, routes, ownership));
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
    }

    @Override
    public CatalogTable stored() {
        return stored;
    }

    @Override
    public @Nullable Object[] asStored(Row input) {
        return values.apply(convert(input, cellsOf(input).all()));
    }

    @Override
    public @Nullable Object[] asStoredKey(Row input) {
        return values.apply(convert(input, cellsOf(input).key()));
    }

    @Override
    public void scan(Consumer<@Nullable Object[]> rows) {
        throw new UnsupportedOperationException("a changelog takes rows back, so the scan needs to tell of those too");
    }

    @Override
    public void scan(Consumer<@Nullable Object[]> rows, Consumer<@Nullable Object[]> removed) {
        new TableReader(client, table, patience).read(bucket -> Long.MAX_VALUE, (bucket, offset, row, present) -> {
            if (offset != TableReader.BEFORE_THE_LOG) {
                removed.accept(values.apply(row));
            }
            if (present) {
                rows.accept(values.apply(row));
            }
        });
    }

    @Override
    public void find(List<@Nullable Object[]> keys, Consumer<@Nullable Object[]> rows) {
        int[] positions = stored.indexesOf(stored.primaryKeyColumns());
        List<InternalRow> wanted = new ArrayList<>();
        for (@Nullable Object[] key : keys) {
            wanted.add(ProjectedRow.from(positions).replaceRow(convert(Row.insert(stored, 0, key), own.key())));
        }
        List<LookupResult> results = client.patiently(() -> client.call("read " + name, () -> {
            Lookuper lookuper = table.newLookup().createLookuper();
            List<CompletableFuture<LookupResult>> answers =
                    wanted.stream().map(lookuper::lookup).toList();
            List<LookupResult> found = new ArrayList<>();
            for (CompletableFuture<LookupResult> answer : answers) {
                found.add(answer.get());
            }
            return found;
        }));
        results.forEach(result -> result.getRowList().forEach(row -> rows.accept(values.apply(row))));
    }

    @Override
    public void write(List<@Nullable Object[]> deletes, List<@Nullable Object[]> upserts) {
        client.startWriting();
        PendingWrites pending = new PendingWrites(patience);
        TableWriter writer = new TableWriter(stored, table, pending, name);
        LetterWriter letters = DeadLetters.NONE.open();
        deletes.forEach(key -> writer.write(Row.delete(stored, 0, key), letters));
        upserts.forEach(row -> writer.write(Row.insert(stored, 0, row), letters));
        pending.awaitAll();
    }

    @Override
    public boolean isOwn(@Nullable Object[] row) {
        return allOwn;
    }

    @Override
    public boolean mayHoldOthersRows() {
        return othersMayWrite;
    }

    @Override
    public void close() {
        client.close();
    }

    private Cells cellsOf(Row input) {
        return requireNonNull(inputs.get(input.table().id()));
    }

    private GenericRow convert(Row row, List<Cell> cells) {
        GenericRow converted = new GenericRow(stored.columns().size());
        for (Cell cell : cells) {
            try {
                converted.setField(cell.to(), cell.valueOf(row));
            } catch (RefusedValueException e) {
                throw new JobException("cannot write " + row.describe() + " to " + name + "\n  " + e.getMessage());
            }
        }
        return converted;
    }
}

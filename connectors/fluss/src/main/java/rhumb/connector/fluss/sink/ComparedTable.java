package rhumb.connector.fluss.sink;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.concurrent.FutureUtils;
import org.apache.fluss.client.lookup.LookupResult;
import org.apache.fluss.client.lookup.Lookuper;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.row.ProjectedRow;
import org.jspecify.annotations.Nullable;
import rhumb.connector.fluss.client.Client;
import rhumb.connector.fluss.client.ClientSettings;
import rhumb.connector.fluss.client.FlussNames;
import rhumb.connector.fluss.client.PendingWrites;
import rhumb.connector.fluss.client.TableReader;
import rhumb.connector.fluss.resync.KeyText;
import rhumb.connector.fluss.resync.Ownership;
import rhumb.connector.fluss.schema.PlannedTable;
import rhumb.connector.fluss.schema.TableCheck;
import rhumb.connector.fluss.value.RowLayout;
import rhumb.connector.fluss.value.StoredValues;
import rhumb.connector.fluss.value.TypeMapping;
import rhumb.connector.fluss.write.KeyNotes;
import rhumb.connector.fluss.write.TableWriter;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.resync.KeyRecorder;
import rhumb.spi.resync.KeySet;
import rhumb.spi.resync.WrittenKeys;
import rhumb.spi.verify.KeyedTable;
import rhumb.spi.verify.KeyedTableRows;
import rhumb.spi.verify.TargetRows;
import rhumb.spi.verify.UnmatchableException;

/** A primary-key table, to be compared with its inputs and repaired. It has a connection of its own. */
final class ComparedTable implements KeyedTable {
    private final Client client;
    private final Table table;
    private final String name;
    private final CatalogTable stored;
    private final Function<InternalRow, @Nullable Object[]> values;
    private final Map<TableId, RowLayout> inputs = new HashMap<>();
    private final RowLayout own;
    private final boolean othersMayWrite;
    private final boolean isJobsTable;
    private final Ownership ownership;
    private final Optional<WrittenKeys> written;
    private final KeyText keyTexts;
    /** Made for the first extra row. */
    private @Nullable KeySet ownKeys;

    private ComparedTable(Client client, List<PlannedTable> plans, Ownership ownership) {
        this.client = client;
        TablePath path = plans.get(0).path();
        name = FlussNames.describe(path);
        table = client.table(path);
        TableDescriptor descriptor = table.getTableInfo().toTableDescriptor();
        if (!descriptor.hasPrimaryKey()) {
            throw new UnmatchableException("it is a log table, whose rows have no key to match them by.");
        }
        for (PlannedTable plan : plans) {
            new TableCheck(plan, descriptor).atResume();
            inputs.put(plan.input().id(), new RowLayout(plan.input(), descriptor));
        }
        stored = TypeMapping.tableOf(path, descriptor);
        values = StoredValues.rowsOf(stored, table.getTableInfo().getRowType().getChildren());
        own = new RowLayout(stored, descriptor);
        othersMayWrite = plans.size() == 1 && ownership.disjointKeys();
        isJobsTable = ownership.doubt(table.getTableInfo()).isEmpty();
        this.ownership = ownership;
        written = ownership.writtenKeysOf(path);
        keyTexts = new KeyText(descriptor.getSchema());
    }

    static TargetRows open(ClientSettings settings, List<PlannedTable> plans, Ownership ownership) {
        Client client = Client.connect(settings);
        try {
            return new KeyedTableRows(new ComparedTable(client, plans, ownership));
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
        RowLayout layout = requireNonNull(inputs.get(input.table().id()));
        return values.apply(layout.fill(layout.newRow(), input));
    }

    @Override
    public @Nullable Object[] asStoredKey(Row input) {
        RowLayout layout = requireNonNull(inputs.get(input.table().id()));
        return values.apply(layout.fillKey(layout.newRow(), input));
    }

    @Override
    public void scan(Consumer<@Nullable Object[]> rows) {
        throw new UnsupportedOperationException("a changelog takes rows back, so the scan needs to tell of those too");
    }

    @Override
    public void scan(Consumer<@Nullable Object[]> rows, Consumer<@Nullable Object[]> removed) {
        new TableReader(client, table).read(bucket -> Long.MAX_VALUE, (bucket, offset, row, present) -> {
            if (offset != TableReader.BEFORE_THE_LOG) {
                removed.accept(values.apply(row));
            }
            if (present) {
                rows.accept(values.apply(row));
            }
        });
    }

    @Override
    public boolean scanMayPause() {
        return true;
    }

    @Override
    public void find(List<@Nullable Object[]> keys, Consumer<@Nullable Object[]> rows) {
        int[] positions = stored.indexesOf(stored.primaryKeyColumns());
        List<InternalRow> wanted = new ArrayList<>();
        for (@Nullable Object[] key : keys) {
            wanted.add(ProjectedRow.from(positions).replaceRow(own.fillKey(own.newRow(), Row.insert(stored, 0, key))));
        }
        List<LookupResult> results = client.patiently(() -> client.call("read " + name, () -> {
            Lookuper lookuper = table.newLookup().createLookuper();
            List<CompletableFuture<LookupResult>> answers =
                    wanted.stream().map(lookuper::lookup).toList();
            return List.copyOf(FutureUtils.combineAll(answers).get());
        }));
        results.forEach(result -> result.getRowList().forEach(row -> rows.accept(values.apply(row))));
    }

    @Override
    public void write(List<@Nullable Object[]> deletes, List<@Nullable Object[]> upserts) {
        List<Row> removed =
                deletes.stream().map(key -> Row.delete(stored, 0, key)).toList();
        List<Row> added =
                upserts.stream().map(row -> Row.insert(stored, 0, row)).toList();
        Optional<KeyRecorder> recorder = written.map(keys -> new KeyRecorder(keys, null, Runnable::run));
        recorder.ifPresent(keys -> {
            KeyNotes notes = new KeyNotes(stored, table.getTableInfo(), keys);
            removed.forEach(notes::note);
            added.forEach(notes::note);
            keys.storeWrites();
        });
        client.startWriting();
        PendingWrites pending = new PendingWrites(client.patience());
        TableWriter writer = new TableWriter(stored, table, pending);
        try {
            removed.forEach(writer::delete);
            added.forEach(writer::put);
        } catch (RefusedValueException e) {
            throw new JobException("cannot write to " + name + "\n  " + e.getMessage(), e);
        }
        pending.awaitAll();
        recorder.ifPresent(KeyRecorder::flush);
    }

    @Override
    public boolean isOwn(@Nullable Object[] row) {
        if (!isJobsTable || written.isEmpty()) {
            return isJobsTable;
        } else if (ownKeys == null) {
            ownKeys = new KeySet(written.get(), ownership.folder());
        }
        return ownKeys.contains(keyTexts.of(own.fillKey(own.newRow(), Row.insert(stored, 0, row))));
    }

    @Override
    public boolean mayHoldOthersRows() {
        return othersMayWrite;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(ownKeys);
        client.close();
    }
}

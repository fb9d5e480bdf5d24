package rhumb.connector.iceberg.sink;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.IcebergErrors;
import rhumb.connector.iceberg.commit.TableCommit;
import rhumb.connector.iceberg.read.LiveRows;
import rhumb.connector.iceberg.read.Pruning;
import rhumb.connector.iceberg.read.SnapshotReader;
import rhumb.connector.iceberg.read.StoredTable;
import rhumb.connector.iceberg.resync.Claim;
import rhumb.connector.iceberg.schema.Alteration;
import rhumb.connector.iceberg.schema.PlannedTable;
import rhumb.connector.iceberg.value.Cells;
import rhumb.connector.iceberg.value.RhumbTypes;
import rhumb.connector.iceberg.value.RowLayout;
import rhumb.connector.iceberg.write.Author;
import rhumb.connector.iceberg.write.Batch;
import rhumb.connector.iceberg.write.FileWriter;
import rhumb.connector.iceberg.write.RowBuffer;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.JobException;
import rhumb.spi.scan.Condition;
import rhumb.spi.sink.PerSchema;
import rhumb.spi.verify.KeyedTable;
import rhumb.spi.verify.UnmatchableException;

/** A table of upserts, for {@code rhumb verify}. */
final class ComparedTable implements KeyedTable {
    private record Hit(long position, Cells row) {}

    /** Keys, and their rows in each file that has been read for them, by its location. */
    private record Sought(Set<Cells> keys, List<Condition> conditions, Map<String, List<Hit>> hits) {}

    private final IcebergCatalog catalog;
    private final PlannedTable plan;
    private final List<Author> authors;
    private final Schema schema;
    private final CatalogTable stored;
    private final RowLayout ownLayout;
    private final Function<StructLike, @Nullable Object[]> reader;
    private final PerSchema<RowLayout> layouts;
    /** The rows of each key that was last asked for. A repair rests on them. */
    private Map<Cells, List<Cells>> lastFound = Map.of();

    /** Those of them that have a row which the job is not known to have written. */
    private final Set<Cells> foreignKeys = new HashSet<>();

    private Sought sought = new Sought(Set.of(), List.of(), new HashMap<>());

    ComparedTable(IcebergCatalog catalog, List<PlannedTable> plans) {
        this.catalog = catalog;
        this.plan = plans.get(0);
        this.authors = plans.stream().map(PlannedTable::author).toList();
        if (!plans.stream().allMatch(PlannedTable::upserts)) {
            throw new UnmatchableException(
                    "the job appends to it, so its rows have no key. Name one in iceberg.table.primary-keys.");
        }
        Table table = catalog.load(plan.name());
        plans.forEach(each -> new Alteration(each, table, each.input()).prepare());
        schema = table.schema();
        CatalogTable columns = StoredTable.of(catalog, plan.name(), table).table();
        stored = new CatalogTable(
                columns.catalog(),
                columns.id(),
                columns.columns(),
                plan.planned().keys(),
                null);
        ownLayout = new RowLayout(stored, schema, schema);
        layouts = new PerSchema<>(input -> new RowLayout(plan.keyed(input), schema, schema));
        reader = RhumbTypes.rowReader(schema.columns());
    }

    @Override
    public CatalogTable stored() {
        return stored;
    }

    @Override
    public @Nullable Object[] asStored(Row input) {
        return reader.apply(layouts.get(input.table()).cells(input));
    }

    @Override
    public @Nullable Object[] asStoredKey(Row input) {
        return reader.apply(layouts.get(input.table()).keyInPlace(input));
    }

    /** Another job's rows are in their place only where {@code disjoint_keys} says that the table is shared. */
    @Override
    public void scan(Consumer<@Nullable Object[]> rows) {
        boolean alone = plan.author().company() == Author.Company.NONE;
        forEachFile(catalog.load(plan.name()), List.of(), (files, task) -> {
            if (alone || !Author.isOfAnotherJob(task.file(), authors)) {
                try (LiveRows live = files.open(task, schema.columns(), 0)) {
                    for (@Nullable Object[] row = live.next(); row != null; row = live.next()) {
                        rows.accept(row);
                    }
                }
            }
        });
    }

    @Override
    public void find(List<@Nullable Object[]> keys, Consumer<@Nullable Object[]> rows) {
        Table table = catalog.load(plan.name());
        List<Function<DataFile, Claim.Whose>> judges = authors.stream()
                .map(author -> IcebergErrors.call("read " + plan.target(), () -> Claim.of(author, table))
                        .judge(author, table))
                .toList();
        foreignKeys.clear();
        lastFound = find(table, keys, (file, key) -> {
            if (judges.stream().noneMatch(judge -> judge.apply(file) == Claim.Whose.OWN)) {
                foreignKeys.add(key);
            }
        });
        lastFound.values().forEach(found -> found.stream().map(reader).forEach(rows));
    }

    @Override
    public boolean isOwn(@Nullable Object[] row) {
        return !foreignKeys.contains(ownLayout.key(Row.insert(stored, 0, row)));
    }

    /** Leaves out each key that the job has written since it was found. */
    @Override
    public void write(List<@Nullable Object[]> deletes, List<@Nullable Object[]> upserts) {
        List<@Nullable Object[]> all =
                Stream.concat(deletes.stream(), upserts.stream()).toList();
        Set<Cells> overtaken = new HashSet<>();
        AtomicBoolean again = new AtomicBoolean(true);
        while (again.getAndSet(false)) {
            Table table = catalog.load(plan.name());
            RowBuffer buffer = new RowBuffer(
                    plan.name(),
                    ownLayout,
                    new FileWriter(
                            table,
                            table::io,
                            schema,
                            plan.properties(),
                            plan.shared() ? Author.UNKNOWN : plan.author().tag()));
            Predicate<Row> untouched = row -> !overtaken.contains(ownLayout.key(row));
            deletes.stream()
                    .map(key -> Row.delete(stored, 0, key))
                    .filter(untouched)
                    .forEach(buffer::delete);
            upserts.stream()
                    .map(row -> Row.insert(stored, 0, row))
                    .filter(untouched)
                    .forEach(buffer::put);
            List<Batch> batches = buffer.drain();
            if (batches.isEmpty()) {
                return;
            }
            TableCommit.apply(catalog, plan.name(), authors, batches, now -> {
                if (!overtaken.addAll(changedKeys(now, all))) {
                    return Optional.of(Map.of());
                }
                batches.forEach(batch -> batch.discard(now));
                again.set(true);
                return Optional.empty();
            });
        }
    }

    @Override
    public boolean commitsWithCheckpoints() {
        return true;
    }

    @Override
    public void close() {}

    private List<Cells> changedKeys(Table table, List<@Nullable Object[]> keys) {
        return find(table, keys, (file, key) -> {}).entrySet().stream()
                .filter(now ->
                        lastFound.containsKey(now.getKey()) && !now.getValue().equals(lastFound.get(now.getKey())))
                .map(Map.Entry::getKey)
                .toList();
    }

    /**
     * Reads each file once for as long as the same keys are asked for, or some of them. So a repair's last look is
     * quick, and it can commit between two of the job's commits.
     */
    private Map<Cells, List<Cells>> find(Table table, List<@Nullable Object[]> keys, BiConsumer<DataFile, Cells> hits) {
        Map<Cells, List<Cells>> found = new HashMap<>();
        keys.forEach(key -> found.put(ownLayout.key(Row.delete(stored, 0, key)), new ArrayList<>()));
        if (found.isEmpty()) {
            return found;
        } else if (!sought.keys().containsAll(found.keySet())) {
            sought = new Sought(Set.copyOf(found.keySet()), around(keys), new HashMap<>());
        }
        forEachFile(table, sought.conditions(), (files, task) -> {
            List<Hit> live = sought.hits().get(task.file().location());
            if (live == null
                    || task.deletes().stream().anyMatch(file -> file.content() == FileContent.EQUALITY_DELETES)) {
                live = search(files, task);
            } else if (!live.isEmpty()) {
                PositionDeleteIndex deleted = LiveRows.positions(table, task.file(), task.deletes());
                live.removeIf(hit -> deleted.isDeleted(hit.position()));
            }
            sought.hits().put(task.file().location(), live);
            for (Hit hit : live) {
                List<Cells> rows = found.get(ownLayout.key(hit.row()));
                if (rows != null) {
                    rows.add(hit.row());
                    hits.accept(task.file(), ownLayout.key(hit.row()));
                }
            }
        });
        return found;
    }

    private List<Hit> search(SnapshotReader files, FileScanTask task) {
        List<Hit> hits = new ArrayList<>();
        try (LiveRows live = files.open(task, schema.columns(), 0)) {
            for (@Nullable Object[] values = live.next(); values != null; values = live.next()) {
                Row row = Row.insert(stored, 0, values);
                if (sought.keys().contains(ownLayout.key(row))) {
                    hits.add(new Hit(live.position() - 1, ownLayout.cells(row)));
                }
            }
        }
        return hits;
    }

    /** A few keys are worth holding against each file's bounds. */
    private List<Condition> around(List<@Nullable Object[]> keys) {
        if (keys.size() > 1000) {
            return List.of();
        }
        String first = stored.primaryKeyColumns().get(0);
        int position = stored.columnNames().indexOf(first);
        return List.of(new Condition.AnyOf(keys.stream()
                .map(key -> List.<Condition>of(
                        new Condition.Comparison(first, Condition.Operator.EQUAL, requireNonNull(key[position]))))
                .toList()));
    }

    private void forEachFile(Table table, List<Condition> conditions, BiConsumer<SnapshotReader, FileScanTask> reader) {
        if (!table.schema().sameSchema(schema)) {
            throw new JobException("the columns of " + plan.target() + " changed meanwhile.\n  Run the command again.");
        }
        Snapshot snapshot = table.currentSnapshot();
        if (snapshot == null) {
            return;
        }
        SnapshotReader files =
                new SnapshotReader(table, snapshot.snapshotId(), schema, new Pruning(stored, schema, conditions));
        files.plan().forEach(task -> reader.accept(files, task));
    }
}

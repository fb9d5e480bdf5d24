package rhumb.connector.iceberg.position;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.Tasks;
import org.apache.iceberg.util.ThreadPools;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.read.KeyFields;
import rhumb.connector.iceberg.read.ParquetRows;
import rhumb.connector.iceberg.read.Pruning;
import rhumb.connector.iceberg.value.Cells;
import rhumb.connector.iceberg.write.Batch;

/** The rows that one snapshot adds, and the positions that it deletes, in its own files too. */
public final class Delta {
    private final Table table;
    private final PositionIndex index;
    private final DeleteWriter writer;
    private final Map<String, LiveFile> added = new LinkedHashMap<>();
    private final Map<String, PositionDeleteIndex> going = new LinkedHashMap<>();
    private final List<DeleteFile> applied = new ArrayList<>();
    /** The table's files and the added ones. An append never needs them. */
    private @Nullable Map<String, LiveFile> live;

    Delta(Table table, PositionIndex index, DeleteWriter writer) {
        this.table = table;
        this.index = index;
        this.writer = writer;
    }

    /** Its rows and its keys remove every earlier row with the same key, whoever wrote it. */
    public void add(Batch batch) throws IOException {
        if (!batch.key().isEmpty()) {
            Schema key = KeyFields.of(table, batch.key());
            for (ContentFile<?> file : batch.files(table)) {
                // Where no file's bounds come near, as in a load in the order of the key, nothing is read.
                InclusiveMetricsEvaluator inRange = new InclusiveMetricsEvaluator(table.schema(), range(key, file));
                List<LiveFile> near = live(key).values().stream()
                        .filter(each -> inRange.eval(each.data()))
                        .toList();
                if (!near.isEmpty()) {
                    ParquetRows.forEach(table, file, key, deleter(key, near));
                }
            }
        }
        for (DataFile data : batch.data(table)) {
            LiveFile file = new LiveFile(data, List.of(), Map.of());
            added.put(data.location(), file);
            if (live != null) {
                live.put(data.location(), file);
            }
        }
    }

    /** Takes keys, and deletes their rows from the data files at those locations. */
    public Consumer<Cells> deleterIn(Schema key, Collection<String> locations) throws IOException {
        Map<String, LiveFile> files = live(key);
        return deleter(key, locations.stream().map(files::get).toList());
    }

    /** Puts positions in the place of all the table's equality deletes. */
    public void applyEqualityDeletes() throws IOException {
        Map<String, List<LiveFile>> bearing = new HashMap<>();
        for (LiveFile file : live(new Schema()).values()) {
            file.deletes()
                    .forEach(deletes -> bearing.computeIfAbsent(deletes.location(), unseen -> new ArrayList<>())
                            .add(file));
        }
        for (ManifestFile manifest : table.currentSnapshot().deleteManifests(table.io())) {
            try (ManifestReader<DeleteFile> files =
                    ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
                for (DeleteFile file : files) {
                    if (file.content() == FileContent.EQUALITY_DELETES) {
                        applied.add(file.copyWithoutStats());
                    }
                }
            }
        }
        // The index holds one key at a time.
        applied.sort(Comparator.comparing(file -> file.equalityFieldIds().toString()));
        for (DeleteFile file : applied) {
            List<LiveFile> files = bearing.get(file.location());
            if (files != null) {
                Schema key = KeyFields.of(table, file.equalityFieldIds());
                ParquetRows.forEach(table, file, key, deleter(key, files));
            }
        }
    }

    /** Writes the delete files. A file that has lost its last row needs none, and leaves the table. */
    Optional<SnapshotUpdate<?>> update(Transaction transaction) throws IOException {
        Map<LiveFile, PositionDeleteIndex> changed = mergedWithEarlierDeletes();
        if (changed.isEmpty() && applied.isEmpty()) {
            if (added.isEmpty()) {
                return Optional.empty();
            }
            AppendFiles append = transaction.newAppend();
            added.values().forEach(file -> append.appendFile(file.data()));
            return Optional.of(append);
        }
        RowDelta delta = transaction.newRowDelta();
        if (table.currentSnapshot() != null) {
            delta.validateFromSnapshot(table.currentSnapshot().snapshotId());
        }
        added.values().forEach(file -> delta.addRows(file.data()));
        applied.forEach(delta::removeDeletes);
        Map<DataFile, PositionDeleteIndex> vectors = new LinkedHashMap<>();
        changed.forEach((file, positions) -> {
            file.ownDeletes().forEach(delta::removeDeletes);
            if (positions.cardinality() == file.data().recordCount()
                    && !added.containsKey(file.data().location())) {
                delta.removeRows(file.data());
            } else {
                vectors.put(file.data(), positions);
            }
        });
        writer.write(vectors).forEach(delta::addDeletes);
        return Optional.of(delta);
    }

    /** Leaves out the files in which all those rows were deleted already. */
    private Map<LiveFile, PositionDeleteIndex> mergedWithEarlierDeletes() {
        Map<LiveFile, PositionDeleteIndex> changed = Collections.synchronizedMap(new IdentityHashMap<>());
        Tasks.foreach(going.entrySet()).executeWith(ThreadPools.getWorkerPool()).run(entry -> {
            LiveFile file = requireNonNull(requireNonNull(live).get(entry.getKey()));
            PositionDeleteIndex earlier = file.deletedPositions(table);
            if (earlier.isNotEmpty()) {
                entry.getValue().merge(earlier);
            }
            if (earlier.isEmpty() || entry.getValue().cardinality() > earlier.cardinality()) {
                changed.put(file, entry.getValue());
            }
        });
        return changed;
    }

    private Consumer<Cells> deleter(Schema key, List<LiveFile> files) {
        index.cover(table, key, files);
        Set<String> locations =
                files.stream().map(file -> file.data().location()).collect(Collectors.toSet());
        ObjLongConsumer<String> delete = (location, position) -> {
            if (locations.contains(location)) {
                going.computeIfAbsent(location, first -> Deletes.toPositionIndex(CloseableIterable.empty()))
                        .delete(position);
            }
        };
        return row -> index.find(row, delete);
    }

    private Map<String, LiveFile> live(Schema key) throws IOException {
        if (live == null) {
            live = LiveFile.allOf(
                    table, inTheTable(key).stream().map(NestedField::name).toList());
            live.putAll(added);
            index.retain(live.keySet());
        }
        return live;
    }

    private List<NestedField> inTheTable(Schema key) {
        return key.columns().stream()
                .filter(field -> table.schema().findField(field.fieldId()) != null)
                .toList();
    }

    private Expression range(Schema key, ContentFile<?> file) {
        Expression range = Expressions.alwaysTrue();
        for (NestedField field : inTheTable(key)) {
            Object lower = bound(file.lowerBounds(), field);
            Object upper = bound(file.upperBounds(), field);
            if (lower != null && upper != null) {
                range = Expressions.and(
                        range,
                        Expressions.greaterThanOrEqual(field.name(), lower),
                        Expressions.lessThanOrEqual(field.name(), upper));
            }
        }
        return range;
    }

    private static @Nullable Object bound(@Nullable Map<Integer, ByteBuffer> bounds, NestedField field) {
        return bounds == null || !Pruning.hasUsableBounds(field.type())
                ? null
                : org.apache.iceberg.types.Conversions.fromByteBuffer(field.type(), bounds.get(field.fieldId()));
    }
}

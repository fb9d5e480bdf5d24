package rhumb.connector.iceberg.resync;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.read.LiveRows;
import rhumb.connector.iceberg.read.ParquetRows;
import rhumb.connector.iceberg.value.Cells;
import rhumb.connector.iceberg.write.Author;
import rhumb.spi.error.JobException;
import rhumb.spi.resync.StaleKeys;

/** Finds the live rows of some files whose keys an author has not written since a sequence number. */
record UnsentRows(TableName name, Table table, Author author, long from, Schema key) {
    private static final int NULL = -1;
    private static final long AFTER_ALL = Long.MAX_VALUE / 4;

    void find(List<FileScanTask> files, Consumer<Cells> unsent) throws IOException {
        try (StaleKeys keys = new StaleKeys(author.folder().scratch().resolve("keys-" + author.tag()))) {
            Map<String, DeleteFile> deletes = new HashMap<>();
            for (FileScanTask task : files) {
                addRows(task, keys);
                task.deletes().stream().filter(this::deletesByKey).forEach(file -> deletes.put(file.location(), file));
            }
            for (DeleteFile file : deletes.values()) {
                settle(file, file.dataSequenceNumber(), keys);
            }
            // A compaction since has applied the deletes that would have told old rows from new ones.
            if (files.stream().anyMatch(task -> task.file().dataSequenceNumber() > from)) {
                settleSent(keys);
            }
            keys.forEach(bytes -> unsent.accept(decode(bytes)));
        }
    }

    private void addRows(FileScanTask task, StaleKeys keys) throws IOException {
        PositionDeleteIndex deleted = LiveRows.positions(table, task.file(), task.deletes());
        try (ParquetRows rows = new ParquetRows(table, task.file(), key, PartitionUtil.constantsMap(task))) {
            long position = 0;
            for (StructLike row = rows.next(); row != null; row = rows.next()) {
                if (!deleted.isDeleted(position++)) {
                    keys.stale(encode(row), task.file().dataSequenceNumber());
                }
            }
        }
    }

    private boolean deletesByKey(DeleteFile file) {
        return file.content() == FileContent.EQUALITY_DELETES
                && Set.copyOf(file.equalityFieldIds())
                        .equals(key.columns().stream().map(NestedField::fieldId).collect(Collectors.toSet()));
    }

    private void settleSent(StaleKeys keys) throws IOException {
        History history = new History(table);
        List<Snapshot> since = history.after(from)
                .orElseThrow(() -> new JobException("cannot finish the resync of " + author.source() + ": "
                        + name.describe() + " was compacted meanwhile and its snapshots were expired, so it no longer"
                        + " shows which rows were sent.\n  Run with --from-scratch, and expire no snapshot until that"
                        + " has caught up."));
        for (Snapshot snapshot : since) {
            for (DataFile file : history.addedBy(snapshot)) {
                if (Author.tagOf(file).equals(Optional.of(author.tag()))) {
                    settle(file, AFTER_ALL, keys);
                }
            }
        }
    }

    private void settle(ContentFile<?> file, long time, StaleKeys keys) throws IOException {
        try (ParquetRows rows = new ParquetRows(table, file, key, Map.of())) {
            for (StructLike row = rows.next(); row != null; row = rows.next()) {
                keys.settled(encode(row), time);
            }
        }
    }

    /** Each part's length, and its bytes. A key column that is new is null in old rows. */
    private byte[] encode(StructLike row) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(32);
        for (int i = 0; i < key.columns().size(); i++) {
            ByteBuffer part = Conversions.toByteBuffer(key.columns().get(i).type(), row.get(i, Object.class));
            out.writeInt(part == null ? NULL : part.remaining());
            if (part != null) {
                out.write(ByteBuffers.toByteArray(part));
            }
        }
        return out.getCopyOfBuffer();
    }

    private Cells decode(byte[] encoded) {
        ByteBuffer bytes = ByteBuffer.wrap(encoded);
        @Nullable Object[] values = new Object[key.columns().size()];
        for (int i = 0; i < values.length; i++) {
            int length = bytes.getInt();
            if (length != NULL) {
                byte[] part = new byte[length];
                bytes.get(part);
                Object value = Conversions.fromByteBuffer(key.columns().get(i).type(), ByteBuffer.wrap(part));
                values[i] = value instanceof CharSequence text ? text.toString() : value;
            }
        }
        return new Cells(values);
    }
}

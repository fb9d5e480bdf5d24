package rhumb.connector.iceberg.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.IcebergErrors;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.value.Cells;
import rhumb.connector.iceberg.value.RowLayout;
import rhumb.core.event.Row;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.sink.KeyedWriter;
import rhumb.spi.tables.PlannedWrite;

/**
 * The rows of one table and schema that are in no batch yet. Of a key it keeps the last change only, so a batch
 * never has to delete one of its own rows.
 */
public final class RowBuffer implements KeyedWriter {
    private static final int BYTES_FOR_A_KEY = 96;

    private final TableName name;
    private final RowLayout layout;
    private final FileWriter files;
    private final OrderedRows ordered;
    /** The changes from the first that was out of order. Null for a key that was deleted. */
    private Map<Cells, @Nullable Cells> latest = new LinkedHashMap<>();

    private long bytes;

    public RowBuffer(TableName name, RowLayout layout, FileWriter files) {
        this.name = name;
        this.layout = layout;
        this.files = files;
        this.ordered = new OrderedRows(layout, files);
    }

    /** How much of the heap the buffers of one writer may take, beside so many others. */
    public static long budget(int writers) {
        return Math.max(1 << 22, Math.min(1 << 28, Runtime.getRuntime().maxMemory() / 5 / writers));
    }

    /** Without a key, the row is appended. */
    @Override
    public void put(Row row) {
        Cells cells = layout.cells(row);
        try {
            if (!latest.isEmpty() || !ordered.offer(cells, bytesOf(row))) {
                change(layout.key(cells), cells);
                bytes += bytesOf(row);
            }
        } catch (IOException | RuntimeException e) {
            throw IcebergErrors.explain("write to " + name.describe(), e);
        }
    }

    @Override
    public void delete(Row row) {
        change(layout.key(row), null);
        bytes += bytesOf(row);
    }

    /** The job may have named another key than the input's. */
    @Override
    public boolean moves(Row update) {
        try {
            return !layout.key(update.before()).equals(layout.key(update));
        } catch (RefusedValueException e) {
            return true;
        }
    }

    @Override
    public JobException refusal(Row row, RefusedValueException reason) {
        return PlannedWrite.refusal(row, name.describe(), reason);
    }

    /** At least as much as the rows take on the heap. */
    public long bytes() {
        return bytes + ordered.bytes();
    }

    /** Writes the rows, and forgets them. */
    public List<Batch> drain() {
        List<Cells> rows = new ArrayList<>(ordered.takeHeld());
        List<Cells> deleted = new ArrayList<>();
        latest.forEach((key, row) -> {
            if (row == null) {
                deleted.add(key);
            } else {
                rows.add(row);
            }
        });
        Schema key = layout.keySchema();
        List<Integer> ids = key.columns().stream().map(NestedField::fieldId).toList();
        List<Batch> batches = IcebergErrors.call(
                "write to " + name.describe(),
                () -> List.of(
                        new Batch(false, ids, null, ordered.takeFiles(), null, null),
                        new Batch(
                                false,
                                ids,
                                deleted.isEmpty() ? null : files.writeKeys(key, deleted),
                                files.writeRows(rows),
                                null,
                                null)));
        clear();
        return batches.stream()
                .filter(batch -> batch.keyFile() != null || !batch.dataFiles().isEmpty())
                .toList();
    }

    /** Forgets the rows, and deletes the files that some are in. */
    public void clear() {
        ordered.takeHeld();
        latest = new LinkedHashMap<>();
        bytes = 0;
        IcebergErrors.run("write to " + name.describe(), () -> files.delete(ordered.takeFiles()));
    }

    private void change(Cells key, @Nullable Cells row) {
        if (latest.isEmpty()) {
            long before = ordered.bytes();
            ordered.takeHeld().forEach(earlier -> latest.put(layout.key(earlier), earlier));
            bytes += before - ordered.bytes();
        }
        latest.put(key, row);
    }

    private long bytesOf(Row row) {
        return row.estimatedBytes() + (layout.isKeyed() ? BYTES_FOR_A_KEY : 0);
    }
}

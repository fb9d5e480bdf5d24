package rhumb.connector.iceberg.write;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
 * The rows of one table and schema that are not in a file yet. Of a key it keeps the last change only, so a batch
 * never has to delete one of its own rows.
 */
public final class RowBuffer implements KeyedWriter {
    private static final int BYTES_FOR_A_KEY = 96;

    private final TableName name;
    private final RowLayout layout;
    private final FileWriter files;
    private List<Cells> appended = new ArrayList<>();
    /** Null for a key that was deleted. */
    private Map<Cells, @Nullable Cells> latest = new LinkedHashMap<>();

    private long bytes;

    public RowBuffer(TableName name, RowLayout layout, FileWriter files) {
        this.name = name;
        this.layout = layout;
        this.files = files;
    }

    /** How much of the heap the buffers of one writer may take, beside so many others. */
    public static long budget(int writers) {
        return Math.max(1 << 22, Math.min(1 << 28, Runtime.getRuntime().maxMemory() / 5 / writers));
    }

    /** Without a key, the row is appended. */
    @Override
    public void put(Row row) {
        Cells cells = layout.cells(row);
        if (layout.isKeyed()) {
            latest.put(layout.key(cells), cells);
        } else {
            appended.add(cells);
        }
        count(row);
    }

    @Override
    public void delete(Row row) {
        latest.put(layout.key(row), null);
        count(row);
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
        return bytes;
    }

    /** Writes the rows, if there are any, and forgets them. */
    public Optional<Batch> drain() {
        if (appended.isEmpty() && latest.isEmpty()) {
            clear();
            return Optional.empty();
        }
        List<Cells> deleted = new ArrayList<>();
        latest.forEach((key, row) -> {
            if (row == null) {
                deleted.add(key);
            } else {
                appended.add(row);
            }
        });
        Schema key = layout.keySchema();
        Batch batch = IcebergErrors.call(
                "write to " + name.describe(),
                () -> new Batch(
                        false,
                        key.columns().stream().map(NestedField::fieldId).toList(),
                        deleted.isEmpty() ? null : files.writeKeys(key, deleted),
                        files.writeRows(appended),
                        null,
                        null));
        clear();
        return Optional.of(batch);
    }

    public void clear() {
        appended = new ArrayList<>();
        latest = new LinkedHashMap<>();
        bytes = 0;
    }

    private void count(Row row) {
        bytes += row.estimatedBytes() + (layout.isKeyed() ? BYTES_FOR_A_KEY : 0);
    }
}

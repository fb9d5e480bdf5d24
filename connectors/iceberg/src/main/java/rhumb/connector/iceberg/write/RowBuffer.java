package rhumb.connector.iceberg.write;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.Failures;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.value.Cells;
import rhumb.connector.iceberg.value.RowLayout;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.RowException;

/**
 * The rows of one table and schema that are not in a file yet. Of a key it keeps the last change only, so a batch
 * never has to delete one of its own rows.
 */
public final class RowBuffer {
    private static final int BYTES_FOR_A_KEY = 96;

    private final TableName name;
    private final RowLayout layout;
    private final FileWriter files;
    private List<Cells> appended = new ArrayList<>();
    /** Null for a key that was deleted. */
    private Map<Cells, @Nullable Cells> latest = new LinkedHashMap<>();

    private boolean onlyInserts = true;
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

    /** Throws a {@link RowException} for a row that cannot be stored; if its key changed, the old one is still deleted. */
    public void add(Row row) {
        try {
            if (!layout.isKeyed()) {
                appended.add(layout.cells(row));
            } else if (row.kind() == RowKind.DELETE) {
                latest.put(layout.key(row), null);
            } else {
                upsert(row);
            }
        } catch (RefusedValueException e) {
            throw new RowException("cannot write " + row.describe() + " to " + name.describe() + "\n  " + e.getMessage()
                    + "\n  Mend the value or convert it, or write to a table that holds it.");
        } finally {
            onlyInserts &= row.kind() == RowKind.INSERT;
            bytes += row.estimatedBytes() + (layout.isKeyed() ? BYTES_FOR_A_KEY : 0);
        }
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
        latest.values().stream().filter(Objects::nonNull).forEach(appended::add);
        Batch batch = Failures.call(
                "write to " + name.describe(),
                () -> new Batch(
                        false,
                        layout.isKeyed() ? files.describe(files.writeKeys(layout.keySchema(), latest.keySet())) : null,
                        onlyInserts,
                        files.writeRows(appended),
                        null,
                        null));
        clear();
        return Optional.of(batch);
    }

    public void clear() {
        appended = new ArrayList<>();
        latest = new LinkedHashMap<>();
        onlyInserts = true;
        bytes = 0;
    }

    private void upsert(Row row) {
        if (row.kind() == RowKind.UPDATE_AFTER) {
            Optional<Cells> old = storedKey(row.before());
            if (old.isPresent() && !old.equals(storedKey(row))) {
                latest.put(old.get(), null);
            }
        }
        Cells cells = layout.cells(row);
        latest.put(layout.key(cells), cells);
    }

    /** None for a key that the table cannot hold, and so does not. */
    private Optional<Cells> storedKey(Row row) {
        try {
            return Optional.of(layout.key(row));
        } catch (RefusedValueException e) {
            return Optional.empty();
        }
    }
}

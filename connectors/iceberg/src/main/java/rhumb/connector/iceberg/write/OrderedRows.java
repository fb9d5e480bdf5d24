package rhumb.connector.iceberg.write;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Comparators;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.value.Cells;
import rhumb.connector.iceberg.value.RowLayout;

/**
 * Rows of which none replaces another, as their keys rise or they have none. A long run goes straight to its files,
 * since holding a first load on the heap keeps the collector busy.
 */
final class OrderedRows {
    private static final int MOST_HELD = 4096;

    private final RowLayout layout;
    private final FileWriter files;
    private final Comparator<StructLike> order;
    private final List<Cells> held = new ArrayList<>();
    private final StreamedFiles streamed;
    private long heldBytes;
    private @Nullable Cells lastKey;

    OrderedRows(RowLayout layout, FileWriter files) {
        this.layout = layout;
        this.files = files;
        this.streamed = new StreamedFiles(files);
        this.order = Comparators.forType(layout.keySchema().asStruct());
    }

    /** False for a row whose key does not rise. */
    boolean offer(Cells row, long bytes) throws IOException {
        if (layout.isKeyed()) {
            Cells key = layout.key(row);
            if (lastKey != null && order.compare(lastKey, key) >= 0) {
                return false;
            }
            lastKey = key;
        }
        if (!streamed.isEmpty()) {
            streamed.add(row, bytes);
        } else {
            held.add(row);
            heldBytes += bytes;
            if (held.size() == MOST_HELD && !files.isPartitioned()) {
                long mean = heldBytes / MOST_HELD;
                for (Cells each : takeHeld()) {
                    streamed.add(each, mean);
                }
            }
        }
        return true;
    }

    long bytes() {
        return heldBytes + streamed.bytes();
    }

    /** Hands over the rows that are in no file. */
    List<Cells> takeHeld() {
        List<Cells> rows = List.copyOf(held);
        held.clear();
        heldBytes = 0;
        return rows;
    }

    /** Hands over the files, and starts a new run. */
    List<JsonNode> takeFiles() throws IOException {
        lastKey = null;
        return streamed.take();
    }
}

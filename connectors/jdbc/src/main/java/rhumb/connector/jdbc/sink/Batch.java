package rhumb.connector.jdbc.sink;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.core.memory.DataOutputSerializer;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.resync.KeyRecorder;

/** Changes to one table in their order, each with its bytes for the server. One thread fills it, and then any reads it. */
final class Batch {
    private static final int MOST_KEPT_BYTES = 8 << 20;

    private final Route route;
    private final List<Row> rows = new ArrayList<>();
    private final DataOutputSerializer bytes;
    /** For each row, where it starts and where its key ends. The next one starts at its end. */
    private int[] offsets = new int[64];

    private boolean allNew = true;

    Batch(Route route) {
        this(route, new DataOutputSerializer(1024));
    }

    private Batch(Route route, DataOutputSerializer bytes) {
        this.route = route;
        this.bytes = bytes;
    }

    /** An empty batch in this one's buffer, which spares the collector copying a new one. This one is of no more use. */
    Batch recycled(Route next) {
        bytes.clear();
        // One huge row must not hold its memory for good.
        return bytes.getSharedBuffer().length > MOST_KEPT_BYTES ? new Batch(next) : new Batch(next, bytes);
    }

    /**
     * A DELETE removes its key, and any other row is stored.
     *
     * @return its bytes
     * @throws RefusedValueException having added nothing
     */
    int add(Row row) {
        RowLayout layout = route.layout();
        int start = bytes.length();
        int at = 2 * rows.size();
        if (at + 2 >= offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * offsets.length);
        }
        try {
            layout.encode(row, 0, layout.keySize(), bytes);
            offsets[at + 1] = bytes.length();
            if (row.kind() != RowKind.DELETE) {
                layout.encode(row, layout.keySize(), layout.size(), bytes);
            }
        } catch (RefusedValueException e) {
            bytes.setPosition(start);
            throw e;
        }
        offsets[at + 2] = bytes.length();
        rows.add(row);
        allNew &= row.kind() == RowKind.INSERT && !row.isReread();
        return bytes.length() - start;
    }

    Route route() {
        return route;
    }

    List<Row> rows() {
        return rows;
    }

    int size() {
        return rows.size();
    }

    /** Before it is sent. */
    void noteIn(KeyRecorder recorder) {
        if (recorder.isFull()) {
            recorder.flush();
        }
        RowLayout layout = route.layout();
        KeyText texts = new KeyText(layout);
        for (Row row : rows) {
            byte[] key = texts.of(i -> layout.held(row, i));
            if (row.kind() == RowKind.DELETE) {
                recorder.deleted(key);
            } else {
                recorder.written(key, allNew);
            }
        }
        recorder.storeWrites();
    }

    /** Whether the table is likely to have none of the keys. */
    boolean isAllNew() {
        return allNew;
    }

    ByteBuffer key(int row) {
        return between(2 * row, 2 * row + 1);
    }

    ByteBuffer values(int row) {
        return between(2 * row, 2 * row + 2);
    }

    private ByteBuffer between(int from, int to) {
        return ByteBuffer.wrap(bytes.getSharedBuffer(), offsets[from], offsets[to] - offsets[from]);
    }
}

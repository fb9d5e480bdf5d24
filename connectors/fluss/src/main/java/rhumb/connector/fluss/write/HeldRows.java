package rhumb.connector.fluss.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.fluss.metadata.TablePath;
import rhumb.connector.fluss.client.PendingWrites;
import rhumb.connector.fluss.resync.Ownership;
import rhumb.core.event.Row;
import rhumb.spi.SinkStatus;
import rhumb.spi.letters.LetterWriter;
import rhumb.spi.resync.KeyRecorder;
import rhumb.spi.sink.Linger;

/** Holds rows back until their keys are in the job's state, so that a crash leaves none in a table that seems another's. */
final class HeldRows implements AutoCloseable {
    private static final long LINGER_MILLIS = 50;
    private static final long MOST_BYTES = 4 << 20;

    private record Held(TableWriter writer, Row row) {}

    private final Ownership ownership;
    private final PendingWrites pending;
    private final LetterWriter letters;
    private final String openFile;
    private final Linger linger;
    private final Map<TablePath, Optional<KeyRecorder>> recorders = new HashMap<>();
    private final ExecutorService merger =
            Executors.newSingleThreadExecutor(new ExecutorThreadFactory("rhumb-fluss-keys"));
    private final List<Held> rows = new ArrayList<>();
    private long bytes;
    private volatile long since = SinkStatus.NOTHING_PENDING;

    HeldRows(Ownership ownership, PendingWrites pending, LetterWriter letters, WriterInitContext context) {
        this.ownership = ownership;
        this.pending = pending;
        this.letters = letters;
        openFile = "subtask " + context.getTaskInfo().getIndexOfThisSubtask();
        linger = new Linger(context.getProcessingTimeService(), LINGER_MILLIS, this::release);
    }

    /** For a primary-key table. */
    Optional<KeyRecorder> recorderOf(TablePath path) {
        return recorders.computeIfAbsent(
                path, unseen -> ownership.writtenKeysOf(path).map(keys -> new KeyRecorder(keys, openFile, merger)));
    }

    void add(Row row, KeyNotes notes, TableWriter writer) throws IOException, InterruptedException {
        notes.note(row);
        if (rows.isEmpty()) {
            since = System.currentTimeMillis();
            linger.start();
        }
        rows.add(new Held(writer, row));
        bytes += row.estimatedBytes();
        if (notes.isFull() || bytes >= MOST_BYTES) {
            release();
            // What is left in it are deletes.
            if (notes.isFull()) {
                settle();
            }
        }
    }

    /** When the oldest row was added that is still held. Any thread may ask. */
    long since() {
        return since;
    }

    /** Returns once Fluss has acknowledged every row, and the state has every key. */
    void settle() throws IOException, InterruptedException {
        release();
        pending.awaitAll();
        recorders.values().forEach(recorder -> recorder.ifPresent(KeyRecorder::flush));
    }

    /** Hands the rows to the client. */
    void release() throws IOException, InterruptedException {
        recorders.values().forEach(recorder -> recorder.ifPresent(KeyRecorder::storeWrites));
        for (Held held : rows) {
            held.writer.write(held.row, letters);
        }
        rows.clear();
        bytes = 0;
        since = SinkStatus.NOTHING_PENDING;
    }

    @Override
    public void close() {
        merger.shutdownNow();
    }
}

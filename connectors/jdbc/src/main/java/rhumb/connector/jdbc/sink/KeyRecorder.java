package rhumb.connector.jdbc.sink;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;

/**
 * Adds one writer's keys to a table's {@link WrittenKeys}. A write is stored before it is sent and a delete after it is
 * done, so that a crash leaves none of the sink's rows without its key.
 */
final class KeyRecorder {
    private static final int FULL_CHARS = 64 << 10;
    private static final int MOST_PENDING_DELETES = 100_000;
    private static final int FILES_BETWEEN_LOOKS = 32;
    private static final long TICKS_A_MILLISECOND = 1_000_000;

    private final WrittenKeys keys;
    private final @Nullable String openFile;
    private final Executor background;
    private final StringBuilder lines = new StringBuilder();
    private final Set<String> pendingDeletes = new HashSet<>();
    private final AtomicBoolean merging = new AtomicBoolean();
    private long time;
    private int files;

    /** @param openFile a name that no other writer has now; without one, each batch gets a file */
    KeyRecorder(WrittenKeys keys, @Nullable String openFile, Executor background) {
        this.keys = keys;
        this.openFile = openFile;
        this.background = background;
        if (openFile != null) {
            keys.shelf(WrittenKeys.Shelf.OPEN).read(openFile).ifPresent(lines::append);
        }
    }

    /** Before the batch is sent. */
    void note(Batch batch) {
        if (pendingDeletes.size() > MOST_PENDING_DELETES) {
            flush();
        }
        RowLayout layout = batch.route().layout();
        KeyText texts = new KeyText(layout);
        StringBuilder written = new StringBuilder();
        for (Row row : batch.rows()) {
            byte[] key = texts.of(i -> layout.held(row, i));
            if (row.kind() == RowKind.DELETE) {
                deleted(key);
            } else {
                written.append(WrittenKeys.lineOf(WrittenKeys.WRITTEN, key));
                if (!pendingDeletes.isEmpty()) {
                    pendingDeletes.remove(WrittenKeys.lineOf(WrittenKeys.DELETED, key));
                }
            }
        }
        if (written.length() >= FULL_CHARS && batch.isAllNew()) {
            keys.store(WrittenKeys.Shelf.ADDED, stamped(written));
        } else if (!written.isEmpty()) {
            add(written);
        }
    }

    void deleted(byte[] key) {
        pendingDeletes.add(WrittenKeys.lineOf(WrittenKeys.DELETED, key));
    }

    /** For a key that the input has lost and whose row stays. No delete may be under way. */
    void released(byte[] key) {
        deleted(key);
        if (pendingDeletes.size() > MOST_PENDING_DELETES) {
            flush();
        }
    }

    /** Once the deletes are done. */
    void flush() {
        if (!pendingDeletes.isEmpty()) {
            add(String.join("", pendingDeletes));
            pendingDeletes.clear();
        }
    }

    private void add(CharSequence more) {
        lines.append(stamped(more));
        if (openFile == null || lines.length() >= FULL_CHARS) {
            keys.store(WrittenKeys.Shelf.CHANGED, lines);
            lines.setLength(0);
            if (files++ % FILES_BETWEEN_LOOKS == 0 && merging.compareAndSet(false, true)) {
                background.execute(this::merge);
            }
        }
        if (openFile != null) {
            keys.shelf(WrittenKeys.Shelf.OPEN).write(openFile, lines.toString());
        }
    }

    /** A checkpoint lies between two writers' changes to one key, so their clocks need agree only roughly. */
    private String stamped(CharSequence more) {
        long now = Math.max(time, System.currentTimeMillis() * TICKS_A_MILLISECOND);
        time = now + more.length();
        return WrittenKeys.TIME + (now + "\n") + more;
    }

    private void merge() {
        try {
            keys.mergeIfDue();
        } catch (IOException | RuntimeException e) {
            // Nothing is lost, and a folder that takes no files fails the writer itself.
            LoggerFactory.getLogger(KeyRecorder.class).info("the written keys were not merged", e);
        } finally {
            merging.set(false);
        }
    }
}

package rhumb.spi.resync;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rhumb.core.Internal;

/**
 * Adds one writer's keys to a table's {@link WrittenKeys}. Where a write is stored before it is sent and a delete after
 * it is done, a crash leaves none of the sink's rows without its key.
 */
@Internal
public final class KeyRecorder {
    private static final int FULL_CHARS = 64 << 10;
    private static final int MOST_PENDING_DELETES = 100_000;
    private static final int FILES_BETWEEN_LOOKS = 32;
    private static final long TICKS_A_MILLISECOND = 1_000_000;

    private final WrittenKeys keys;
    private final @Nullable String openFile;
    private final Executor background;
    private final StringBuilder lines = new StringBuilder();
    private final StringBuilder unstored = new StringBuilder();
    private final Set<String> pendingDeletes = new HashSet<>();
    private final AtomicBoolean merging = new AtomicBoolean();
    private boolean allNew = true;
    private long time;
    private int files;

    /** No other writer may have the name {@code openFile} now. Without one, each batch gets a file. */
    public KeyRecorder(WrittenKeys keys, @Nullable String openFile, Executor background) {
        this.keys = keys;
        this.openFile = openFile;
        this.background = background;
        if (openFile != null) {
            keys.shelf(WrittenKeys.Shelf.OPEN).read(openFile).ifPresent(lines::append);
        }
    }

    /** Notes a key before its row is sent. It {@code isNew} if the table is likely to lack it. */
    public void written(byte[] key, boolean isNew) {
        unstored.append(WrittenKeys.lineOf(WrittenKeys.WRITTEN, key));
        allNew &= isNew;
        if (!pendingDeletes.isEmpty()) {
            pendingDeletes.remove(WrittenKeys.lineOf(WrittenKeys.DELETED, key));
        }
    }

    public void deleted(byte[] key) {
        pendingDeletes.add(WrittenKeys.lineOf(WrittenKeys.DELETED, key));
    }

    /** Whether the keys that wait would fill a file, so that a {@link #flush} is due. */
    public boolean isFull() {
        return unstored.length() >= FULL_CHARS || pendingDeletes.size() > MOST_PENDING_DELETES;
    }

    public void storeWrites() {
        if (unstored.length() >= FULL_CHARS && allNew) {
            keys.store(WrittenKeys.Shelf.ADDED, stamped(unstored));
        } else if (!unstored.isEmpty()) {
            add(unstored);
        }
        unstored.setLength(0);
        allNew = true;
    }

    /** Stores the deletes too, so they should be done. */
    public void flush() {
        storeWrites();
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

package rhumb.cdc.index;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Records that are only ever appended, each with its length and CRC-32C. A run never writes to a file of an earlier
 * one, so what a checkpoint names stays as it is. An offset counts through all the files.
 *
 * <p>The length and the CRC come first, as 4 big-endian bytes each. A file is synced before a checkpoint names it, and
 * deleted once a completed one no longer does.
 */
final class Journal implements AutoCloseable {
    static final int HEADER = 2 * Integer.BYTES;

    private static final int BUFFER = 1 << 18;
    /** A read this close behind the one before is taken for a scan. */
    private static final int NEARBY = 1 << 12;

    interface Reader {
        void record(long offset, ByteBuffer body) throws IOException;
    }

    private final JournalFolder folder;
    private final TreeMap<Long, FileChannel> filesByStart = new TreeMap<>();
    private final CRC32C checksum = new CRC32C();
    private @Nullable JournalMark mark;
    private @Nullable FileChannel own;
    private long ownStart;
    private long flushed;
    private ByteBuffer pending = ByteBuffer.allocate(BUFFER);
    private int recordStart;

    private ByteBuffer window = ByteBuffer.allocate(BUFFER).limit(0);
    private long windowStart;

    Journal(JournalFolder folder) {
        this.folder = folder;
    }

    /** Takes up the files of the mark, and shows the reader each record. */
    void restore(JournalMark saved, Reader reader) throws IOException {
        for (JournalMark file : saved.files()) {
            filesByStart.put(flushed, FileChannel.open(folder.path().resolve(file.file())));
            long offset = flushed;
            flushed += file.bytes();
            while (offset < flushed) {
                int length = bytesAt(offset, HEADER).getInt();
                if (length < 0 || length > flushed - offset - HEADER) {
                    throw new IOException(file.file() + " is damaged");
                }
                reader.record(offset, read(offset, length));
                offset += HEADER + length;
            }
        }
        mark = saved;
    }

    /** Where the next record will start. */
    long end() {
        return flushed + pending.position();
    }

    int files() {
        return filesByStart.size();
    }

    @Nullable
    JournalMark mark() {
        JournalMark last = mark;
        if (own != null && requireNonNull(last).bytes() != end() - ownStart) {
            mark = new JournalMark(last.earlier(), last.file(), end() - ownStart);
        }
        return mark;
    }

    /** The buffer into which the caller puts a record's body, before it calls {@link #commit}. */
    ByteBuffer begin(int length) throws IOException {
        startFile();
        if (pending.remaining() < HEADER + length) {
            flush();
            if (pending.capacity() != Math.max(BUFFER, HEADER + length)) {
                pending = ByteBuffer.allocate(Math.max(BUFFER, HEADER + length));
            }
        }
        recordStart = pending.position();
        return pending.putInt(length).putInt(0);
    }

    void commit() {
        checksum.reset();
        checksum.update(pending.array(), recordStart + HEADER, pending.position() - recordStart - HEADER);
        pending.putInt(recordStart + Integer.BYTES, (int) checksum.getValue());
    }

    void startFile() throws IOException {
        if (own == null) {
            Path file = folder.createFile();
            own = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
            ownStart = flushed;
            FileChannel empty = filesByStart.put(flushed, own);
            if (empty != null) {
                empty.close();
            }
            mark = new JournalMark(
                    empty == null ? mark : requireNonNull(mark).earlier(),
                    file.getFileName().toString(),
                    0);
        }
    }

    /** Hands all records to the operating system. */
    void flush() throws IOException {
        for (pending.flip(); pending.hasRemaining(); ) {
            flushed += requireNonNull(own).write(pending);
        }
        pending.clear();
    }

    /** A record's body, which is good until the next call on this journal. */
    ByteBuffer read(long offset, int length) throws IOException {
        ByteBuffer record = bytesAt(offset, HEADER + length).position(HEADER);
        checksum.reset();
        checksum.update(record.array(), record.arrayOffset() + HEADER, length);
        if (record.getInt(Integer.BYTES) != (int) checksum.getValue()) {
            throw new IOException("a record of the links' journal is damaged");
        }
        return record;
    }

    private ByteBuffer bytesAt(long offset, int length) throws IOException {
        if (offset >= flushed) {
            return ByteBuffer.wrap(pending.array(), (int) (offset - flushed), length)
                    .slice();
        }
        long windowEnd = windowStart + window.limit();
        if (offset < windowStart || offset + length > windowEnd) {
            Map.Entry<Long, FileChannel> file = requireNonNull(filesByStart.floorEntry(offset));
            Long next = filesByStart.higherKey(offset);
            boolean scanning = offset >= windowStart && offset <= windowEnd + NEARBY;
            long ahead = scanning
                    ? Math.min(Math.min(BUFFER, 4L * window.limit()), (next == null ? flushed : next) - offset)
                    : 0;
            if (window.capacity() != Math.max(BUFFER, length)) {
                window = ByteBuffer.allocate(Math.max(BUFFER, length));
            }
            windowStart = offset;
            for (window.clear().limit((int) Math.max(length, ahead)); window.hasRemaining(); ) {
                if (file.getValue().read(window, offset - file.getKey() + window.position()) < 0) {
                    throw new EOFException("a file of the links' journal is cut off");
                }
            }
        }
        return window.slice((int) (offset - windowStart), length);
    }

    @Override
    public void close() throws IOException {
        for (FileChannel file : filesByStart.values()) {
            file.close();
        }
    }
}

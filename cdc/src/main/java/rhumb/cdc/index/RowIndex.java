package rhumb.cdc.index;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import rhumb.spi.disk.Chains;
import rhumb.spi.disk.MappedLongs;

/**
 * Rows as bytes, each in a numbered table and under some hashes. The journal is the truth, and any of its marks can be
 * opened again. The rest is in temporary files, which opening builds from the journal. For one thread at a time.
 *
 * <p>A row is named by its <em>entry</em>, and its place in the chain of one hash by a <em>member</em>. Entries rise
 * and chains are in the order in which rows were added, also after a restore or a compaction, so a replay finds rows in
 * the same order. Zero stands for none.
 *
 * <p>A record starts with its kind, in one byte. An add (1) then has the table's number (4 bytes), the count of hashes
 * (1), the hashes (8 each) and the row. A remove (2) has the row's entry (8): the first added is 1, and each takes two
 * more numbers than it has hashes. A drop (3) has the table's number (4). The journal is rewritten when over half of
 * it, and over 64 MiB, is out of date.
 */
public final class RowIndex implements AutoCloseable {
    private static final byte ADD = 1;
    private static final byte REMOVE = 2;
    private static final byte DROP = 3;

    // An entry is these two longs, and then the next member for each of its hashes.
    private static final int OFFSET = 0;
    private static final int SHAPE = 1;
    private static final int NEXT = 2;

    private static final long REMOVED = -1;
    private static final int KEY_BITS = 8;
    private static final int ADD_HEADER = 2 + Integer.BYTES;
    private static final long TOLERATED_GARBAGE = 64L << 20;
    private static final int MOST_FILES = 32;

    private final JournalFolder folder;
    private final Path scratch;
    private final Journal journal;
    private final MappedLongs entries;
    private final Chains chains;
    private long end = 1;
    private long liveBytes;

    private RowIndex(JournalFolder folder, Path scratch) throws IOException {
        this.folder = folder;
        this.scratch = scratch;
        journal = new Journal(folder);
        entries = new MappedLongs(scratch);
        chains = new Chains(scratch);
    }

    /** As it was at the mark; empty with none. */
    public static RowIndex open(JournalFolder folder, Path scratch, @Nullable JournalMark mark) throws IOException {
        RowIndex index = new RowIndex(folder, scratch);
        try {
            if (mark != null) {
                index.journal.restore(mark, index::replay);
            }
            return index;
        } catch (IOException e) {
            index.close();
            throw e;
        }
    }

    private void replay(long offset, ByteBuffer body) throws IOException {
        int length = body.remaining();
        switch (body.get()) {
            case ADD -> enter(offset, length, body.getInt(), hashesIn(body));
            case REMOVE -> forget(body.getLong());
            case DROP -> forgetTable(body.getInt());
            default -> throw new IOException("the links' journal has a record of an unknown kind");
        }
    }

    /** The table's number is below 2^24, and there are fewer than 256 hashes. */
    public void add(int table, long[] hashes, byte[] row, int rowLength) throws IOException {
        int length = ADD_HEADER + hashes.length * Long.BYTES + rowLength;
        long offset = journal.end();
        ByteBuffer body = journal.begin(length).put(ADD).putInt(table).put((byte) hashes.length);
        for (long hash : hashes) {
            body.putLong(hash);
        }
        body.put(row, 0, rowLength);
        journal.commit();
        enter(offset, length, table, hashes);
    }

    /** Spares growing step by step, before about so many rows are added. */
    public void expect(long rows) throws IOException {
        chains.expect(rows);
    }

    public void remove(long entry) throws IOException {
        journal.begin(1 + Long.BYTES).put(REMOVE).putLong(entry);
        journal.commit();
        forget(entry);
    }

    public void drop(int table) throws IOException {
        journal.begin(1 + Integer.BYTES).put(DROP).putInt(table);
        journal.commit();
        forgetTable(table);
    }

    /** The first member of the hash's chain. Removed rows before it are passed over once, and never again. */
    public long first(long hash) {
        long slot = chains.slotOf(hash);
        long member = chains.first(slot);
        if (member == 0 || isLive(entryOf(member))) {
            return member;
        }
        // The last member stays, so that whoever walks the chain meanwhile finds what is appended to it.
        while (!isLive(entryOf(member)) && entries.get(linkOf(member)) != 0) {
            member = entries.get(linkOf(member));
        }
        chains.setFirst(slot, member);
        return isLive(entryOf(member)) ? member : 0;
    }

    /** The member after one, whose own row may have been removed since. */
    public long next(long member) {
        long next = entries.get(linkOf(member));
        while (next != 0 && !isLive(entryOf(next))) {
            next = entries.get(linkOf(next));
        }
        return next;
    }

    public static long entryOf(long member) {
        return member >>> KEY_BITS;
    }

    /** The table's entry after one, or its first after 0. */
    public long nextOf(int table, long entry) {
        long next = entry == 0 ? 1 : after(entry);
        while (next < end && !(isLive(next) && tableOf(next) == table)) {
            next = after(next);
        }
        return next < end ? next : 0;
    }

    /** The row's bytes, which are good until the next call on this index. */
    public ByteBuffer read(long entry) throws IOException {
        ByteBuffer body = bodyOf(entry);
        return body.position(body.position() + ADD_HEADER + keysOf(entry) * Long.BYTES);
    }

    /** This moment; none while nothing was ever written. */
    public @Nullable JournalMark mark() {
        return journal.mark();
    }

    /** Must come before any mark so far is {@linkplain JournalFolder#sync synced}. */
    public void flush() throws IOException {
        journal.flush();
    }

    /** Whether {@link #compacted} is due. Its cost is then in proportion to the changes since the last time. */
    public boolean isWasteful() {
        long garbage = journal.end() - liveBytes;
        return garbage > Math.max(TOLERATED_GARBAGE, liveBytes) || journal.files() > MOST_FILES;
    }

    /** The same rows in a new journal. This index is closed, and its marks can still be opened. */
    public RowIndex compacted() throws IOException {
        RowIndex copy = new RowIndex(folder, scratch);
        try (RowIndex old = this) {
            old.flush();
            copy.journal.startFile();
            for (long entry = 1; entry < end; entry = after(entry)) {
                if (isLive(entry)) {
                    ByteBuffer body = bodyOf(entry);
                    long offset = copy.journal.end();
                    copy.journal.begin(body.remaining()).put(body.duplicate());
                    copy.journal.commit();
                    copy.replay(offset, body);
                }
            }
            return copy;
        } catch (IOException e) {
            copy.close();
            throw e;
        }
    }

    private void enter(long offset, int length, int table, long[] hashes) throws IOException {
        long entry = end;
        end += NEXT + hashes.length;
        entries.reserve(end);
        entries.set(entry + OFFSET, offset);
        entries.set(entry + SHAPE, ((long) table << KEY_BITS | hashes.length) << Integer.SIZE | length);
        liveBytes += Journal.HEADER + length;
        for (int key = 0; key < hashes.length; key++) {
            long member = entry << KEY_BITS | key;
            long last = chains.append(hashes[key], member);
            if (last != 0) {
                entries.set(linkOf(last), member);
            }
        }
    }

    private void forget(long entry) {
        entries.set(entry + OFFSET, REMOVED);
        liveBytes -= Journal.HEADER + lengthOf(entry);
    }

    private void forgetTable(int table) {
        for (long entry = nextOf(table, 0); entry != 0; entry = nextOf(table, entry)) {
            forget(entry);
        }
    }

    private static long[] hashesIn(ByteBuffer body) {
        long[] hashes = new long[Byte.toUnsignedInt(body.get())];
        for (int key = 0; key < hashes.length; key++) {
            hashes[key] = body.getLong();
        }
        return hashes;
    }

    private ByteBuffer bodyOf(long entry) throws IOException {
        return journal.read(entries.get(entry + OFFSET), lengthOf(entry));
    }

    private static long linkOf(long member) {
        return entryOf(member) + NEXT + (member & ((1 << KEY_BITS) - 1));
    }

    private boolean isLive(long entry) {
        return entries.get(entry + OFFSET) != REMOVED;
    }

    private long after(long entry) {
        return entry + NEXT + keysOf(entry);
    }

    private int lengthOf(long entry) {
        return (int) entries.get(entry + SHAPE);
    }

    private int keysOf(long entry) {
        return (int) (entries.get(entry + SHAPE) >>> Integer.SIZE) & ((1 << KEY_BITS) - 1);
    }

    private int tableOf(long entry) {
        return (int) (entries.get(entry + SHAPE) >>> (Integer.SIZE + KEY_BITS));
    }

    @Override
    public void close() throws IOException {
        try (journal;
                entries) {
            chains.close();
        }
    }
}

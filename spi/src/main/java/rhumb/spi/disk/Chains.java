package rhumb.spi.disk;

import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import rhumb.core.Internal;

/** For each hash, the first and the last member of its chain: a table with open addressing that never loses a key. */
@Internal
public final class Chains implements AutoCloseable {
    /** Hashes that differ only in so many low bits lie side by side, so going through them costs one cache miss. */
    public static final int NEIGHBOUR_BITS = 4;

    private static final int HASH = 0;
    private static final int FIRST = 1;
    private static final int LAST = 2;
    private static final int WIDTH = 3;
    private static final int LANES = 1 << NEIGHBOUR_BITS;

    private final Path scratch;
    private MappedLongs slots;
    private int bits = 12;
    private long used;

    public Chains(Path scratch) throws IOException {
        this.scratch = scratch;
        slots = allocate();
    }

    /** For a caller that has no hash of its own whose bits are all well mixed. */
    public static long hashOf(byte[] key) {
        UUID digest = UUID.nameUUIDFromBytes(key);
        return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
    }

    /** Where the hash's chain is, or would be. It is good until the next {@link #append}. */
    public long slotOf(long hash) {
        // By the high bits, so that growing reads and writes both tables in order.
        long place = (hash >>> -bits & -LANES) | (hash & (LANES - 1));
        while (slots.get(place * WIDTH + HASH) != hash && slots.get(place * WIDTH + LAST) != 0) {
            place += LANES;
            place = place >>> bits == 0 ? place : (place + 1) & (LANES - 1);
        }
        return place * WIDTH;
    }

    public long first(long slot) {
        return slots.get(slot + FIRST);
    }

    public long last(long slot) {
        return slots.get(slot + LAST);
    }

    public void setFirst(long slot, long member) {
        slots.set(slot + FIRST, member);
    }

    /** Makes the member the chain's last, and gives the one that was, or 0. */
    public long append(long hash, long member) throws IOException {
        long slot = slotOf(hash);
        long last = slots.get(slot + LAST);
        slots.set(slot + LAST, member);
        if (last == 0) {
            slots.set(slot + HASH, hash);
            slots.set(slot + FIRST, member);
            used++;
            expect(0);
        }
        return last;
    }

    /** Makes room for so many more hashes. A quarter of the slots stay free. */
    public void expect(long more) throws IOException {
        if (used + more > 3L << (bits - 2)) {
            growTo(Long.SIZE - Long.numberOfLeadingZeros((used + more) * 4 / 3));
        }
    }

    private void growTo(int newBits) throws IOException {
        try (MappedLongs old = slots) {
            long end = (long) WIDTH << bits;
            bits = newBits;
            slots = allocate();
            for (long from = 0; from < end; from += WIDTH) {
                if (old.get(from + LAST) != 0) {
                    long to = slotOf(old.get(from + HASH));
                    for (int field = 0; field < WIDTH; field++) {
                        slots.set(to + field, old.get(from + field));
                    }
                }
            }
        }
    }

    private MappedLongs allocate() throws IOException {
        MappedLongs table = new MappedLongs(scratch);
        table.reserve((long) WIDTH << bits);
        return table;
    }

    @Override
    public void close() throws IOException {
        slots.close();
    }
}

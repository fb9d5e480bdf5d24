package rhumb.connector.elasticsearch.bulk;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;

/**
 * The changes that wait behind a lane's next bulk, where a document's newer state takes the place of its older one. They wait
 * here only while ids recur: for other rows a longer queue would just hold later changes up.
 */
final class LastStates {
    private static final int BYTES_OF_AN_ENTRY = 160;
    private static final int REMEMBERED_BITS = 15;

    /** A change to a recent id counts this many times against one that is not. So one in ten is enough. */
    private static final int WEIGHT_OF_A_REPEAT = 9;

    private static final int MOST_CREDIT = 4096;

    /** A document of no length is a delete. */
    static final class Change {
        final String id;
        final long since = System.currentTimeMillis();
        ActionLine action;
        byte[] document;
        int length;

        @Nullable
        Row row;

        private Change(ActionLine action, String id, byte[] document, @Nullable Row row) {
            this.action = action;
            this.id = id;
            this.document = document;
            length = document.length;
            this.row = row;
        }

        private long bytes() {
            return BYTES_OF_AN_ENTRY + id.length() + document.length + (row == null ? 0 : row.estimatedBytes());
        }
    }

    private final long mostBytes;
    private final Deque<Change> queue = new ArrayDeque<>();
    private final Map<String, Change> lastOfId = new HashMap<>();
    private final int[] recentHashes = new int[1 << REMEMBERED_BITS];
    /** How many bytes had been seen when each of those came. */
    private final long[] recentPlaces = new long[1 << REMEMBERED_BITS];

    private long seenBytes;
    private int credit;
    private long bytes;

    LastStates(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    /** Hears of every change, also of those that go straight into a bulk. An id recurs if its last state could still be here. */
    void see(String id, int length) {
        int hash = id.hashCode();
        // Another multiplier than the one that chose the lane.
        int slot = (hash * 0x85EBCA6B) >>> (Integer.SIZE - REMEMBERED_BITS);
        credit = recentHashes[slot] == hash && seenBytes - recentPlaces[slot] <= mostBytes
                ? Math.min(MOST_CREDIT, credit + WEIGHT_OF_A_REPEAT)
                : Math.max(0, credit - 1);
        recentHashes[slot] = hash;
        recentPlaces[slot] = seenBytes;
        seenBytes += BYTES_OF_AN_ENTRY + length;
    }

    boolean idsRecur() {
        return credit >= MOST_CREDIT / 2;
    }

    /** False if the change has to wait for room. The document is copied. */
    boolean offer(ActionLine action, String id, byte[] document, int length, @Nullable Row row) {
        if (!idsRecur() || bytes + length > mostBytes) {
            return false;
        }
        Change last = lastOfId.get(id);
        if (last != null && replaces(action, last.action)) {
            bytes -= last.bytes();
            last.action = action;
            // A new array for each state would live just long enough to be the collector's work.
            last.document = length <= last.document.length ? last.document : new byte[length];
            last.length = length;
            System.arraycopy(document, 0, last.document, 0, length);
            last.row = row;
        } else {
            last = new Change(action, id, Arrays.copyOf(document, length), row);
            queue.add(last);
            lastOfId.put(id, last);
        }
        bytes += last.bytes();
        return true;
    }

    boolean isEmpty() {
        return queue.isEmpty();
    }

    Change oldest() {
        return queue.element();
    }

    void removeOldest() {
        Change oldest = queue.remove();
        lastOfId.remove(oldest.id, oldest);
        bytes -= oldest.bytes();
    }

    private static boolean replaces(ActionLine newer, ActionLine older) {
        return isUnconditional(newer)
                && isUnconditional(older)
                && newer.index().equals(older.index())
                && Objects.equals(newer.routing(), older.routing());
    }

    /** A pipeline may drop a document, or send it elsewhere. */
    private static boolean isUnconditional(ActionLine action) {
        return action.isStamped() && action.heirs() == null && action.pipeline() == null;
    }
}

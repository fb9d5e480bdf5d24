package rhumb.connector.elasticsearch.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.UUID;
import rhumb.connector.elasticsearch.client.Waits;

/**
 * The external version that every write carries. From the high bits down it holds 35 bits of time, by which a late
 * request loses against a newer one; a tag of 26 bits, which tells the job and the table that wrote the document; and
 * 2 bits that count edits in place, such as an {@code _update_by_query}, so that three of them leave the tag whole.
 */
public final class DocumentVersions {
    /** The unit of the time. Writes of one tick have one version, which the server takes again and again. */
    private static final long TICK_MILLIS = 64;

    private static final int EDIT_BITS = 2;
    private static final int TAG_BITS = 26;
    private static final int TIME_SHIFT = TAG_BITS + EDIT_BITS;
    private static final long EPOCH_MILLIS =
            Instant.parse("2020-01-01T00:00:00Z").toEpochMilli();

    /** Above any time in microseconds, which is what releases without tags wrote. */
    private static final long FIRST_TAGGED = 1L << 53;

    private static final long FIRST_TICK = tickOf(FIRST_TAGGED);
    public static final long LAST_TICK = tickOf(Long.MAX_VALUE);

    private DocumentVersions() {}

    /** The same for a name in every release. */
    public static int tagFor(String name) {
        return (int) (UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).getMostSignificantBits() >>> (Long.SIZE - TAG_BITS));
    }

    public static boolean isTagged(long version) {
        return version >= FIRST_TAGGED;
    }

    /** Whether a release without tags wrote it. A person's and most tools' versions count from 1. */
    public static boolean isOfEarlierRelease(long version) {
        return version >= EPOCH_MILLIS * 1000 && !isTagged(version);
    }

    public static int tagOf(long version) {
        return (int) (version >>> EDIT_BITS) & ((1 << TAG_BITS) - 1);
    }

    /** The lowest version with the tag that the server takes in place of another; that other where there is none. */
    public static long lowestFrom(long version, int tag) {
        long tick = Math.max(FIRST_TICK, tickOf(version));
        if (of(tick, tag) >= version) {
            return of(tick, tag);
        }
        return tagOf(version) == tag || tick == LAST_TICK ? version : of(tick + 1, tag);
    }

    /** Returns in a later tick. */
    public static void awaitNextTick() {
        Waits.await(() -> Thread.sleep(TICK_MILLIS));
    }

    public static long of(long tick, int tag) {
        return tick << TIME_SHIFT | (long) tag << EDIT_BITS;
    }

    public static long tickOf(long version) {
        return version >>> TIME_SHIFT;
    }

    public static long tickNow() {
        return Math.max(FIRST_TICK, (System.currentTimeMillis() - EPOCH_MILLIS) / TICK_MILLIS);
    }
}

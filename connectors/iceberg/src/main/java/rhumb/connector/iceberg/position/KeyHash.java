package rhumb.connector.iceberg.position;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.SplittableRandom;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import rhumb.spi.disk.Chains;

/** 128 bits that stand for a key. A whole number is kept exactly, and any other key as half of its SHA-256. */
final class KeyHash {
    private static final long LANE = (1 << Chains.NEIGHBOUR_BITS) - 1;
    private static final int NULL = -1;

    private final MessageDigest digest = sha256();
    private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    private long first;
    private long second;

    void of(Schema key, StructLike row) {
        Object only = key.columns().size() == 1 ? row.get(0, Object.class) : null;
        if (only instanceof Long || only instanceof Integer) {
            second = ((Number) only).longValue();
            // Rows mostly come in the order of their ids, which are therefore made neighbours.
            first = (new SplittableRandom(second >> Chains.NEIGHBOUR_BITS).nextLong() & ~LANE) | (second & LANE);
            return;
        }
        for (int i = 0; i < key.columns().size(); i++) {
            ByteBuffer part = org.apache.iceberg.types.Conversions.toByteBuffer(
                    key.columns().get(i).type(), row.get(i, Object.class));
            digest.update(length.clear().putInt(0, part == null ? NULL : part.remaining()));
            if (part != null) {
                digest.update(part.duplicate());
            }
        }
        ByteBuffer bits = ByteBuffer.wrap(digest.digest());
        first = bits.getLong();
        second = bits.getLong();
    }

    long first() {
        return first;
    }

    long second() {
        return second;
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}

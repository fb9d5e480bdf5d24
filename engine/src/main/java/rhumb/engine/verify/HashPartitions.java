package rhumb.engine.verify;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** One side's fingerprints, parted by key, so that each part can be laid against the other side's in memory. */
final class HashPartitions implements AutoCloseable {
    private static final int BITS = 6;
    private static final int DEEPEST = Integer.SIZE / BITS - 1;

    /** On disk. In a map they take up to ten times as much. */
    private static final long MOST_BYTES_AT_ONCE = 8 << 20;

    private final int depth;
    private final SpillingList[] parts = new SpillingList[1 << BITS];

    HashPartitions() {
        this(0);
    }

    private HashPartitions(int depth) {
        this.depth = depth;
        Arrays.setAll(parts, part -> new SpillingList());
    }

    /** A target's fingerprint with no hash removes those of its key before it. */
    void add(Fingerprint fingerprint) {
        int scrambled = fingerprint.key().hashCode() * 0x9E3779B9;
        parts[(scrambled << (depth * BITS)) >>> (Integer.SIZE - BITS)].add(fingerprint);
    }

    /** Gives each key that does not have one row on each side, with equal hashes. */
    static void match(HashPartitions source, HashPartitions target, Consumer<Fingerprint> suspects) {
        match(source, target, MOST_BYTES_AT_ONCE, () -> {}, suspects);
    }

    /** The pause comes before each part. */
    static void match(
            HashPartitions source,
            HashPartitions target,
            long mostBytes,
            Runnable pause,
            Consumer<Fingerprint> suspects) {
        for (int i = 0; i < source.parts.length; i++) {
            pause.run();
            SpillingList sourcePart = source.parts[i];
            SpillingList targetPart = target.parts[i];
            if (sourcePart.bytes() + targetPart.bytes() <= mostBytes || source.depth == DEEPEST) {
                matchInMemory(sourcePart, targetPart, suspects);
                continue;
            }
            try (HashPartitions finerSource = new HashPartitions(source.depth + 1);
                    HashPartitions finerTarget = new HashPartitions(source.depth + 1)) {
                sourcePart.forEach(finerSource::add);
                targetPart.forEach(finerTarget::add);
                match(finerSource, finerTarget, mostBytes, pause, suspects);
            }
        }
    }

    @Override
    public void close() {
        Arrays.stream(parts).forEach(SpillingList::close);
    }

    private static void matchInMemory(SpillingList source, SpillingList target, Consumer<Fingerprint> suspects) {
        Map<String, Tally> keys = new HashMap<>(2 * (int) Math.min(source.count(), 1 << 20));
        target.forEach(row -> {
            if (row.target() == Fingerprint.ABSENT) {
                keys.remove(row.key());
            } else {
                Tally tally = keys.computeIfAbsent(row.key(), key -> new Tally());
                tally.repeated |= tally.target != Fingerprint.ABSENT;
                tally.target = row.target();
                tally.bytes = Math.max(tally.bytes, row.bytes());
            }
        });
        source.forEach(row -> {
            Tally tally = keys.computeIfAbsent(row.key(), key -> new Tally());
            tally.repeated |= tally.source != Fingerprint.ABSENT;
            tally.source = row.source();
            tally.bytes = Math.max(tally.bytes, row.bytes());
        });
        keys.forEach((key, tally) -> {
            if (tally.repeated || tally.source != tally.target) {
                suspects.accept(new Fingerprint(key, tally.source, tally.target, tally.bytes, false));
            }
        });
    }

    private static final class Tally {
        long source = Fingerprint.ABSENT;
        long target = Fingerprint.ABSENT;
        int bytes;
        boolean repeated;
    }
}

package rhumb.spi.resync;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;
import rhumb.spi.StepFolder;

/**
 * Finds the keys that a resync must remove, among more than the heap holds. It is told what happened to each key and
 * when, in any order. The latest word on a key counts, and at equal times the key is stale.
 */
@Internal
@SuppressWarnings("ByteBufferBackingArray") // Each key wraps a whole array.
public final class StaleKeys implements Closeable {
    private static final int PARTS = 64;
    private static final int BYTES_FOR_AN_ENTRY = 150;

    private final Path folder;
    private final long budget;
    private final @Nullable DataOutputStream[] parts = new DataOutputStream[PARTS];
    private final long[] entries = new long[PARTS];
    /** Differs between a part and the whole, or the part's keys would all fall together again. */
    private final long seed = UUID.randomUUID().getLeastSignificantBits() | 1;
    /** Twice the time, and one more for a stale key. */
    private final Map<ByteBuffer, Long> latest = new HashMap<>();

    private long bytes;
    private boolean spilled;

    public static StaleKeys in(StepFolder step) throws IOException {
        return new StaleKeys(step.scratch().resolve("keys-" + UUID.randomUUID()));
    }

    /** Clears what a crash left in the folder, which it makes when it needs it. */
    public StaleKeys(Path folder) throws IOException {
        this(folder, Math.min(1 << 26, Runtime.getRuntime().maxMemory() / 32));
    }

    StaleKeys(Path folder, long budget) throws IOException {
        this.folder = folder;
        this.budget = budget;
        FileUtils.deleteDirectory(folder.toFile());
    }

    /** The key has a row that was not sent during the resync. */
    public void stale(byte[] key, long time) throws IOException {
        add(key, 2 * time + 1);
    }

    /** The key was deleted, or was sent during the resync. */
    public void settled(byte[] key, long time) throws IOException {
        add(key, 2 * time);
    }

    /** Gives each stale key once, and returns their number. It is the last call before {@link #close}. */
    public long forEach(ThrowingConsumer<byte[], IOException> stale) throws IOException {
        long count = 0;
        if (!spilled) {
            for (Map.Entry<ByteBuffer, Long> entry : latest.entrySet()) {
                if (entry.getValue() % 2 == 1) {
                    stale.accept(entry.getKey().array());
                    count++;
                }
            }
            return count;
        }
        spill();
        for (int part = 0; part < PARTS; part++) {
            DataOutputStream out = parts[part];
            if (out == null) {
                continue;
            }
            out.close();
            try (StaleKeys fewer = new StaleKeys(folder.resolve("part"), budget);
                    DataInputStream in =
                            new DataInputStream(new BufferedInputStream(Files.newInputStream(fileOf(part))))) {
                for (long entry = 0; entry < entries[part]; entry++) {
                    fewer.add(in.readNBytes(in.readInt()), in.readLong());
                }
                count += fewer.forEach(stale);
            }
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        IOUtils.closeAllQuietly(parts);
        FileUtils.deleteDirectory(folder.toFile());
    }

    private void add(byte[] key, long rank) throws IOException {
        int known = latest.size();
        latest.merge(ByteBuffer.wrap(key), rank, Math::max);
        if (latest.size() > known) {
            bytes += key.length + BYTES_FOR_AN_ENTRY;
            if (bytes > budget && known > 0) {
                spill();
            }
        }
    }

    private void spill() throws IOException {
        spilled = true;
        Files.createDirectories(folder);
        for (Map.Entry<ByteBuffer, Long> entry : latest.entrySet()) {
            byte[] key = entry.getKey().array();
            int part = partOf(key);
            DataOutputStream out = parts[part];
            if (out == null) {
                out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(fileOf(part))));
                parts[part] = out;
            }
            out.writeInt(key.length);
            out.write(key);
            out.writeLong(entry.getValue());
            entries[part]++;
        }
        latest.clear();
        bytes = 0;
    }

    private int partOf(byte[] key) {
        long hash = seed;
        for (byte next : key) {
            hash = (hash ^ (hash >>> 29) ^ next) * seed;
        }
        return (int) ((hash >>> 32) % PARTS);
    }

    private Path fileOf(int part) {
        return folder.resolve(Integer.toString(part));
    }
}

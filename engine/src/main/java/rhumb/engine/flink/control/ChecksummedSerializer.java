package rhumb.engine.flink.control;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import rhumb.spi.error.JobException;

/** A connector's bytes, then their CRC-32. Flink keeps no checksum, and a flipped bit in a position would skip rows. */
public record ChecksummedSerializer<T>(SimpleVersionedSerializer<T> inner) implements SimpleVersionedSerializer<T> {
    @Override
    public int getVersion() {
        return inner.getVersion();
    }

    @Override
    public byte[] serialize(T value) throws IOException {
        byte[] bytes = inner.serialize(value);
        return ByteBuffer.allocate(bytes.length + Integer.BYTES)
                .put(bytes)
                .putInt(checksum(bytes))
                .array();
    }

    @Override
    public T deserialize(int version, byte[] stored) {
        byte[] bytes = Arrays.copyOf(stored, Math.max(0, stored.length - Integer.BYTES));
        try {
            if (stored.length < Integer.BYTES || ByteBuffer.wrap(stored).getInt(bytes.length) != checksum(bytes)) {
                throw new IOException("the state is damaged, since a source's part of it fails its checksum");
            }
            return inner.deserialize(version, bytes);
        } catch (IOException e) {
            throw new JobException(
                    "cannot resume: " + e.getMessage()
                            + ".\n  Restore the state folder from a copy, or run with --from-scratch.",
                    e);
        }
    }

    private static int checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return (int) crc.getValue();
    }
}

package rhumb.engine.verify;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;

/**
 * A list of fingerprints that keeps one block in memory, and the rest in a temporary file. On Unix the file has no
 * name from the start, so even a killed process leaves none. For one thread at a time.
 */
final class SpillingList implements AutoCloseable {
    private static final int BLOCK_BYTES = 32 << 10;

    private final DataOutputSerializer block = new DataOutputSerializer(Integer.BYTES);
    private @Nullable FileChannel file;
    private long fileBytes;
    private long count;

    void add(Fingerprint fingerprint) {
        try {
            fingerprint.write(block);
            count++;
            if (block.length() >= BLOCK_BYTES) {
                append(ByteBuffer.allocate(Integer.BYTES).putInt(0, block.length()));
                append(ByteBuffer.wrap(block.getSharedBuffer(), 0, block.length()));
                block.clear();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    long count() {
        return count;
    }

    long bytes() {
        return fileBytes + block.length();
    }

    /** In the order in which they were added. */
    void forEach(Consumer<Fingerprint> action) {
        try {
            for (long at = 0; at < fileBytes; ) {
                int length = read(at, Integer.BYTES).getInt(0);
                give(read(at + Integer.BYTES, length).array(), length, action);
                at += Integer.BYTES + length;
            }
            give(block.getSharedBuffer(), block.length(), action);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static void give(byte[] bytes, int length, Consumer<Fingerprint> action) throws IOException {
        DataInputDeserializer in = new DataInputDeserializer(bytes, 0, length);
        while (in.available() > 0) {
            action.accept(Fingerprint.read(in));
        }
    }

    private void append(ByteBuffer bytes) throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("rhumb-verify-", ".tmp"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        while (bytes.hasRemaining()) {
            fileBytes += file.write(bytes, fileBytes);
        }
    }

    private ByteBuffer read(long at, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (requireNonNull(file).read(bytes, at + bytes.position()) < 0) {
                throw new IOException("a file is cut off");
            }
        }
        return bytes;
    }

    private static JobException failure(IOException cause) {
        return new JobException(
                "cannot use a temporary file in " + System.getProperty("java.io.tmpdir") + ": " + cause
                        + "\n  Make room there, or name another folder with -Djava.io.tmpdir.",
                cause);
    }
}

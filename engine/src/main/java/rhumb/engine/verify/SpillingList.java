package rhumb.engine.verify;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;

/**
 * A list of fingerprints that keeps one block in memory, and the rest in a temporary file. On Unix the file has no
 * name from the start, so even a killed process leaves none. For one thread at a time.
 */
final class SpillingList implements AutoCloseable {
    private static final int BLOCK_BYTES = 32 << 10;

    private final DataOutputSerializer block = new DataOutputSerializer(Integer.BYTES);
    private final List<Integer> storedLengths = new ArrayList<>();
    private @Nullable FileChannel file;
    private long fileBytes;
    private long count;

    void add(Fingerprint fingerprint) {
        try {
            fingerprint.write(block);
            count++;
            if (block.length() >= BLOCK_BYTES) {
                FileUtils.writeCompletely(file(), block.wrapAsByteBuffer());
                storedLengths.add(block.length());
                fileBytes += block.length();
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
            if (file != null) {
                // This ends where the next block is written.
                InputStream stored = Channels.newInputStream(file.position(0));
                for (int length : storedLengths) {
                    give(IOUtils.readFully(stored, length), length, action);
                }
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

    private FileChannel file() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("rhumb-verify-", ".tmp"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return file;
    }

    private static JobException failure(IOException cause) {
        return new JobException(
                "cannot use a temporary file in " + System.getProperty("java.io.tmpdir") + ": " + cause
                        + "\n  Make room there, or name another folder with -Djava.io.tmpdir.",
                cause);
    }
}

package rhumb.connector.s3;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;

/** The bytes of a file until it is sent. Many wait in a temporary file that has no name, so a crash leaves nothing. */
final class Content extends OutputStream {
    private static final int IN_MEMORY = 1 << 18;

    private final ByteArrayOutputStream memory = new ByteArrayOutputStream();
    private @Nullable FileChannel spilled;
    private long size;

    @Override
    public void write(int value) throws IOException {
        memory.write(value);
        grown(1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        memory.write(bytes, offset, length);
        grown(length);
    }

    long size() {
        return size;
    }

    /** It can be sent again and again, but one at a time. */
    RequestBody part(long start, long length) throws IOException {
        if (spilled == null && length == size) {
            return RequestBody.fromBytes(memory.toByteArray());
        }
        FileChannel file = spill();
        return RequestBody.fromContentProvider(() -> read(file, start, length), length, "application/octet-stream");
    }

    private static InputStream read(FileChannel file, long start, long length) {
        try {
            return new BoundedInputStream(
                    CloseShieldInputStream.wrap(Channels.newInputStream(file.position(start))), length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void grown(int bytes) throws IOException {
        size += bytes;
        if (memory.size() > IN_MEMORY) {
            spill();
        }
    }

    private FileChannel spill() throws IOException {
        if (spilled == null) {
            spilled = FileChannel.open(Files.createTempFile("rhumb-", ".upload"), READ, WRITE, DELETE_ON_CLOSE);
        }
        memory.writeTo(Channels.newOutputStream(spilled));
        memory.reset();
        return spilled;
    }

    @Override
    public void close() throws IOException {
        if (spilled != null) {
            spilled.close();
        }
    }
}

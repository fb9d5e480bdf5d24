package rhumb.connector.s3;

import static rhumb.connector.s3.Requests.NOT_FOUND;
import static rhumb.connector.s3.Requests.PRECONDITION_FAILED;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.Set;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.OutageException;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/**
 * Reads one version of a file. From its start that takes one request. After a seek it asks for just the bytes that are
 * wanted, and for twice as many each time that the reading goes on from there.
 */
final class Download implements SeekableByteChannel {
    private static final int ATTEMPTS = 3;

    private final S3Path file;
    private final String version;
    private final long size;
    private @Nullable ResponseInputStream<GetObjectResponse> body;
    private long bodyAt;
    private long bodyEnd;
    private long span;
    private long position;
    private volatile boolean open = true;

    Download(S3Path file) throws NoSuchFileException {
        this.file = file;
        body = Requests.sendUnless(
                        Set.of(NOT_FOUND),
                        "read",
                        file,
                        s3 -> s3.getObject(get -> get.bucket(file.bucket()).key(file.key())))
                .orElseThrow(() -> new NoSuchFileException(file.toString()));
        version = body.response().eTag();
        size = body.response().contentLength();
        bodyEnd = size;
    }

    String version() {
        return version;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        if (position >= size) {
            return -1;
        }
        int wanted = (int) Math.min(into.remaining(), size - position);
        // The store closes a connection that waits for a slow reader.
        for (int attempt = 1; ; attempt++) {
            if (!open) {
                throw new ClosedChannelException();
            }
            ResponseInputStream<GetObjectResponse> from = bodyFor(wanted);
            try {
                byte[] bytes = from.readNBytes((int) Math.min(wanted, bodyEnd - position));
                if (bytes.length == 0 && wanted > 0) {
                    throw new EOFException("the answer is cut off");
                }
                into.put(bytes);
                position += bytes.length;
                bodyAt = position;
                return bytes.length;
            } catch (IOException | SdkException e) {
                dropBody();
                if (attempt == ATTEMPTS) {
                    throw new OutageException("cannot read " + file + ": " + e.getMessage() + ".", e);
                }
            }
        }
    }

    private ResponseInputStream<GetObjectResponse> bodyFor(int wanted) {
        ResponseInputStream<GetObjectResponse> current = body;
        if (current != null && bodyAt == position && position < bodyEnd) {
            return current;
        }
        dropBody();
        span = Math.min(size, Math.max(Math.max(wanted, 1), bodyAt == position ? 2 * span : 0));
        bodyAt = position;
        bodyEnd = Math.min(size, position + span);
        current = Requests.sendUnless(
                        Set.of(NOT_FOUND, PRECONDITION_FAILED),
                        "read",
                        file,
                        s3 -> s3.getObject(get -> get.bucket(file.bucket())
                                .key(file.key())
                                .ifMatch(version)
                                .range("bytes=" + bodyAt + "-" + (bodyEnd - 1))))
                .orElseThrow(
                        () -> new OutageException("cannot read " + file + ": it was replaced or deleted meanwhile."));
        body = current;
        return current;
    }

    /** Closing alone would read the rest, to keep the connection. */
    private void dropBody() {
        ResponseInputStream<GetObjectResponse> dropped = body;
        body = null;
        if (dropped != null && bodyAt < bodyEnd) {
            dropped.abort();
        }
        IOUtils.closeQuietly(dropped);
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public Download position(long next) {
        position = next;
        return this;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public int write(ByteBuffer bytes) {
        throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long length) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
        dropBody();
    }
}

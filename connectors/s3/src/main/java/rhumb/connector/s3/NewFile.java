package rhumb.connector.s3;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.Optional;
import rhumb.connector.s3.Upload.Condition;
import rhumb.spi.error.OutageException;
import rhumb.spi.storage.Fence;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/**
 * A file that appears when it is closed, unless a write has failed.
 *
 * <p>A process can be paused between its look at a {@link Fence} and its request. So behind one, a request names the version
 * that it saw before that look, and cannot replace what a successor has written. And a write counts only if the fence still
 * holds after it, so that no checkpoint completes, and commits a sink's rows, in a run that was taken over.
 */
final class NewFile extends OutputStream {
    /** Each lost race is won by another subtask. */
    private static final int MOST_RACES = 200;

    enum Existing {
        REPLACED,
        REFUSED
    }

    private final S3Path file;
    private final Existing existing;
    private final Content content = new Content();
    private boolean whole = true;

    NewFile(S3Path file, Existing existing) {
        this.file = file;
        this.existing = existing;
    }

    long size() {
        return content.size();
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        if (!whole) {
            throw new IOException(file + " is closed");
        }
        whole = false;
        content.write(bytes, offset, length);
        whole = true;
    }

    @Override
    public synchronized void close() throws IOException {
        try (content) {
            if (whole) {
                whole = false;
                send();
            }
        }
    }

    private void send() throws IOException {
        Optional<Fence> fence = Fence.around(file);
        for (int race = 0; race < MOST_RACES; race++) {
            Condition condition = existing == Existing.REFUSED
                    ? Condition.version(null)
                    : fence.isEmpty()
                            ? Condition.NONE
                            : Condition.version(Keys.head(file)
                                    .map(HeadObjectResponse::eTag)
                                    .orElse(null));
            fence.ifPresent(Fence::check);
            boolean written = new Upload(file, content).sendIf(condition).isPresent();
            fence.ifPresent(Fence::check);
            if (written) {
                return;
            } else if (existing == Existing.REFUSED) {
                throw new FileAlreadyExistsException(file.toString());
            }
        }
        throw new OutageException("cannot write " + file + ": others keep changing it.");
    }
}

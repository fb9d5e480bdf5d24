package rhumb.connector.iceberg.catalog;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.SeekableInputStream;
import rhumb.spi.storage.Storage;

/** A file in an object store, as Iceberg reads it. */
final class StoreInput extends SeekableInputStream {
    private final FSDataInputStream in;

    private StoreInput(FSDataInputStream in) {
        this.in = in;
    }

    static StoreInput open(Path file) {
        try {
            return new StoreInput(
                    Storage.store().flinkFileSystem(file).open(new org.apache.flink.core.fs.Path(file.toUri())));
        } catch (FileNotFoundException e) {
            throw new NotFoundException(e, "%s does not exist", file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public long getPos() throws IOException {
        return in.getPos();
    }

    @Override
    public void seek(long position) throws IOException {
        in.seek(position);
    }

    @Override
    public int read() throws IOException {
        return in.read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return in.read(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}

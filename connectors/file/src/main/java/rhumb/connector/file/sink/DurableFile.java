package rhumb.connector.file.sink;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import rhumb.spi.storage.Storage;

/** A new file that is on the disk, or in its store, once it is closed. */
final class DurableFile extends BufferedOutputStream {
    private final Path path;
    private final OutputStream file;
    private boolean closed;

    private DurableFile(Path path, OutputStream file) {
        super(file, 1 << 16);
        this.path = path;
        this.file = file;
    }

    static DurableFile create(Path path) throws IOException {
        return new DurableFile(
                path,
                Storage.isLocal(path)
                        ? new FileOutputStream(Files.createFile(path).toFile())
                        : Files.newOutputStream(path, StandardOpenOption.CREATE_NEW));
    }

    Path path() {
        return path;
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            try (file) {
                flush();
                if (file instanceof FileOutputStream local) {
                    local.getFD().sync();
                }
            }
        }
    }

    /** For a file that no checkpoint has been told of. */
    void discard() throws IOException {
        closed = true;
        file.close();
        Files.deleteIfExists(path);
    }
}

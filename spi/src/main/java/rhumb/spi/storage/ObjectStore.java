package rhumb.spi.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;

/**
 * A store whose paths work with {@link java.nio.file.Files}, with these differences from a disk:
 *
 * <ul>
 *   <li>A file appears whole when its stream is closed. There is no append, lock or {@code FileChannel}.
 *   <li>A folder exists while a file is in it. A file is moved by a copy and a delete.
 *   <li>A fault of the store is an {@code OutageException} or a {@code JobException}, so that {@code Files.exists} cannot
 *       take it for a missing file.
 *   <li>A change behind a {@link Fence} is made only while that holds.
 * </ul>
 */
@Internal
public interface ObjectStore {
    Path path(String url);

    /** The same files, for Flink. */
    FileSystem flinkFileSystem(Path path);

    /** Copies a file to the stream and gives its version, if it is there. */
    Optional<String> download(Path file, OutputStream to) throws IOException;

    /**
     * Compares and swaps, whatever fence there is.
     *
     * @param version the one that the file must have; null if it must not exist
     * @return the new version; nothing if the file was not as expected, and so is unchanged
     */
    Optional<String> replace(Path file, @Nullable String version, ThrowingConsumer<OutputStream, IOException> content)
            throws IOException;
}

package rhumb.engine.deadletter;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.storage.Storage;

/** The number of a job's open letters, for whoever asks often: the file is read again only once it has changed. */
public final class DeadLetterCounter {
    private record Version(@Nullable Object fileKey, long size, FileTime changed) {}

    private final DeadLetterQueue queue;
    private @Nullable Version counted;
    private long rows;

    public DeadLetterCounter(DeadLetterQueue queue) {
        this.queue = queue;
    }

    /** Nothing while the file cannot be read. The job says why when it next sets a row aside. */
    public synchronized OptionalLong now() {
        try {
            // Taken before the count, so that a change during it is seen the next time.
            BasicFileAttributes file = Files.readAttributes(Storage.path(queue.path()), BasicFileAttributes.class);
            Version version = new Version(file.fileKey(), file.size(), file.lastModifiedTime());
            if (!version.equals(counted)) {
                rows = queue.count();
                counted = version;
            }
            return OptionalLong.of(rows);
        } catch (NoSuchFileException e) {
            return OptionalLong.of(0);
        } catch (IOException | JobException | OutageException e) {
            return OptionalLong.empty();
        }
    }
}

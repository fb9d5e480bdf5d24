package rhumb.connector.s3;

import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a file or a folder.
 *
 * @param version a file's ETag; a folder has none
 */
record Entry(@Nullable String version, long size, FileTime lastModifiedTime) implements BasicFileAttributes {
    static final Entry FOLDER = new Entry(null, 0, FileTime.fromMillis(0));

    /** A listing may tell fractions of a second, and a HEAD never does. */
    static Entry file(String version, long size, Instant modified) {
        return new Entry(version, size, FileTime.from(modified.truncatedTo(ChronoUnit.SECONDS)));
    }

    @Override
    public FileTime lastAccessTime() {
        return lastModifiedTime;
    }

    @Override
    public FileTime creationTime() {
        return lastModifiedTime;
    }

    @Override
    public boolean isRegularFile() {
        return version != null;
    }

    @Override
    public boolean isDirectory() {
        return version == null;
    }

    @Override
    public boolean isSymbolicLink() {
        return false;
    }

    @Override
    public boolean isOther() {
        return false;
    }

    @Override
    public @Nullable Object fileKey() {
        return version;
    }
}

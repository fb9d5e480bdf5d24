package rhumb.connector.file.rows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** What tells a file from the one that had its name before. */
public record FileVersion(Path path, long size, long modifiedMillis) {
    /** Zeros for a file that cannot be seen. Whoever opens it says why. */
    public static FileVersion of(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return new FileVersion(path, file.size(), file.lastModifiedTime().toMillis());
        } catch (IOException e) {
            return new FileVersion(path, 0, 0);
        }
    }
}

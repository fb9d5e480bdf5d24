package rhumb.spi.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ServiceLoader;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/** Leads to files, whether they are on this machine or in the {@link ObjectStore}. */
@Internal
public final class Storage {
    public static final String S3 = "s3://";

    private static final int MOST_RACES = 200;

    private Storage() {}

    /** From what a user typed, or what {@link Path#toString} gave. Nothing of S3 is loaded until a location names it. */
    public static Path path(String location) {
        return isOnS3(location) ? store().path(location) : Path.of(location);
    }

    public static boolean isOnS3(String location) {
        return location.regionMatches(true, 0, S3, 0, S3.length());
    }

    /** Any other path is the {@link ObjectStore}'s. */
    public static boolean isLocal(Path path) {
        return path.getFileSystem().equals(FileSystems.getDefault());
    }

    /** Changes a file of the store through a local copy, and again if another process has changed it meanwhile. */
    public static void edit(Path file, ThrowingConsumer<Path, IOException> change) throws IOException {
        Path folder = Files.createTempDirectory("rhumb-");
        try {
            Path copy = folder.resolve("copy");
            for (int race = 0; race < MOST_RACES; race++) {
                String version;
                try (OutputStream out = Files.newOutputStream(copy)) {
                    version = store().download(file, out).orElse(null);
                }
                change.accept(copy);
                if (store().replace(file, version, out -> Files.copy(copy, out)).isPresent()) {
                    return;
                }
            }
            throw new OutageException("cannot write " + file + ": others keep changing it.");
        } finally {
            FileUtils.deleteDirectoryQuietly(folder.toFile());
        }
    }

    public static ObjectStore store() {
        ObjectStore store = Loaded.STORE;
        if (store == null) {
            throw new JobException("cannot reach S3.\n  Put rhumb-connector-s3 on the class path.");
        }
        return store;
    }

    private static final class Loaded {
        static final @Nullable ObjectStore STORE = ServiceLoader.load(
                        ObjectStore.class, ObjectStore.class.getClassLoader())
                .findFirst()
                .orElse(null);
    }
}

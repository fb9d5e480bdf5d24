package rhumb.connector.s3;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.core.fs.BlockLocation;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** A bucket, for Flink's checkpoints. Flink's ready plugins for S3 cannot make a write depend on a lease. */
final class FlinkFileSystem extends FileSystem {
    private final S3Path bucket;

    FlinkFileSystem(S3Path bucket) {
        this.bucket = bucket;
    }

    static FileSystem of(URI uri) {
        return new FlinkFileSystem(S3Path.parse("s3://" + uri.getAuthority()));
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return new Status(path, Keys.find(own(path)).orElseThrow(() -> missing(path)));
    }

    @Override
    public FileStatus[] listStatus(Path folder) {
        return Keys.in(own(folder)).stream()
                .map(entry ->
                        new Status(new Path(entry.toUri()), entry.takeListed().orElseThrow()))
                .toArray(FileStatus[]::new);
    }

    @Override
    public FSDataInputStream open(Path path) throws IOException {
        try {
            return new FlinkInput(new Download(own(path)));
        } catch (NoSuchFileException e) {
            throw missing(path);
        }
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        return open(path);
    }

    @Override
    public FSDataOutputStream create(Path path, WriteMode mode) {
        return new FlinkOutput(new NewFile(
                own(path), mode == WriteMode.OVERWRITE ? NewFile.Existing.REPLACED : NewFile.Existing.REFUSED));
    }

    @Override
    public boolean delete(Path path, boolean recursive) {
        List<S3Path> files = filesOf(own(path));
        if (!recursive && !files.isEmpty() && !files.contains(own(path))) {
            return false;
        }
        delete(own(path), files);
        return true;
    }

    /** All is copied before anything is deleted, so after a crash the same call finishes it. */
    @Override
    public boolean rename(Path from, Path to) throws IOException {
        List<S3Path> files = filesOf(own(from));
        for (S3Path file : files) {
            Files.copy(file, own(to).resolve(own(from).relativize(file)), StandardCopyOption.REPLACE_EXISTING);
        }
        delete(own(from), files);
        return !files.isEmpty();
    }

    private static FileNotFoundException missing(Path path) {
        return new FileNotFoundException(path + " does not exist");
    }

    /** The file itself, or those in the folder. */
    private static List<S3Path> filesOf(S3Path path) {
        return Keys.file(path).isPresent() ? List.of(path) : Keys.under(path);
    }

    /** A checkpoint's metadata goes first, so that what a crash leaves is not taken for a whole one. */
    private static void delete(S3Path root, List<S3Path> files) {
        files.stream()
                .sorted(Comparator.comparing(file -> !file.endsWith("_metadata")))
                .forEach(Keys::delete);
        if (!files.contains(root)) {
            Keys.deleteMarkOf(root);
        }
    }

    @Override
    public boolean mkdirs(Path folder) {
        return true;
    }

    @Override
    public URI getUri() {
        return bucket.toUri();
    }

    @Override
    public Path getWorkingDirectory() {
        return new Path(getUri());
    }

    @Override
    public Path getHomeDirectory() {
        return getWorkingDirectory();
    }

    @Override
    public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) {
        return new BlockLocation[0];
    }

    @Override
    public boolean isDistributedFS() {
        return true;
    }

    private S3Path own(Path path) {
        return bucket.resolve(path.getPath());
    }

    private record Status(Path getPath, Entry entry) implements FileStatus {
        @Override
        public long getLen() {
            return entry.size();
        }

        @Override
        public long getBlockSize() {
            return entry.size();
        }

        @Override
        public short getReplication() {
            return 1;
        }

        @Override
        public long getModificationTime() {
            return entry.lastModifiedTime().toMillis();
        }

        @Override
        public long getAccessTime() {
            return 0;
        }

        @Override
        public boolean isDir() {
            return entry.isDirectory();
        }
    }
}

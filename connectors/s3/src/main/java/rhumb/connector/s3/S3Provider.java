package rhumb.connector.s3;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rhumb.spi.storage.Fence;

/** What {@link java.nio.file.Files} does on S3, as {@link rhumb.spi.storage.ObjectStore} describes it. */
final class S3Provider extends FileSystemProvider {
    @Override
    public SeekableByteChannel newByteChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... unused)
            throws IOException {
        if (options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND)) {
            throw new UnsupportedOperationException(path + " can be written only as a stream");
        }
        return new Download(S3Path.of(path));
    }

    @Override
    public OutputStream newOutputStream(Path path, OpenOption... options) {
        if (List.of(options).contains(StandardOpenOption.APPEND)) {
            throw new UnsupportedOperationException(path + " cannot be appended to");
        }
        boolean isNew = List.of(options).contains(StandardOpenOption.CREATE_NEW);
        return new NewFile(S3Path.of(path), isNew ? NewFile.Existing.REFUSED : NewFile.Existing.REPLACED);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        List<Path> entries = new ArrayList<>();
        for (Path entry : Keys.in(S3Path.of(folder))) {
            if (filter.accept(entry)) {
                entries.add(entry);
            }
        }
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return entries.iterator();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... unused) {}

    /** S3 does not tell whether it was there. */
    @Override
    public void delete(Path path) {
        Keys.delete(S3Path.of(path));
    }

    @Override
    public void copy(Path from, Path to, CopyOption... options) throws IOException {
        long size = readAttributes(from, BasicFileAttributes.class).size();
        boolean replaces = List.of(options).contains(StandardCopyOption.REPLACE_EXISTING)
                || List.of(options).contains(StandardCopyOption.ATOMIC_MOVE);
        if (!replaces && Keys.head(S3Path.of(to)).isPresent()) {
            throw new FileAlreadyExistsException(to.toString());
        }
        Fence.around(to).ifPresent(Fence::check);
        Multipart.copy(S3Path.of(from), size, S3Path.of(to));
    }

    /** The target appears whole, but a crash may leave the source beside it. */
    @Override
    public void move(Path from, Path to, CopyOption... options) throws IOException {
        copy(from, to, options);
        delete(from);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        if (type != BasicFileAttributes.class) {
            throw new UnsupportedOperationException(path + " has no " + type.getSimpleName());
        }
        S3Path own = S3Path.of(path);
        return type.cast(
                own.takeListed().or(() -> Keys.find(own)).orElseThrow(() -> new NoSuchFileException(path.toString())));
    }

    /** Only a request shows what is allowed. */
    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        readAttributes(path, BasicFileAttributes.class);
    }

    @Override
    public boolean isSameFile(Path one, Path other) {
        return one.equals(other);
    }

    @Override
    public boolean isHidden(Path path) {
        return false;
    }

    @Override
    public String getScheme() {
        return "s3";
    }

    @Override
    public Path getPath(URI uri) {
        return S3Path.parse("s3://" + uri.getAuthority() + uri.getPath());
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        return S3FileSystem.INSTANCE;
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileStore getFileStore(Path path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public <V extends FileAttributeView> @Nullable V getFileAttributeView(
            Path path, Class<V> type, LinkOption... options) {
        return null;
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void setAttribute(Path path, String name, Object value, LinkOption... options) {
        throw new UnsupportedOperationException();
    }
}

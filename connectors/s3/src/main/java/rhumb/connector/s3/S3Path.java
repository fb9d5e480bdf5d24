package rhumb.connector.s3;

import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Storage;

/** A key in a bucket. It is always absolute: its names, and the way from one to another, are the platform's own paths. */
final class S3Path implements Path {
    private static final Pattern URL = Pattern.compile("(?is)s3://([a-z0-9][a-z0-9._-]*)(/.*)?");

    private final String bucket;
    private final Path names;
    private final AtomicReference<@Nullable Entry> listed = new AtomicReference<>();

    private S3Path(String bucket, Path names) {
        this.bucket = bucket;
        this.names = names.normalize();
    }

    /** As in AWS's own tools, nothing in it is percent-encoded. */
    static S3Path parse(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            // It is not shown, as it may hold a key.
            throw new JobException("an address on S3 must be s3://BUCKET/PATH, with no host, port or key in it."
                    + "\n  Those come from AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.");
        }
        return new S3Path(parts.group(1), Path.of(parts.group(2) == null ? "/" : parts.group(2)));
    }

    static S3Path of(Path path) {
        if (path instanceof S3Path own) {
            return own;
        }
        throw new ProviderMismatchException(path + " is not on S3");
    }

    String bucket() {
        return bucket;
    }

    /** Empty for the bucket itself. */
    String key() {
        return names.toString().substring(1);
    }

    /** What the keys in this folder start with. */
    String prefix() {
        return key().isEmpty() ? "" : key() + "/";
    }

    /** A walk asks once about each entry of a listing, which has the answer. */
    S3Path listedAs(Entry entry) {
        listed.set(entry);
        return this;
    }

    Optional<Entry> takeListed() {
        return Optional.ofNullable(listed.getAndSet(null));
    }

    @Override
    public FileSystem getFileSystem() {
        return S3FileSystem.INSTANCE;
    }

    @Override
    public boolean isAbsolute() {
        return true;
    }

    @Override
    public S3Path getRoot() {
        return new S3Path(bucket, Path.of("/"));
    }

    @Override
    public @Nullable Path getFileName() {
        return names.getFileName();
    }

    @Override
    public @Nullable Path getParent() {
        Path parent = names.getParent();
        return parent == null ? null : new S3Path(bucket, parent);
    }

    @Override
    public int getNameCount() {
        return names.getNameCount();
    }

    @Override
    public Path getName(int index) {
        return names.getName(index);
    }

    @Override
    public Path subpath(int from, int to) {
        return names.subpath(from, to);
    }

    @Override
    public boolean startsWith(Path other) {
        return other instanceof S3Path folder && bucket.equals(folder.bucket) && names.startsWith(folder.names);
    }

    @Override
    public boolean endsWith(Path other) {
        return other.isAbsolute() ? equals(other) : names.endsWith(other);
    }

    @Override
    public Path normalize() {
        return this;
    }

    @Override
    public Path resolve(Path other) {
        return other.isAbsolute() ? other : new S3Path(bucket, names.resolve(other));
    }

    @Override
    public S3Path resolve(String other) {
        return new S3Path(bucket, names.resolve(other));
    }

    @Override
    public Path relativize(Path other) {
        return names.relativize(of(other).names);
    }

    @Override
    public URI toUri() {
        return new org.apache.flink.core.fs.Path(toString()).toUri();
    }

    @Override
    public Path toAbsolutePath() {
        return this;
    }

    @Override
    public Path toRealPath(LinkOption... options) {
        return this;
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw new UnsupportedOperationException("S3 cannot be watched");
    }

    @Override
    public int compareTo(Path other) {
        int buckets = bucket.compareTo(of(other).bucket);
        return buckets != 0 ? buckets : names.compareTo(of(other).names);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof S3Path path && compareTo(path) == 0;
    }

    @Override
    public int hashCode() {
        return 31 * bucket.hashCode() + names.hashCode();
    }

    @Override
    public String toString() {
        return Storage.S3 + bucket + (key().isEmpty() ? "" : names);
    }
}

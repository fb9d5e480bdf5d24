package rhumb.connector.s3;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;
import rhumb.spi.storage.ObjectStore;

/** S3, and the stores that speak its protocol. */
public final class S3Store implements ObjectStore {
    @Override
    public Path path(String url) {
        return S3Path.parse(url);
    }

    @Override
    public FileSystem flinkFileSystem(Path path) {
        return new FlinkFileSystem(S3Path.of(path).getRoot());
    }

    @Override
    public Optional<String> download(Path file, OutputStream to) throws IOException {
        try (Download download = new Download(S3Path.of(file))) {
            Channels.newInputStream(download).transferTo(to);
            return Optional.of(download.version());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public Optional<String> replace(
            Path file, @Nullable String version, ThrowingConsumer<OutputStream, IOException> content)
            throws IOException {
        try (Content bytes = new Content()) {
            content.accept(bytes);
            return new Upload(S3Path.of(file), bytes).sendIf(Upload.Condition.version(version));
        }
    }
}

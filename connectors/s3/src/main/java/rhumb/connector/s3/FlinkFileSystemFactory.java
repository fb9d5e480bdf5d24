package rhumb.connector.s3;

import java.net.URI;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;

/** Gives {@code s3://} to the Flink in this process. A cluster has a plugin of its own for that. */
public final class FlinkFileSystemFactory implements FileSystemFactory {
    @Override
    public String getScheme() {
        return "s3";
    }

    @Override
    public FileSystem create(URI uri) {
        return FlinkFileSystem.of(uri);
    }
}

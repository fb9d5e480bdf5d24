package rhumb.connector.iceberg.catalog;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.SupportsPrefixOperations;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Storage;

/** Local files and those of Rhumb's own S3 client, without Hadoop's file systems. A file is on disk once it is closed. Iceberg loads this class by name. */
public final class LocalFileIO implements SupportsPrefixOperations {
    private static final long serialVersionUID = 1;
    private static final Pattern OTHER_SCHEME = Pattern.compile("(?!file:)[A-Za-z][A-Za-z0-9+.-]+:/.*");

    static boolean reaches(String location) {
        return Storage.isOnS3(location) || !OTHER_SCHEME.matcher(location).matches();
    }

    /** As in Hadoop, a location is not percent-encoded. */
    static Path path(String location) {
        if (!reaches(location)) {
            throw new JobException(
                    "cannot reach " + location + ": Rhumb comes with local storage and S3 only."
                            + "\n  Put Iceberg's jars for that storage in plugins/, and set io-impl in iceberg.catalog.config.");
        }
        return Storage.path(location.replaceFirst("^file:(//)?", ""));
    }

    @Override
    public InputFile newInputFile(String location) {
        return new LocalFile(location, path(location));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new LocalFile(location, path(location));
    }

    @Override
    public void deleteFile(String location) {
        try {
            Files.deleteIfExists(path(location));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The prefix is a folder. */
    @Override
    public List<FileInfo> listPrefix(String prefix) {
        List<FileInfo> files = new ArrayList<>();
        try {
            Files.walkFileTree(path(prefix), new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes facts) {
                    files.add(new FileInfo(
                            file.toString(),
                            facts.size(),
                            facts.lastModifiedTime().toMillis()));
                    return FileVisitResult.CONTINUE;
                }

                /** Another writer may be deleting files. */
                @Override
                public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                    return failure instanceof NoSuchFileException
                            ? FileVisitResult.CONTINUE
                            : super.visitFileFailed(file, failure);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    @Override
    public void deletePrefix(String prefix) {
        listPrefix(prefix).forEach(file -> deleteFile(file.location()));
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    /** Keeps the location as it was spelled, since deletes name a data file by it. */
    private record LocalFile(String location, Path path) implements InputFile, OutputFile {
        @Override
        public long getLength() {
            try {
                return Files.size(path);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public SeekableInputStream newStream() {
            return Storage.isLocal(path)
                    ? org.apache.iceberg.Files.localInput(path.toFile()).newStream()
                    : StoreInput.open(path);
        }

        @Override
        public boolean exists() {
            return Files.exists(path);
        }

        @Override
        public PositionOutputStream create() {
            return open(StandardOpenOption.CREATE_NEW);
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return open(StandardOpenOption.CREATE);
        }

        @Override
        public InputFile toInputFile() {
            return this;
        }

        private PositionOutputStream open(StandardOpenOption creation) {
            try {
                Files.createDirectories(path.getParent());
                return new Output(
                        Storage.isLocal(path)
                                ? FileChannel.open(
                                        path, creation, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)
                                : Channels.newChannel(Files.newOutputStream(path, creation)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static final class Output extends PositionOutputStream {
        private final WritableByteChannel channel;
        private final OutputStream out;
        private long position;

        Output(WritableByteChannel channel) {
            this.channel = channel;
            this.out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            if (channel.isOpen()) {
                try (channel) {
                    out.flush();
                    if (channel instanceof FileChannel file) {
                        file.force(false);
                    }
                }
            }
        }
    }
}

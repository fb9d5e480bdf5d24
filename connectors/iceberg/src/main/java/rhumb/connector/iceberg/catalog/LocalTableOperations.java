package rhumb.connector.iceberg.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.storage.Storage;

/**
 * The versions of a local table: {@code metadata/vN.metadata.json}, with a hint at the last one. A commit is a hard
 * link, or on S3 a conditional write, which fails if another process has taken the number; Hadoop's own rename would overwrite it.
 */
final class LocalTableOperations implements TableOperations {
    private static final Pattern VERSION = Pattern.compile("v(\\d{1,9})(\\.gz)?\\.metadata\\.json");
    private static final String HINT = "version-hint.text";

    private final FileIO io = new LocalFileIO();
    private final Path folder;
    private final Path metadata;
    private @Nullable TableMetadata current;
    private int version;
    private boolean stale = true;

    LocalTableOperations(Path folder) {
        this.folder = folder;
        this.metadata = folder.resolve("metadata");
    }

    @Override
    public synchronized @Nullable TableMetadata current() {
        return stale ? refresh() : current;
    }

    @Override
    public synchronized @Nullable TableMetadata refresh() {
        int latest = latestVersion();
        if (latest != version) {
            current = fileOf(latest).map(this::read).orElse(null);
            version = latest;
        }
        stale = false;
        return current;
    }

    @Override
    public synchronized void commit(@Nullable TableMetadata base, TableMetadata next) {
        // Old versions get deleted, so a free number alone does not show that the base is the last one.
        if (!Objects.equals(base, refresh())) {
            throw new CommitFailedException("%s was changed by another writer", folder);
        }
        String extension = TableMetadataParser.getFileExtension(
                next.property(TableProperties.METADATA_COMPRESSION, TableProperties.METADATA_COMPRESSION_DEFAULT));
        Path draft = metadata.resolve(UUID.randomUUID() + extension);
        TableMetadataParser.write(next, io.newOutputFile(draft.toString()));
        stale = true;
        try {
            Path committed = metadata.resolve("v" + (version + 1) + extension);
            if (Storage.isLocal(folder)) {
                Files.createLink(committed, draft);
            } else {
                Files.write(committed, Files.readAllBytes(draft), StandardOpenOption.CREATE_NEW);
            }
        } catch (OutageException e) {
            throw new CommitStateUnknownException(e);
        } catch (FileAlreadyExistsException e) {
            io.deleteFile(draft.toString());
            throw new CommitFailedException(e, "%s was changed by another writer", folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        tidy(draft, version + 1);
        CatalogUtil.deleteRemovedMetadataFiles(io, base, next);
    }

    @Override
    public FileIO io() {
        return io;
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return metadata.resolve(fileName).toString();
    }

    @Override
    public LocationProvider locationProvider() {
        TableMetadata table = current();
        return LocationProviders.locationsFor(folder.toString(), table == null ? Map.of() : table.properties());
    }

    /** Zero where there is no table. */
    int latestVersion() {
        if (!Files.isDirectory(metadata)) {
            return 0;
        }
        int latest = hint();
        if (fileOf(latest).isEmpty()) {
            latest = versions().stream().max(Comparator.naturalOrder()).orElse(0);
        }
        while (fileOf(latest + 1).isPresent()) {
            latest++;
        }
        return latest;
    }

    /** The last version goes last, so that an interruption leaves the table as it was. */
    void unregister() {
        versions().stream().sorted().forEach(each -> fileOf(each).ifPresent(file -> io.deleteFile(file.toString())));
        io.deleteFile(metadataFileLocation(HINT));
    }

    private TableMetadata read(Path file) {
        TableMetadata table = IcebergErrors.call("read " + file, () -> TableMetadataParser.read(io, file.toString()));
        Path home = LocalFileIO.path(table.location());
        if (!Files.exists(home) || !IcebergErrors.call("read " + home, () -> Files.isSameFile(home, folder))) {
            throw new JobException("the Iceberg table in " + folder + " was moved or copied from " + home
                    + ", and its metadata names its files there."
                    + "\n  Use it in its first place. To move it, copy its rows with an Iceberg source and sink.");
        }
        return table;
    }

    private Optional<Path> fileOf(int number) {
        return Stream.of("", ".gz")
                .map(codec -> metadata.resolve("v" + number + codec + ".metadata.json"))
                .filter(Files::exists)
                .findFirst();
    }

    private int hint() {
        try {
            return Integer.parseInt(Files.readString(metadata.resolve(HINT)).strip());
        } catch (IOException | NumberFormatException e) {
            return 0;
        }
    }

    private List<Integer> versions() {
        try (Stream<Path> files = Files.list(metadata)) {
            return files.map(file -> VERSION.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .map(name -> Integer.valueOf(name.group(1)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The commit stands whatever happens here, as readers look past an old hint. */
    private void tidy(Path draft, int committed) {
        try {
            Files.delete(draft);
            Path hint = Files.writeString(metadata.resolve(UUID.randomUUID() + ".temp"), Integer.toString(committed));
            // Hadoop's checksum of the hint that it last wrote.
            Files.deleteIfExists(metadata.resolve("." + HINT + ".crc"));
            Files.move(hint, metadata.resolve(HINT), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | JobException | OutageException e) {
            LoggerFactory.getLogger(getClass()).warn("cannot update the version hint of {}", folder, e);
        }
    }
}

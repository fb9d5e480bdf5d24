package rhumb.connector.iceberg.upkeep;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.LocationUtil;
import rhumb.connector.iceberg.catalog.LocalOrS3FileIO;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.write.Author;
import rhumb.connector.iceberg.write.Batch;
import rhumb.spi.error.JobException;

/** The files that a killed job wrote and no snapshot names. Only their names tell whose they are, so no other's go. */
public final class Orphans {
    /** Far longer than a checkpoint or a repair keeps a file waiting, and than clocks differ. */
    static final Duration AGE = Duration.ofDays(1);

    private Orphans() {}

    /** A savepoint may be older than a later run, to which its files were orphans. */
    public static void requireKept(TableName name, Table table, List<Batch> batches, long writtenAt) {
        if (writtenAt > System.currentTimeMillis() - AGE.toMillis() / 2) {
            return;
        }
        for (Batch batch : batches) {
            for (ContentFile<?> file : batch.files(table)) {
                if (!table.io().newInputFile(file.location()).exists()) {
                    throw new JobException("cannot resume: the state holds rows for " + name.describe() + " in "
                            + file.location() + ", which has been deleted since.\n  Start again with --from-scratch.");
                }
            }
        }
    }

    /** All that the writers had at the given time is committed. */
    static void remove(Table table, Map<String, String> overrides, List<Author> authors, long committedUntil)
            throws IOException {
        String folder = overrides.getOrDefault(
                TableProperties.WRITE_DATA_LOCATION,
                table.properties()
                        .getOrDefault(
                                TableProperties.WRITE_DATA_LOCATION,
                                LocationUtil.stripTrailingSlash(table.location()) + "/data"));
        FileIO io = table.io() instanceof LocalOrS3FileIO either ? either.of(folder) : table.io();
        if (!Retention.ownsItsFiles(table) || !(io instanceof SupportsPrefixOperations storage)) {
            return;
        }
        // By name, since a listing may spell a location otherwise than a manifest does.
        Map<String, String> suspects = new HashMap<>();
        for (FileInfo file : storage.listPrefix(LocationUtil.stripTrailingSlash(folder) + "/")) {
            String name = nameOf(file.location());
            if (file.createdAtMillis() < committedUntil - AGE.toMillis()
                    && authors.stream().anyMatch(author -> author.wrote(name, table))) {
                suspects.put(name, file.location());
            }
        }
        table.refresh();
        List<Snapshot> snapshots = new ArrayList<>();
        table.snapshots().forEach(snapshots::add);
        Set<String> read = new HashSet<>();
        for (int i = snapshots.size() - 1; i >= 0 && !suspects.isEmpty(); i--) {
            for (ManifestFile manifest : snapshots.get(i).allManifests(table.io())) {
                if (read.add(manifest.path())) {
                    try (CloseableIterable<String> locations =
                            ManifestFiles.readPaths(manifest, table.io(), table.specs())) {
                        locations.forEach(location -> suspects.remove(nameOf(location)));
                    }
                }
            }
        }
        CatalogUtil.deleteFiles(table.io(), List.copyOf(suspects.values()), "orphan");
    }

    private static String nameOf(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }
}

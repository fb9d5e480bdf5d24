package rhumb.connector.iceberg.catalog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.jspecify.annotations.Nullable;

/**
 * A REST catalog's files, unless {@code io-impl} says otherwise. Iceberg's own choice by scheme would give local files to
 * Hadoop. Iceberg loads this class by name.
 */
public final class LocalOrS3FileIO implements FileIO, SupportsStorageCredentials {
    private static final long serialVersionUID = 1;

    private final FileIO local = new LocalFileIO();
    private Map<String, String> properties = Map.of();
    private List<StorageCredential> credentials = List.of();
    private transient @Nullable FileIO s3;

    @Override
    public void initialize(Map<String, String> given) {
        properties = new HashMap<>(given);
    }

    @Override
    public Map<String, String> properties() {
        return properties;
    }

    @Override
    public void setCredentials(List<StorageCredential> vended) {
        credentials = new ArrayList<>(vended);
    }

    @Override
    public List<StorageCredential> credentials() {
        return credentials;
    }

    @Override
    public InputFile newInputFile(String location) {
        return of(location).newInputFile(location);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return of(location).newInputFile(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return of(location).newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
        of(location).deleteFile(location);
    }

    /** The one that holds that file or folder. */
    public FileIO of(String location) {
        return location.matches("(?s)s3[an]?://.*") ? s3() : local;
    }

    private synchronized FileIO s3() {
        if (s3 == null) {
            s3 = CatalogUtil.loadFileIO("org.apache.iceberg.aws.s3.S3FileIO", properties, null, credentials);
        }
        return s3;
    }

    @Override
    public synchronized void close() {
        if (s3 != null) {
            s3.close();
            s3 = null;
        }
    }
}

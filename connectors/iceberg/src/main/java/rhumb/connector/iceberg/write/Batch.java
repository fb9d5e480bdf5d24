package rhumb.connector.iceberg.write;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Files that are written and not yet committed, as Iceberg's JSON. They take effect in the order of these fields.
 *
 * @param truncates whether every row before the batch is gone, whoever wrote it
 * @param keyFile an equality delete of every key in the batch
 * @param onlyInserts whether the keys may all be new, so that the key file may prove needless
 * @param spentProperty a table property that only a replay of earlier batches would need
 * @param boundary of a resync or a truncation, in a batch that has nothing else
 */
public record Batch(
        boolean truncates,
        @Nullable JsonNode keyFile,
        boolean onlyInserts,
        List<JsonNode> dataFiles,
        @Nullable String spentProperty,
        @Nullable Boundary boundary) {
    public static final Batch TRUNCATION = new Batch(true, null, false, List.of(), null, null);

    public Batch {
        dataFiles = List.copyOf(dataFiles);
        keyFile = keyFile == null || keyFile.isNull() ? null : keyFile;
    }

    public static Batch spending(String property) {
        return new Batch(false, null, false, List.of(), property, null);
    }

    public static Batch at(Boundary boundary) {
        return new Batch(false, null, false, List.of(), null, boundary);
    }

    public List<DataFile> data(Table table) {
        return dataFiles.stream()
                .map(file -> (DataFile) ContentFileParser.fromJson(file, table.specs()))
                .toList();
    }

    public Optional<DeleteFile> keys(Table table) {
        return Optional.ofNullable(keyFile).map(file -> (DeleteFile) ContentFileParser.fromJson(file, table.specs()));
    }

    /** For a batch that will never be committed. */
    public void discard(Table table) {
        data(table).forEach(file -> table.io().deleteFile(file.location()));
        keys(table).ifPresent(file -> table.io().deleteFile(file.location()));
    }
}

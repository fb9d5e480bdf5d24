package rhumb.connector.iceberg.write;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Files that are written and not yet committed, as Iceberg's JSON. They take effect in the order of these fields.
 *
 * @param truncates whether every row before the batch is gone, whoever wrote it
 * @param key the ids of the fields by which its rows replace earlier ones, or none
 * @param keyFile more keys whose rows go. It is described as an equality delete, but only the committer ever reads it.
 * @param spentProperty a table property that only a replay of earlier batches would need
 * @param boundary of a resync or a truncation, in a batch that has nothing else
 */
@JsonIgnoreProperties("onlyInserts")
public record Batch(
        boolean truncates,
        List<Integer> key,
        @Nullable JsonNode keyFile,
        List<JsonNode> dataFiles,
        @Nullable String spentProperty,
        @Nullable Boundary boundary) {
    public static final Batch TRUNCATION = new Batch(true, List.of(), null, List.of(), null, null);

    public Batch {
        dataFiles = List.copyOf(dataFiles);
        keyFile = keyFile == null || keyFile.isNull() ? null : keyFile;
        // Before version 3, only the key file named the key.
        key = List.copyOf(key != null ? key : keyFile != null ? parse(keyFile).equalityFieldIds() : List.of());
    }

    public static Batch spending(String property) {
        return new Batch(false, List.of(), null, List.of(), property, null);
    }

    public static Batch at(Boundary boundary) {
        return new Batch(false, List.of(), null, List.of(), null, boundary);
    }

    public List<DataFile> data(Table table) {
        return dataFiles.stream()
                .map(file -> (DataFile) ContentFileParser.fromJson(file, table.specs()))
                .toList();
    }

    public long rowCount() {
        return dataFiles.stream()
                .mapToLong(file -> file.path("record-count").asLong())
                .sum();
    }

    public Optional<DeleteFile> keys() {
        return Optional.ofNullable(keyFile).map(Batch::parse);
    }

    /** The data files and the key file. */
    public List<ContentFile<?>> files(Table table) {
        List<ContentFile<?>> files = new ArrayList<>(data(table));
        keys().ifPresent(files::add);
        return files;
    }

    /** For a batch that will never be committed. */
    public void discard(Table table) {
        files(table).forEach(file -> table.io().deleteFile(file.location()));
    }

    private static DeleteFile parse(JsonNode keyFile) {
        return (DeleteFile) ContentFileParser.fromJson(
                keyFile,
                PartitionSpec.builderFor(new Schema())
                        .withSpecId(keyFile.path("spec-id").asInt())
                        .build());
    }
}

package rhumb.connector.iceberg.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types.NestedField;
import rhumb.connector.iceberg.read.Pruning;
import rhumb.connector.iceberg.value.Cells;

/** Writes rows and keys of one schema to a table's Parquet files, one file at a time. */
public final class FileWriter {
    private static final int ROWS_BETWEEN_SIZE_CHECKS = 1000;
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private final Table table;
    private final Supplier<FileIO> io;
    private final String tag;
    private final Schema schema;
    private final PartitionSpec spec;
    private final Map<String, String> properties;
    private final LocationProvider locations;
    private final long targetBytes;

    /**
     * Names each data file after its author.
     *
     * @param io asked for each file, as its credentials may expire
     * @param overrides are laid over the table's properties
     * @param tag the {@link Author}'s
     */
    public FileWriter(Table table, Supplier<FileIO> io, Schema schema, Map<String, String> overrides, String tag) {
        this.io = io;
        this.tag = tag;
        this.table = table;
        this.schema = schema;
        this.spec = table.spec();
        this.properties = new HashMap<>(table.properties());
        properties.putAll(overrides);
        this.locations = LocationProviders.locationsFor(table.location(), properties);
        this.targetBytes = targetBytes(properties);
    }

    /** Throws what writing with these properties would throw. */
    public static void tryOut(Schema schema, Map<String, String> properties) throws IOException {
        if (targetBytes(properties) < 1) {
            throw new IllegalArgumentException(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES + " must be positive");
        }
        open(new org.apache.iceberg.inmemory.InMemoryOutputFile(), schema, properties, MetricsConfig.getDefault())
                .close();
    }

    List<JsonNode> writeRows(Collection<Cells> rows) throws IOException {
        List<JsonNode> files = new ArrayList<>();
        for (Map.Entry<PartitionKey, ? extends Collection<Cells>> partition :
                byPartition(rows).entrySet()) {
            Iterator<Cells> rest = partition.getValue().iterator();
            while (rest.hasNext()) {
                files.add(describe(writeFile(spec, partition.getKey(), rest), spec));
            }
        }
        return files;
    }

    private Map<PartitionKey, ? extends Collection<Cells>> byPartition(Collection<Cells> rows) {
        PartitionKey key = new PartitionKey(spec, schema);
        if (spec.fields().isEmpty()) {
            return Map.of(key, rows);
        }
        Map<PartitionKey, List<Cells>> partitions = new LinkedHashMap<>();
        for (Cells row : rows) {
            key.partition(row);
            List<Cells> partition = partitions.get(key);
            if (partition == null) {
                partition = new ArrayList<>();
                partitions.put(key.copy(), partition);
            }
            partition.add(row);
        }
        return partitions;
    }

    private static JsonNode describe(ContentFile<?> file, PartitionSpec spec) throws IOException {
        JsonNode json = MAPPER.readTree(ContentFileParser.toJson(file, spec));
        // What does not read back, such as a partition of NaN, must fail before a checkpoint holds it.
        ContentFileParser.fromJson(json, spec);
        return json;
    }

    JsonNode writeKeys(Schema keySchema, Collection<Cells> keys) throws IOException {
        String location = locations.newDataLocation(Author.newFileName(table, tag, "-keys.parquet"));
        // Whole bounds let the committer match the file with fewer data files.
        MetricsConfig metrics = MetricsConfig.from(
                Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "truncate(64)"), keySchema, SortOrder.unsorted());
        FileAppender<StructLike> file = open(io.get().newOutputFile(location), keySchema, properties, metrics);
        try (file) {
            keys.forEach(file::add);
        }
        DeleteFile described = FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
                .ofEqualityDeletes(keySchema.columns().stream()
                        .mapToInt(NestedField::fieldId)
                        .toArray())
                .withPath(location)
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(file.length())
                .withMetrics(file.metrics())
                .build();
        return describe(described, PartitionSpec.unpartitioned());
    }

    /** Takes rows until the file is full, or there are no more. */
    public DataFile writeFile(PartitionSpec spec, StructLike partition, Iterator<? extends StructLike> rows)
            throws IOException {
        try (OpenFile file = new OpenFile(spec, partition)) {
            while (!file.isFull() && rows.hasNext()) {
                file.add(rows.next());
            }
            return file.finish();
        }
    }

    boolean isPartitioned() {
        return !spec.fields().isEmpty();
    }

    void delete(List<JsonNode> files) {
        files.forEach(file ->
                io.get().deleteFile(ContentFileParser.fromJson(file, spec).location()));
    }

    /** For a table with no partitions. */
    OpenFile openFile() throws IOException {
        return new OpenFile(spec, new PartitionKey(spec, schema));
    }

    /** A data file that takes rows. */
    final class OpenFile implements Closeable {
        private final PartitionSpec spec;
        private final StructLike partition;
        private final String location;
        private final ShapeBounds bounds = new ShapeBounds(schema);
        private final FileAppender<StructLike> file;
        private long rows;

        private OpenFile(PartitionSpec spec, StructLike partition) throws IOException {
            this.spec = spec;
            this.partition = partition;
            String name = Author.newFileName(table, tag, Pruning.OWN_FILE);
            location = spec.isUnpartitioned()
                    ? locations.newDataLocation(name)
                    : locations.newDataLocation(spec, partition, name);
            file = open(
                    io.get().newOutputFile(location),
                    schema,
                    properties,
                    MetricsConfig.from(properties, schema, table.sortOrder()));
        }

        void add(StructLike row) {
            file.add(row);
            bounds.add(row);
            rows++;
        }

        boolean isFull() {
            return rows > 0 && rows % ROWS_BETWEEN_SIZE_CHECKS == 0 && hasTargetSize();
        }

        boolean hasTargetSize() {
            return length() >= targetBytes;
        }

        long length() {
            return file.length();
        }

        DataFile finish() throws IOException {
            file.close();
            return DataFiles.builder(spec)
                    .withPath(location)
                    .withFormat(FileFormat.PARQUET)
                    .withPartition(partition)
                    .withFileSizeInBytes(file.length())
                    .withMetrics(bounds.laidOver(file.metrics()))
                    .withSplitOffsets(file.splitOffsets())
                    .build();
        }

        JsonNode finishForBatch() throws IOException {
            return describe(finish(), spec);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    public static FileAppender<StructLike> open(
            OutputFile output, Schema schema, Map<String, String> properties, MetricsConfig metrics)
            throws IOException {
        return Parquet.write(output)
                .schema(schema)
                .setAll(properties)
                .metricsConfig(metrics)
                .createWriterFunc(InternalWriter::createWriter)
                .build();
    }

    private static long targetBytes(Map<String, String> properties) {
        return org.apache.iceberg.util.PropertyUtil.propertyAsLong(
                properties,
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    }
}

package rhumb.connector.iceberg.upkeep;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.SortedMerge;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.LocalFileIO;
import rhumb.connector.iceberg.position.LiveFile;
import rhumb.connector.iceberg.read.ParquetRows;
import rhumb.connector.iceberg.write.FileWriter;
import rhumb.connector.iceberg.write.RowBuffer;

/** The live rows of some files, in the {@link RowOrder} if there is one. What the heap cannot sort waits on the disk. */
record MergedRows(Table table, Schema schema, Path scratch) {
    /** All runs are read at once, a row group of each. */
    private static final Map<String, String> RUN = Map.of(
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Integer.toString(256 << 10),
            TableProperties.PARQUET_PAGE_SIZE_BYTES, Integer.toString(32 << 10),
            TableProperties.PARQUET_DICT_SIZE_BYTES, Integer.toString(16 << 10),
            TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, "1",
            TableProperties.PARQUET_COMPRESSION, "uncompressed");

    private static final int BYTES_FOR_A_VALUE = 40;
    private static final FileIO LOCAL = new LocalFileIO();

    CloseableIterable<StructLike> of(List<LiveFile> files) throws IOException {
        return of(files, RowBuffer.budget(2));
    }

    CloseableIterable<StructLike> of(List<LiveFile> files, long budget) throws IOException {
        Optional<RowOrder> order = RowOrder.of(table, schema, columns -> live(files, columns));
        return order.isEmpty() ? live(files, schema) : sorted(live(files, schema), order.get(), budget);
    }

    private CloseableIterable<StructLike> live(List<LiveFile> files, Schema columns) {
        // The stream's iterator opens each file only when its turn comes.
        return CloseableIterable.concat(() -> files.stream()
                .map(file -> {
                    PositionDeleteIndex deleted = file.deletedPositions(table);
                    return read(new ParquetRows(table, file.data(), columns, file.constants()), deleted);
                })
                .iterator());
    }

    private CloseableIterable<StructLike> sorted(CloseableIterable<StructLike> rows, RowOrder order, long budget)
            throws IOException {
        CloseableRegistry open = new CloseableRegistry();
        try (rows) {
            List<CloseableIterable<RowOrder.Placed>> runs = new ArrayList<>();
            List<RowOrder.Placed> held = new ArrayList<>();
            long bytes = 0;
            for (StructLike row : rows) {
                held.add(order.place(row));
                bytes += heapBytes(row);
                if (bytes > budget) {
                    held.sort(order.comparator());
                    runs.add(CloseableIterable.transform(spill(held, open), order::place));
                    held.clear();
                    bytes = 0;
                }
            }
            held.sort(order.comparator());
            runs.add(CloseableIterable.withNoopClose(held));
            return CloseableIterable.combine(
                    CloseableIterable.transform(new SortedMerge<>(order.comparator(), runs), RowOrder.Placed::row),
                    open);
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(open);
            throw e;
        }
    }

    private CloseableIterable<StructLike> spill(List<RowOrder.Placed> rows, CloseableRegistry open) throws IOException {
        Path path = Files.createDirectories(scratch).resolve("sort-" + UUID.randomUUID() + ".parquet");
        try {
            FileAppender<StructLike> file = FileWriter.open(
                    org.apache.iceberg.Files.localOutput(path.toFile()), schema, RUN, MetricsConfig.getDefault());
            try (file) {
                rows.forEach(placed -> file.add(placed.row()));
            }
            DataFile run = DataFiles.builder(PartitionSpec.unpartitioned())
                    .withPath(path.toString())
                    .withFileSizeInBytes(file.length())
                    .withRecordCount(rows.size())
                    .build();
            // With no first id, the reader would hide the ids that the rows have.
            Map<Integer, Long> lineage = Map.of(
                    MetadataColumns.ROW_ID.fieldId(), 0L, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId(), 0L);
            ParquetRows reader = new ParquetRows(table, LOCAL, run, schema, lineage);
            open.registerCloseable(reader::close);
            return read(reader, PositionDeleteIndex.empty());
        } finally {
            // An open file can still be read, and a kill leaves nothing of it.
            Files.deleteIfExists(path);
        }
    }

    @SuppressWarnings("StreamToIterable") // A file is read once.
    private static CloseableIterable<StructLike> read(ParquetRows rows, PositionDeleteIndex deleted) {
        long[] position = {0};
        Stream<StructLike> live = Stream.iterate(rows.next(), Objects::nonNull, last -> rows.next())
                .filter(row -> !deleted.isDeleted(position[0]++));
        return CloseableIterable.combine(live::iterator, rows::close);
    }

    private static long heapBytes(@Nullable Object value) {
        long bytes = BYTES_FOR_A_VALUE;
        if (value instanceof CharSequence text) {
            bytes += 2L * text.length();
        } else if (value instanceof ByteBuffer buffer) {
            bytes += BYTES_FOR_A_VALUE + buffer.remaining();
        } else if (value instanceof StructLike row) {
            for (int i = 0; i < row.size(); i++) {
                bytes += heapBytes(row.get(i, Object.class));
            }
        } else if (value instanceof Collection<?> items) {
            bytes += items.stream().mapToLong(MergedRows::heapBytes).sum();
        } else if (value instanceof Map<?, ?> map) {
            bytes += heapBytes(map.keySet()) + heapBytes(map.values());
        }
        return bytes;
    }
}

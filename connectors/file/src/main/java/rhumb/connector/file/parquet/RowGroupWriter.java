package rhumb.connector.file.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;
import rhumb.core.type.SqlType;

/** Gathers one row group in parquet-java's column writers, which make its pages and statistics. */
final class RowGroupWriter {
    static final ParquetProperties VALUES = properties().build();

    /** The library's own boxes would parse each shape again, and leave out a GEOGRAPHY. */
    private static final ParquetProperties SHAPES = properties()
            .withDictionaryEncoding(false)
            .withStatisticsEnabled(false)
            .build();

    /** About what a dictionary takes for each entry, until it is given up. */
    private static final int DICTIONARY_ENTRY_BYTES = 48;

    private final ColumnChunkPageWriteStore pages;
    private final ColumnWriteStore values;
    private final ColumnWriteStore shapes;
    private final ColumnWriter[] writers;
    private final @Nullable ShapeStatistics[] statistics;
    private int rows;

    RowGroupWriter(MessageType type, List<Field.Leaf> leaves, CompressionCodec codec) {
        this.pages = new ColumnChunkPageWriteStore(
                new Codecs.PageCompressor(codec),
                type,
                VALUES.getAllocator(),
                VALUES.getColumnIndexTruncateLength(),
                true);
        this.writers = new ColumnWriter[leaves.size()];
        this.statistics = new ShapeStatistics[leaves.size()];
        Set<List<String>> spatial = leaves.stream()
                .filter(leaf -> leaf.type().sqlType().isSpatial())
                .map(Field.Leaf::path)
                .collect(Collectors.toSet());
        this.values = VALUES.newColumnWriteStore(part(type, path -> !spatial.contains(path)), pages);
        this.shapes = SHAPES.newColumnWriteStore(part(type, spatial::contains), pages);
        List<ColumnDescriptor> columns = type.getColumns();
        for (Field.Leaf leaf : leaves) {
            SqlType kind = leaf.type().sqlType();
            writers[leaf.index()] = (kind.isSpatial() ? shapes : values).getColumnWriter(columns.get(leaf.index()));
            statistics[leaf.index()] = kind.isSpatial() ? new ShapeStatistics(kind) : null;
        }
    }

    /** Takes what {@link Encoders} gives. */
    void write(Field.Leaf leaf, Object stored, int repetition) {
        ColumnWriter writer = writers[leaf.index()];
        switch (leaf.element().type) {
            case BOOLEAN -> writer.write((boolean) stored, repetition, leaf.defined());
            case INT32 -> writer.write(((Number) stored).intValue(), repetition, leaf.defined());
            case INT64 -> writer.write(((Number) stored).longValue(), repetition, leaf.defined());
            case FLOAT -> writer.write((float) stored, repetition, leaf.defined());
            case DOUBLE -> writer.write((double) stored, repetition, leaf.defined());
            case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> {
                ShapeStatistics boxes = statistics[leaf.index()];
                if (boxes != null) {
                    boxes.add((byte[]) stored);
                }
                writer.write(Binary.fromConstantByteArray((byte[]) stored), repetition, leaf.defined());
            }
        }
    }

    /** A null or an empty list has one entry in each column under it. */
    void writeAbsent(Field field, int repetition, int definition) {
        for (Field.Leaf leaf : field.leaves()) {
            writers[leaf.index()].writeNull(repetition, definition);
        }
    }

    /** Returns how many rows there now are. */
    int endRow() {
        values.endRecord();
        shapes.endRecord();
        return ++rows;
    }

    boolean isEmpty() {
        return rows == 0;
    }

    long bufferedBytes() {
        long dictionaries =
                (long) writers.length * Math.min(rows, VALUES.getPageRowCountLimit()) * DICTIONARY_ENTRY_BYTES;
        return values.getBufferedSize() + shapes.getBufferedSize() + dictionaries;
    }

    /** Returns what its spatial columns hold, by leaf. */
    @Nullable
    ShapeStatistics[] writeTo(ParquetFileWriter file) throws IOException {
        file.startBlock(rows);
        values.flush();
        shapes.flush();
        pages.flushToFileWriter(file);
        file.endBlock();
        return statistics;
    }

    private static MessageType part(MessageType type, Predicate<List<String>> leaves) {
        return new MessageType(type.getName(), fieldsWith(type, List.of(), leaves));
    }

    private static List<Type> fieldsWith(GroupType group, List<String> above, Predicate<List<String>> leaves) {
        List<Type> kept = new ArrayList<>();
        for (Type field : group.getFields()) {
            List<String> path =
                    Stream.concat(above.stream(), Stream.of(field.getName())).toList();
            List<Type> inner = field.isPrimitive() ? List.of() : fieldsWith(field.asGroupType(), path, leaves);
            if (!inner.isEmpty()) {
                kept.add(field.asGroupType().withNewFields(inner));
            } else if (field.isPrimitive() && leaves.test(path)) {
                kept.add(field);
            }
        }
        return kept;
    }

    /** Longer extremes would swell the footer. */
    private static ParquetProperties.Builder properties() {
        return ParquetProperties.builder()
                .withPageSize(512 << 10)
                .withStatisticsTruncateLength(256)
                .withSizeStatisticsEnabled(false);
    }
}

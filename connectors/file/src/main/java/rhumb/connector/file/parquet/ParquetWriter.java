package rhumb.connector.file.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.rows.FileColumns;
import rhumb.connector.file.rows.RowWriter;
import rhumb.core.event.Values;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;

/** Writes one Parquet file, a row group at a time. */
public final class ParquetWriter implements RowWriter {
    private final List<Column> columns;
    private final CompressionCodec codec;
    private final int rowGroupRows;
    private final List<SchemaElement> elements;
    private final MessageType type;
    private final List<Field.Leaf> leaves;
    private final Field[] fields;
    private final List<UnaryOperator<Object>> encoders;
    private final StreamFile stream;
    private final ParquetFileWriter file;

    /** For each finished row group, by leaf. */
    private final List<@Nullable ShapeStatistics[]> shapes = new ArrayList<>();

    private RowGroupWriter group;

    /** The columns have passed {@link #refusal(Column)}. */
    public ParquetWriter(List<Column> columns, CompressionCodec codec, int rowGroupRows, OutputStream out)
            throws IOException {
        this.columns = columns;
        this.codec = codec;
        this.rowGroupRows = rowGroupRows;
        this.elements = SchemaElements.of(columns);
        this.type = new ParquetMetadataConverter()
                .fromParquetMetadata(new FileMetaData(1, elements, 0, List.of()))
                .getFileMetaData()
                .getSchema();
        FileSchema schema = new FileSchema(elements, new GeoMetadata(Map.of()));
        this.leaves = schema.leaves();
        this.fields = schema.fields().values().toArray(Field[]::new);
        this.encoders = leaves.stream().map(Encoders::of).toList();
        this.stream = new StreamFile(out);
        this.file =
                new ParquetFileWriter(stream, type, ParquetFileWriter.Mode.CREATE, 0, 0, null, RowGroupWriter.VALUES);
        this.group = new RowGroupWriter(type, leaves, codec);
        file.start();
    }

    /** Why Parquet cannot hold a column of a nested type, if so. */
    public static Optional<String> refusal(Column column) {
        boolean empty = SchemaElements.of(List.of(column)).stream()
                .anyMatch(element -> !element.isSetType() && element.num_children == 0);
        return empty
                ? Optional.of("is " + FileColumns.spell(column)
                        + ", and Parquet has no row without fields. Leave the column out.")
                : Optional.empty();
    }

    @Override
    public void write(@Nullable Object[] values) throws IOException {
        for (int i = 0; i < fields.length; i++) {
            try {
                write(fields[i], values[i], 0, 0);
            } catch (RefusedValueException e) {
                throw e.inColumn(columns.get(i).name());
            } catch (ArithmeticException e) {
                throw new RefusedValueException(
                                Values.describe(values[i]) + " is outside the range of its Parquet type", e)
                        .inColumn(columns.get(i).name());
            }
        }
        if (group.endRow() == rowGroupRows) {
            release();
        }
    }

    /** The definition level is that of the value's parent. */
    private void write(Field field, @Nullable Object value, int repetition, int definition) {
        if (value == null) {
            if (field.defined() == definition) {
                throw new RefusedValueException(
                        definition == 0
                                ? "it is null, and takes no null"
                                : "a map has a null key, which Parquet cannot hold");
            }
            group.writeAbsent(field, repetition, definition);
        } else if (field instanceof Field.Leaf leaf) {
            group.write(leaf, encoders.get(leaf.index()).apply(value), repetition);
        } else if (field instanceof Field.Struct struct) {
            List<?> members = value instanceof Map.Entry<?, ?> entry
                    ? Arrays.asList(entry.getKey(), entry.getValue())
                    : (List<?>) value;
            for (int i = 0; i < struct.fields().size(); i++) {
                write(struct.fields().get(i), members.get(i), repetition, struct.defined());
            }
        } else {
            writeAll(
                    (Field.Repeated) field,
                    value instanceof Map<?, ?> map ? map.entrySet() : (List<?>) value,
                    repetition);
        }
    }

    private void writeAll(Field.Repeated list, Collection<?> items, int firstRepetition) {
        if (items.isEmpty()) {
            group.writeAbsent(list, firstRepetition, list.defined());
        }
        int repetition = firstRepetition;
        for (Object item : items) {
            write(list.element(), item, repetition, list.defined() + 1);
            repetition = list.repeated();
        }
    }

    @Override
    public long bufferedBytes() {
        return group.bufferedBytes();
    }

    /** Ends the row group. */
    @Override
    public void release() throws IOException {
        if (!group.isEmpty()) {
            shapes.add(group.writeTo(file));
            group = new RowGroupWriter(type, leaves, codec);
        }
    }

    @Override
    public void finish() throws IOException {
        release();
        Map<String, ShapeStatistics> totals = new LinkedHashMap<>();
        for (Field.Leaf leaf : leaves) {
            // GeoParquet describes only columns of their own.
            if (leaf.type().sqlType().isSpatial() && leaf.path().size() == 1) {
                ShapeStatistics total = new ShapeStatistics(leaf.type().sqlType());
                shapes.forEach(byLeaf -> total.addAll(requireNonNull(byLeaf[leaf.index()])));
                totals.put(leaf.path().get(0), total);
            }
        }
        stream.end(file, GeoMetadata.describe(columns, totals), this::amend);
    }

    /** parquet-java respells a schema, and drops a box that crosses the antimeridian. */
    private void amend(FileMetaData footer) {
        footer.setSchema(elements);
        for (int i = 0; i < shapes.size(); i++) {
            for (Field.Leaf leaf : leaves) {
                ColumnMetaData chunk = footer.row_groups.get(i).columns.get(leaf.index()).meta_data;
                ShapeStatistics own = shapes.get(i)[leaf.index()];
                if (own != null) {
                    own.describe(chunk);
                } else if (chunk.isSetStatistics() && chunk.statistics.nan_count > 0) {
                    // A NaN spoils both extremes, on purpose: readers disagree on where it sorts.
                    chunk.setStatistics(new Statistics()
                            .setNull_count(chunk.statistics.null_count)
                            .setNan_count(chunk.statistics.nan_count));
                }
            }
        }
    }
}

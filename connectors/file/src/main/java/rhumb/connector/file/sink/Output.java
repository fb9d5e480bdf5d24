package rhumb.connector.file.sink;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.connector.file.csv.DelimitedWriter;
import rhumb.connector.file.json.JsonWriter;
import rhumb.connector.file.parquet.ParquetWriter;
import rhumb.connector.file.rows.RowWriter;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.option.Options;

/**
 * Where one table's rows go, and in what form.
 *
 * @param columns those of the files, which take the input's by name
 * @param geometry the name of a feature's geometry or of the point that is split, or empty
 * @param order the position in the input of the column that rows are ordered by, or -1
 */
record Output(
        CatalogTable input,
        Options options,
        String folder,
        List<Column> columns,
        List<Column> partitions,
        String geometry,
        int order)
        implements Serializable {
    Format format() {
        return options.get(SinkOptions.FORMAT);
    }

    Output withColumns(List<Column> others) {
        return new Output(input, options, folder, others, partitions, geometry, order);
    }

    /** The files' columns as a table. */
    CatalogTable stored() {
        return new CatalogTable(input.catalog(), input.id(), columns, List.of(), null);
    }

    String extension() {
        String ending = format().extension() + (options.get(SinkOptions.FEATURE_LINES) ? "l" : "");
        return format() == Format.PARQUET || codec() == SinkOptions.Codec.NONE
                ? ending
                : ending + (codec() == SinkOptions.Codec.GZIP ? ".gz" : ".zst");
    }

    /** The stream that a file's writer writes to. */
    OutputStream compressing(OutputStream file) throws IOException {
        if (format() == Format.PARQUET || codec() == SinkOptions.Codec.NONE) {
            return file;
        }
        return codec() == SinkOptions.Codec.GZIP
                ? new GZIPOutputStream(file, 1 << 16)
                : new ZstdOutputStream(file).setChecksum(true);
    }

    RowWriter writer(OutputStream out) throws IOException {
        String lineEnd = options.find(SinkOptions.LINE_END).orElse("\n");
        int shape = columns.stream().map(Column::name).toList().indexOf(geometry);
        return switch (format()) {
            case PARQUET ->
                new ParquetWriter(
                        columns,
                        pageCodec(),
                        options.find(SinkOptions.ROW_GROUP_ROWS)
                                .orElse(order < 0 ? SinkOptions.ROW_GROUP : SinkOptions.ORDERED_ROW_GROUP),
                        out);
            case JSON -> new JsonWriter(columns, JsonWriter.Form.OBJECTS, shape, options, lineEnd, out);
            case GEOJSON ->
                new JsonWriter(
                        columns,
                        options.get(SinkOptions.FEATURE_LINES) ? JsonWriter.Form.FEATURES : JsonWriter.Form.COLLECTION,
                        shape,
                        options,
                        lineEnd,
                        out);
            case CSV, TEXT -> {
                boolean split = options.has(FileOptions.LONGITUDE_COLUMN);
                DelimitedWriter csv = new DelimitedWriter(
                        split ? SplitPoints.columns(columns, shape, options) : columns,
                        format(),
                        options,
                        lineEnd,
                        out);
                if (options.get(SinkOptions.HEADER)) {
                    csv.writeHeader();
                }
                yield split ? new SplitPoints(csv, shape, columns.get(shape)) : csv;
            }
        };
    }

    private SinkOptions.Codec codec() {
        return options.find(SinkOptions.CODEC)
                .orElse(format() == Format.PARQUET ? SinkOptions.Codec.SNAPPY : SinkOptions.Codec.NONE);
    }

    private CompressionCodec pageCodec() {
        return switch (codec()) {
            case NONE -> CompressionCodec.UNCOMPRESSED;
            case LZ4 -> CompressionCodec.LZ4_RAW;
            case SNAPPY, GZIP, ZSTD -> CompressionCodec.valueOf(codec().name());
        };
    }
}

package rhumb.connector.file.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import rhumb.connector.file.rows.FileExceptions;

/** A file's footer, checked against the file's size. */
record ParquetFile(Path path, FileMetaData footer, GeoMetadata geo, FileSchema schema) {
    static final String MAGIC = "PAR1";
    static final String RESTORE = " Get a whole copy of the file, or move it away.";
    private static final int TAIL = 8;

    static ParquetFile open(Path path) {
        try (SeekableByteChannel file = Files.newByteChannel(path)) {
            return read(path, file);
        } catch (IOException e) {
            throw FileExceptions.unreadable(path, e);
        }
    }

    private static ParquetFile read(Path path, SeekableByteChannel file) throws IOException {
        long size = file.size();
        String head = new String(bytes(file, 0, (int) Math.min(size, MAGIC.length())), UTF_8);
        if (head.equals("PARE")) {
            throw FileExceptions.unreadable(path, "byte 0", "It is encrypted, and Rhumb reads no encrypted Parquet.");
        } else if (!MAGIC.startsWith(head)) {
            throw FileExceptions.unreadable(
                    path, "byte 0", "It does not start with PAR1, so it is damaged or not Parquet.");
        } else if (size < MAGIC.length() + TAIL
                || !MAGIC.equals(new String(bytes(file, size - MAGIC.length(), MAGIC.length()), UTF_8))) {
            throw FileExceptions.unreadable(
                    path,
                    "byte " + size,
                    "It ends there without a footer, so it is cut off or still being written." + RESTORE);
        }
        int length = ByteBuffer.wrap(bytes(file, size - TAIL, Integer.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
        long start = size - TAIL - length;
        if (length <= 0 || start < MAGIC.length()) {
            throw FileExceptions.unreadable(
                    path,
                    "byte " + (size - TAIL),
                    "The footer's length is impossible, so the file is damaged." + RESTORE);
        }
        String place = "the footer at byte " + start;
        try {
            return checked(path, Util.readFileMetaData(new ByteArrayInputStream(bytes(file, start, length))), start);
        } catch (IllegalArgumentException e) {
            throw FileExceptions.unreadable(path, place, e.getMessage() + ".", e);
        } catch (IOException | RuntimeException e) {
            throw FileExceptions.unreadable(path, place, "It cannot be decoded, so the file is damaged." + RESTORE, e);
        }
    }

    private static ParquetFile checked(Path path, FileMetaData footer, long dataEnd) {
        Map<String, String> properties = new HashMap<>();
        for (KeyValue property : footer.isSetKey_value_metadata() ? footer.key_value_metadata : List.<KeyValue>of()) {
            properties.put(property.key, String.valueOf(property.value));
        }
        GeoMetadata geo = new GeoMetadata(properties);
        FileSchema schema = new FileSchema(footer.schema, geo);
        long rows = 0;
        for (RowGroup group : footer.row_groups) {
            rows += group.num_rows;
            require(group.columns.size() == schema.leaves().size(), "a row group lacks a column");
            for (Field.Leaf leaf : schema.leaves()) {
                ColumnChunk chunk = group.columns.get(leaf.index());
                if (chunk.isSetCrypto_metadata() || chunk.isSetFile_path()) {
                    throw new IllegalArgumentException(
                            "Column " + leaf.path() + " is encrypted or kept in another file, and Rhumb reads neither");
                }
                ColumnMetaData column = chunk.meta_data;
                require(
                        column.type == leaf.element().type && column.path_in_schema.equals(leaf.path()),
                        "a row group's columns are not the schema's");
                require(
                        Pages.start(column) >= 0
                                && column.total_compressed_size >= 0
                                && Pages.start(column) + column.total_compressed_size <= dataEnd,
                        "a column lies outside the file");
                require(
                        leaf.repeated() > 0 || column.num_values == group.num_rows,
                        "a row group's columns differ in length");
            }
        }
        require(rows == footer.num_rows, "its row groups do not add up to its rows");
        return new ParquetFile(path, footer, geo, schema);
    }

    private static void require(boolean sound, String otherwise) {
        if (!sound) {
            throw new IllegalArgumentException("The file is damaged: " + otherwise);
        }
    }

    private static byte[] bytes(SeekableByteChannel file, long position, int length) throws IOException {
        byte[] bytes = new byte[length];
        IOUtils.readFully(file.position(position), ByteBuffer.wrap(bytes));
        return bytes;
    }
}

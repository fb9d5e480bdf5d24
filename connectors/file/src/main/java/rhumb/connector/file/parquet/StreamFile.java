package rhumb.connector.file.parquet;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** A stream as the file that parquet-java writes, whose footer can be amended before it goes out. */
final class StreamFile extends PositionOutputStream implements OutputFile {
    private static final int TAIL = Integer.BYTES + ParquetFile.MAGIC.length();

    private final OutputStream file;
    private OutputStream out;
    private long position;

    StreamFile(OutputStream file) {
        this.file = file;
        this.out = file;
    }

    /** Ends the writer's file, with these properties and these changes in its footer. */
    void end(ParquetFileWriter writer, Map<String, String> properties, Consumer<FileMetaData> amend)
            throws IOException {
        ByteArrayOutputStream held = new ByteArrayOutputStream();
        out = held;
        writer.end(properties);
        ByteBuffer end = ByteBuffer.wrap(held.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
        int tail = end.limit() - TAIL;
        int start = tail - end.getInt(tail);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(end.array(), start, tail - start));
        amend.accept(footer);
        held.reset();
        Util.writeFileMetaData(footer, held);
        file.write(end.array(), 0, start);
        held.writeTo(file);
        file.write(end.putInt(tail, held.size()).array(), tail, TAIL);
    }

    @Override
    public void write(int value) throws IOException {
        out.write(value);
        position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
        position += length;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public PositionOutputStream create(long blockSize) {
        return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
        return this;
    }

    @Override
    public boolean supportsBlockSize() {
        return false;
    }

    @Override
    public long defaultBlockSize() {
        return 0;
    }
}

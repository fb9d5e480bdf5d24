package rhumb.connector.s3;

import java.io.IOException;
import org.apache.flink.core.fs.FSDataOutputStream;

/** A {@link NewFile}. Flink counts on a checkpoint's file only once it is closed. */
final class FlinkOutput extends FSDataOutputStream {
    private final NewFile file;

    FlinkOutput(NewFile file) {
        this.file = file;
    }

    @Override
    public long getPos() {
        return file.size();
    }

    @Override
    public void write(int value) throws IOException {
        file.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        file.write(bytes, offset, length);
    }

    @Override
    public void flush() {}

    @Override
    public void sync() {}

    @Override
    public void close() throws IOException {
        file.close();
    }
}

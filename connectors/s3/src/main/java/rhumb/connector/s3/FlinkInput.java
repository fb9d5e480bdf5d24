package rhumb.connector.s3;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.flink.core.fs.FSDataInputStream;

/** A {@link Download} with a buffer, since Flink reads state a few bytes at a time and seeks between them. */
final class FlinkInput extends FSDataInputStream {
    private final Download download;
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).limit(0);

    FlinkInput(Download download) {
        this.download = download;
    }

    @Override
    public void seek(long position) {
        long start = download.position() - buffer.limit();
        if (position >= start && position <= download.position()) {
            buffer.position((int) (position - start));
        } else {
            download.position(position);
            buffer.limit(0);
        }
    }

    @Override
    public long getPos() {
        return download.position() - buffer.remaining();
    }

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(buffer.get()) : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, buffer.remaining());
        buffer.get(bytes, offset, count);
        return count;
    }

    private boolean fill() throws IOException {
        if (!buffer.hasRemaining()) {
            try {
                download.read(buffer.clear());
            } finally {
                buffer.flip();
            }
        }
        return buffer.hasRemaining();
    }

    @Override
    public void close() {
        download.close();
    }
}

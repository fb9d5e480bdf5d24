package rhumb.connector.file.parquet;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/**
 * The pages of one column chunk as they are stored, one in memory at a time. parquet-java's file reader holds a whole row
 * group, which another writer may have made larger than the heap.
 */
final class Pages {
    private final SeekableByteChannel channel;
    private final long unpackedSize;
    private final long end;
    private final InputStream in;
    private long fetched;
    private long start;

    Pages(SeekableByteChannel channel, ColumnMetaData chunk) {
        this.channel = channel;
        this.start = start(chunk);
        this.fetched = start;
        this.end = start + chunk.total_compressed_size;
        this.unpackedSize = chunk.total_uncompressed_size;
        this.in = new BufferedInputStream(new Chunk(), channel instanceof FileChannel ? 2048 : requestSize(chunk));
    }

    /** In an object store each read is a request. */
    private static int requestSize(ColumnMetaData chunk) {
        return (int) Math.max(1, Math.min(chunk.total_compressed_size, 1 << 19));
    }

    static long start(ColumnMetaData chunk) {
        boolean dictionaryFirst = chunk.dictionary_page_offset > 0
                && (chunk.dictionary_page_offset < chunk.data_page_offset || chunk.data_page_offset == 0);
        return dictionaryFirst ? chunk.dictionary_page_offset : chunk.data_page_offset;
    }

    private static int checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    /** Where the current page starts in the file. */
    long offset() {
        return start;
    }

    PageHeader nextHeader() throws IOException {
        start = end - in.available();
        if (start == end) {
            throw new EOFException("the column ends before its last value");
        }
        PageHeader header;
        try {
            header = Util.readPageHeader(in);
        } catch (IOException e) {
            throw new IOException("the page's header cannot be decoded", e);
        }
        if (header.compressed_page_size > in.available() || header.uncompressed_page_size > unpackedSize) {
            throw new IOException("the page claims to be larger than its column");
        }
        return header;
    }

    byte[] body(PageHeader header) throws IOException {
        byte[] body = new byte[header.compressed_page_size];
        if (in.readNBytes(body, 0, body.length) < body.length) {
            throw new EOFException("the file ends inside the page");
        } else if (header.isSetCrc() && header.crc != checksum(body)) {
            throw new IOException("the page does not match its checksum");
        }
        return body;
    }

    /** Reads by position, so that all columns share the channel, and several threads that of a local file. */
    private final class Chunk extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            ByteBuffer into = ByteBuffer.wrap(bytes, offset, (int) Math.min(Math.min(length, 1 << 20), end - fetched));
            int count = fetched == end
                    ? -1
                    : channel instanceof FileChannel local
                            ? local.read(into, fetched)
                            : channel.position(fetched).read(into);
            fetched += Math.max(count, 0);
            return count;
        }

        @Override
        public int available() {
            return (int) Math.min(end - fetched, Integer.MAX_VALUE);
        }
    }
}

package rhumb.connector.file.parquet;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;

/**
 * The compression of pages. parquet-java's own codecs go through Hadoop's, which lack Brotli and add a quarter of a second
 * to each command's start.
 */
final class Codecs {
    static final Set<CompressionCodec> UNREADABLE = Set.of(CompressionCodec.LZO, CompressionCodec.LZ4);

    private Codecs() {}

    record PageCompressor(CompressionCodec codec) implements BytesInputCompressor {
        @Override
        public BytesInput compress(BytesInput page) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream(Math.toIntExact(page.size()));
            page.writeAllTo(bytes);
            return BytesInput.from(Codecs.compress(codec, bytes.toByteArray()));
        }

        @Override
        public CompressionCodecName getCodecName() {
            return CompressionCodecName.fromParquet(codec);
        }

        @Override
        public void release() {}
    }

    private static byte[] compress(CompressionCodec codec, byte[] page) throws IOException {
        return switch (codec) {
            case UNCOMPRESSED -> page;
            case SNAPPY -> compress(new SnappyCompressor(), page);
            case LZ4_RAW -> compress(new Lz4Compressor(), page);
            case ZSTD -> Zstd.compress(page);
            case GZIP -> {
                ByteArrayOutputStream packed = new ByteArrayOutputStream();
                try (OutputStream out = new GZIPOutputStream(packed)) {
                    out.write(page);
                }
                yield packed.toByteArray();
            }
            default -> throw new IllegalStateException(codec + " is not written");
        };
    }

    /** Unpacks the bytes from the offset on, which must come to the given size. */
    static byte[] decompress(CompressionCodec codec, byte[] packed, int offset, int size) throws IOException {
        int length = packed.length - offset;
        if (codec == CompressionCodec.UNCOMPRESSED || length == 0) {
            return offset == 0 ? packed : Arrays.copyOfRange(packed, offset, packed.length);
        }
        byte[] page = new byte[size];
        long unpacked = switch (codec) {
            case SNAPPY -> new SnappyDecompressor().decompress(packed, offset, length, page, 0, size);
            case LZ4_RAW -> new Lz4Decompressor().decompress(packed, offset, length, page, 0, size);
            case ZSTD -> Zstd.decompressByteArray(page, 0, size, packed, offset, length);
            default -> {
                InputStream bytes = new ByteArrayInputStream(packed, offset, length);
                try (InputStream in =
                        codec == CompressionCodec.GZIP ? new GZIPInputStream(bytes) : new BrotliInputStream(bytes)) {
                    // Reading to the end checks the stream's own checksum.
                    yield in.readNBytes(page, 0, size) + (in.read() < 0 ? 0L : 1L);
                }
            }
        };
        if (unpacked != size) {
            throw new IOException("the page does not unpack to the " + size + " bytes that its header promises");
        }
        return page;
    }

    private static byte[] compress(Compressor compressor, byte[] page) {
        byte[] packed = new byte[compressor.maxCompressedLength(page.length)];
        return Arrays.copyOf(packed, compressor.compress(page, 0, page.length, packed, 0, packed.length));
    }
}

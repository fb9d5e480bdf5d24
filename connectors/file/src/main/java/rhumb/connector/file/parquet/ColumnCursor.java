package rhumb.connector.file.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.function.Function;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * Walks one column chunk, entry by entry. A dictionary's values are converted once. Plain values are read in place, which
 * is over a third faster than parquet-java's column reader; the rarer encodings are the library's.
 */
final class ColumnCursor {
    private interface Numbers {
        int next() throws IOException;
    }

    private static final Numbers ZEROS = () -> 0;

    private final Field.Leaf leaf;
    private final int defined;
    private final Function<ValuesReader, Object> decoder;
    private final Pages pages;
    private final CompressionCodec codec;
    private long leftInChunk;
    private int leftInPage;
    private Object[] dictionary = {};
    private Numbers repetitions = ZEROS;
    private Numbers definitions = ZEROS;
    private Numbers indexes = ZEROS;
    private @Nullable ValuesReader values;
    private int repetition;
    private int definition;

    /** The cursor stands before the first entry. */
    ColumnCursor(SeekableByteChannel channel, Field.Leaf leaf, ColumnMetaData chunk) {
        this.leaf = leaf;
        this.defined = leaf.defined();
        this.decoder = leaf.meaning().decoder();
        this.pages = new Pages(channel, chunk);
        this.codec = chunk.codec;
        this.leftInChunk = chunk.num_values;
    }

    /** The column as parquet-java's encodings need it described. */
    private static ColumnDescriptor descriptor(Field.Leaf leaf) {
        Type type = leaf.element().type;
        PrimitiveType stored = Types.optional(
                        PrimitiveType.PrimitiveTypeName.valueOf(type == Type.BYTE_ARRAY ? "BINARY" : type.name()))
                .length(leaf.element().type_length)
                .named(leaf.element().name);
        return new ColumnDescriptor(leaf.path().toArray(String[]::new), stored, leaf.repeated(), leaf.defined());
    }

    long pageOffset() {
        return pages.offset();
    }

    /** Zero after the last entry. */
    int repetition() {
        return repetition;
    }

    /** Negative after the last entry. */
    int definition() {
        return definition;
    }

    /** Gives the entry's value, and moves to the next. */
    @Nullable
    Object take() throws IOException {
        Object value = null;
        if (definition == defined) {
            value = values == null ? dictionary[indexes.next()] : decoder.apply(values);
        } else if (definition < 0 || definition > defined) {
            throw new IOException("the column has no value for the row");
        }
        advance();
        return value;
    }

    void advance() throws IOException {
        if (leftInChunk-- <= 0) {
            repetition = 0;
            definition = -1;
            return;
        }
        while (leftInPage <= 0) {
            readPage();
        }
        leftInPage--;
        if (defined > 0) {
            repetition = repetitions == ZEROS ? 0 : repetitions.next();
            definition = definitions.next();
        }
    }

    private void readPage() throws IOException {
        PageHeader header = pages.nextHeader();
        byte[] body = pages.body(header);
        int size = header.uncompressed_page_size;
        switch (header.type) {
            case DICTIONARY_PAGE ->
                readDictionary(header.dictionary_page_header.num_values, Codecs.decompress(codec, body, 0, size));
            case DATA_PAGE -> start(header.data_page_header, Codecs.decompress(codec, body, 0, size));
            case DATA_PAGE_V2 -> start(header.data_page_header_v2, body, size);
            case INDEX_PAGE -> {}
        }
    }

    private void readDictionary(int count, byte[] page) throws IOException {
        if (count > page.length + 1) {
            throw new IOException("the dictionary claims more values than it has bytes");
        }
        ValuesReader plain = plain(page, 0);
        dictionary = new Object[count];
        Arrays.setAll(dictionary, index -> decoder.apply(plain));
    }

    private void start(DataPageHeader header, byte[] page) throws IOException {
        leftInPage = header.num_values;
        ByteBufferInputStream in = stream(page, 0, page.length);
        if (leaf.repeated() > 0) {
            repetitions = reader(header.repetition_level_encoding, ValuesType.REPETITION_LEVEL, in)::readInteger;
        }
        if (defined > 0) {
            definitions = reader(header.definition_level_encoding, ValuesType.DEFINITION_LEVEL, in)::readInteger;
        }
        startValues(header.encoding, page, (int) in.position());
    }

    private void start(DataPageHeaderV2 header, byte[] body, int size) throws IOException {
        leftInPage = header.num_values;
        int first = header.repetition_levels_byte_length;
        int levels = first + header.definition_levels_byte_length;
        if (leaf.repeated() > 0) {
            repetitions = runs(BytesUtils.getWidthFromMaxInt(leaf.repeated()), body, 0, first);
        }
        definitions = runs(BytesUtils.getWidthFromMaxInt(defined), body, first, levels);
        startValues(
                header.encoding,
                Codecs.decompress(
                        header.is_compressed ? codec : CompressionCodec.UNCOMPRESSED, body, levels, size - levels),
                0);
    }

    private void startValues(Encoding encoding, byte[] page, int offset) throws IOException {
        if (encoding == Encoding.PLAIN || offset == page.length) {
            values = plain(page, offset);
        } else if (encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY) {
            values = null;
            indexes = page[offset] == 0 ? ZEROS : runs(page[offset], page, offset + 1, page.length);
        } else {
            values = reader(encoding, ValuesType.VALUES, stream(page, offset, page.length));
        }
    }

    private ValuesReader reader(Encoding encoding, ValuesType role, ByteBufferInputStream in) throws IOException {
        ValuesReader reader =
                org.apache.parquet.column.Encoding.valueOf(encoding.name()).getValuesReader(descriptor(leaf), role);
        reader.initFromPage(leftInPage, in);
        return reader;
    }

    private ValuesReader plain(byte[] page, int offset) {
        return new PlainValues(
                page,
                offset,
                switch (leaf.element().type) {
                    case INT96 -> 12;
                    case FIXED_LEN_BYTE_ARRAY -> leaf.element().type_length;
                    default -> PlainValues.LENGTH_BEFORE_EACH;
                });
    }

    private static Numbers runs(int width, byte[] bytes, int from, int to) {
        return new RunLengthBitPackingHybridDecoder(width, stream(bytes, from, to))::readInt;
    }

    private static ByteBufferInputStream stream(byte[] bytes, int from, int to) {
        return ByteBufferInputStream.wrap(
                ByteBuffer.wrap(bytes, from, to - from).slice());
    }
}

package rhumb.cdc.links;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.value.Unreadable;
import rhumb.core.event.ValueCodec;
import rhumb.core.table.Column;
import rhumb.core.type.DataType;

/**
 * A kept row as bytes: its clear values, then a nonce and its sealed ones. Columns that are not kept read as null.
 *
 * <p>The nonce has 12 bytes. The sealed values are in AES-CTR, under a key from PBKDF2 with 100,000 rounds of SHA-256.
 * Each value has a byte before it: 0 for null, 1 for a value, 2 for the reason why it could not be read.
 */
final class RowCodec {
    private static final byte NULL = 0;
    private static final byte VALUE = 1;
    private static final byte UNREADABLE = 2;

    private final DataType[] types;
    private final int[] clear;
    private final int[] sealed;
    private final @Nullable Seal seal;
    private final DataInputDeserializer in = new DataInputDeserializer();

    /** Without the layout's own seal, its sealed values read as null. */
    RowCodec(RowLayout layout, @Nullable Seal seal) {
        types = layout.table().columns().stream().map(Column::type).toArray(DataType[]::new);
        clear = layout.table().indexesOf(layout.clear());
        sealed = layout.table().indexesOf(layout.sealed());
        this.seal = seal != null && seal.name().equals(layout.seal()) ? seal : null;
    }

    boolean readsAll() {
        return sealed.length == 0 || seal != null;
    }

    void write(@Nullable Object[] row, DataOutputSerializer out) throws IOException {
        out.clear();
        write(row, clear, out);
        if (sealed.length > 0) {
            int from = out.length();
            out.write(requireNonNull(seal).newNonce());
            write(row, sealed, out);
            seal.apply(out.getSharedBuffer(), from, out.length());
        }
    }

    @Nullable
    Object[] read(ByteBuffer bytes) throws IOException {
        @Nullable Object[] row = new Object[types.length];
        int end = bytes.arrayOffset() + bytes.limit();
        in.setBuffer(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        read(row, clear);
        if (seal != null) {
            byte[] rest = Arrays.copyOfRange(bytes.array(), in.getPosition(), end);
            seal.apply(rest, 0, rest.length);
            in.setBuffer(rest, Seal.NONCE_BYTES, rest.length - Seal.NONCE_BYTES);
            read(row, sealed);
        }
        return row;
    }

    private void write(@Nullable Object[] row, int[] columns, DataOutputSerializer out) throws IOException {
        for (int column : columns) {
            Object value = row[column];
            if (value == null) {
                out.writeByte(NULL);
            } else if (value instanceof Unreadable unreadable) {
                out.writeByte(UNREADABLE);
                ValueCodec.writeText(unreadable.problem(), out);
            } else {
                out.writeByte(VALUE);
                ValueCodec.write(types[column], value, out);
            }
        }
    }

    private void read(@Nullable Object[] row, int[] columns) throws IOException {
        for (int column : columns) {
            row[column] = switch (in.readByte()) {
                case VALUE -> ValueCodec.read(types[column], in);
                case UNREADABLE -> new Unreadable(ValueCodec.readText(in));
                default -> null;
            };
        }
    }
}

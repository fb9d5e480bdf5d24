package rhumb.connector.mysql.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.value.Unreadable;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.core.table.CatalogTable;

/** Decodes the rows of one table straight from the packets of a result set. It keeps none of them, and serves one thread. */
public final class ResultRowDecoder {
    private static final byte NULL = (byte) 251;

    private final CatalogTable table;
    private final Converter[] converters;

    private int position;

    public ResultRowDecoder(MySqlTable definition, CatalogTable table) {
        this.table = table;
        this.converters = Converter.allOf(definition, table, null);
    }

    /** The expressions that the SELECT must start with. They name each column, since {@code *} leaves invisible ones out. */
    public List<String> selectList() {
        return selectList(table.columnNames().stream().map(Identifiers::quote).toList());
    }

    /** The same, where each column is given by an expression. */
    public List<String> selectList(List<String> sources) {
        return IntStream.range(0, converters.length)
                .mapToObj(i -> converters[i].select(sources.get(i)))
                .toList();
    }

    /** A value that cannot travel reads as an {@link Unreadable}. */
    public @Nullable Object[] read(byte[] packet, int start) {
        @Nullable Object[] row = new Object[converters.length];
        int at = start;
        for (int i = 0; i < row.length; i++) {
            int length = packet[at];
            if (length >= 0) {
                at++;
            } else if (length == NULL) {
                at++;
                continue;
            } else {
                length = (int) Bytes.packed(packet, at);
                at += Bytes.packedSize(packet[at]);
            }
            try {
                row[i] = converters[i].fromText(packet, at, length);
            } catch (BadValueException e) {
                row[i] = e.placeholder();
            }
            at += length;
        }
        position = at;
        return row;
    }

    /** As {@link #readExtra}, for an integer. */
    public long readExtraNumber(byte[] packet) {
        int start = position + 1;
        position = start + packet[position];
        return packet[start] == '-'
                ? -Bytes.digits(packet, start + 1, position)
                : Bytes.digits(packet, start, position);
    }

    /** The next of the ASCII values, never null, that follow the table's own in the packet just read. */
    public String readExtra(byte[] packet) {
        int length = (int) Bytes.packed(packet, position);
        position += Bytes.packedSize(packet[position]) + length;
        return new String(packet, position - length, length, ISO_8859_1);
    }
}

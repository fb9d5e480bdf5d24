package rhumb.connector.mysql.value;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.value.Unreadable;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.JobException;

/** Decodes the row images of one table straight from a rows event's bytes. It keeps none of them, and serves one thread. */
public final class RowImageDecoder {
    private static final int PARTIAL_JSON = 1;
    private static final int NO_BITMAP = -1;

    private final CatalogTable table;
    private final Converter[] converters;
    private final int[] sizes;

    private final int bitmapBytes;
    private final int jsonColumns;
    private final boolean[] skipped;

    private int position;

    /**
     * Takes the column types and the metadata block as the TABLE_MAP event holds them, without their lengths.
     * Columns that are not wanted read as null, and a value that cannot travel as an {@link Unreadable}.
     *
     * @throws JobException if they do not describe the table
     */
    public RowImageDecoder(
            MySqlTable definition,
            CatalogTable table,
            Predicate<String> wanted,
            byte[] columnTypes,
            byte[] metadata,
            CharacterSets charsets) {
        List<TableMapLayout.Field> fields = TableMapLayout.match(definition, columnTypes, metadata);
        this.table = table;
        this.converters = Converter.allOf(definition, table, charsets);
        this.sizes = fields.stream().mapToInt(TableMapLayout.Field::size).toArray();

        this.skipped = new boolean[sizes.length];
        for (int i = 0; i < sizes.length; i++) {
            if (fields.get(i).isOldTemporal() && converters[i] instanceof TemporalConverter temporal) {
                converters[i] = (bytes, offset, length) -> temporal.fromOldBinlog(bytes, offset);
            }
            skipped[i] = !wanted.test(table.columns().get(i).name());
        }

        this.bitmapBytes = (sizes.length + 7) / 8;
        this.jsonColumns = (int)
                Arrays.stream(converters).filter(BinaryJson.class::isInstance).count();
    }

    /**
     * Checks that an event's images hold every column.
     *
     * @param offset where the event's column count is
     * @param bitmaps 2 for an update, else 1
     * @return where the first row starts
     */
    public int readColumnBitmaps(byte[] event, int offset, int bitmaps) {
        int at = offset + Bytes.packedSize(event[offset]);
        if (at + bitmaps * bitmapBytes > event.length || Bytes.packed(event, offset) != sizes.length) {
            throw damaged();
        }
        for (int bitmap = 0; bitmap < bitmaps; bitmap++, at += bitmapBytes) {
            for (int i = 0; i < sizes.length; i++) {
                if (!Bytes.bit(event, at, i)) {
                    throw new JobException("cannot read the binlog of " + table.id() + ": a row lacks the column \""
                            + table.columns().get(i).name() + "\", since its session wrote partial row images.\n"
                            + "  Run SET PERSIST binlog_row_image = FULL, see that no session sets it otherwise,"
                            + " and run with --from-scratch.");
                }
            }
        }
        return at;
    }

    /** Where the image that was last read ends. */
    public int position() {
        return position;
    }

    /** Reads the image at {@code offset}, which must end by {@code end}. */
    public @Nullable Object[] read(byte[] event, int offset, int end) {
        @Nullable Object[] row = new Object[sizes.length];
        position = offset;
        return fill(row, event, end, NO_BITMAP, row);
    }

    /** Reads the second image of a PARTIAL_UPDATE_ROWS event, whose JSON values may be changes to those of the first. */
    public @Nullable Object[] readPartialAfter(byte[] event, int offset, int end, @Nullable Object[] before) {
        return fill(new Object[sizes.length], event, end, readValueOptions(event, offset, end), before);
    }

    /** Returns where the bitmap is that has a bit for each JSON column, set if its value is a list of changes. */
    private int readValueOptions(byte[] event, int offset, int end) {
        position = offset;
        int options = event[take(1, end)];
        if ((options & ~PARTIAL_JSON) != 0) {
            throw damaged();
        }
        return options == PARTIAL_JSON ? take((jsonColumns + 7) / 8, end) : NO_BITMAP;
    }

    private @Nullable Object[] fill(
            @Nullable Object[] row, byte[] event, int end, int partials, @Nullable Object[] before) {
        int nulls = take(bitmapBytes, end);
        int jsonIndex = 0;

        for (int i = 0; i < row.length; i++) {
            Converter converter = converters[i];
            boolean partial =
                    partials != NO_BITMAP && converter instanceof BinaryJson && Bytes.bit(event, partials, jsonIndex++);
            if (Bytes.bit(event, nulls, i)) {
                continue;
            }
            long length = lengthOf(i, event, end);
            int at = take(length, end);
            if (skipped[i]) {
                continue;
            }
            try {
                row[i] = partial
                        ? patch((BinaryJson) converter, before[i], event, at, (int) length)
                        : converter.fromBinlog(event, at, (int) length);
            } catch (BadValueException e) {

                row[i] = e.placeholder();
            }
        }

        return row;
    }

    private static Object patch(BinaryJson json, @Nullable Object before, byte[] event, int at, int length) {
        if (before == null) {
            throw BinaryJson.damaged("a partial update of NULL");
        }
        return before instanceof String document ? JsonDiffs.apply(document, event, at, at + length, json) : before;
    }

    private long lengthOf(int column, byte[] event, int end) {
        int size = sizes[column];
        return size >= 0 ? size : Bytes.littleEndian(event, take(-size, end), -size);
    }

    private int take(long length, int end) {
        int start = position;
        if (length > (long) end - start) {
            throw damaged();
        }
        position = start + (int) length;
        return start;
    }

    private JobException damaged() {
        return new JobException("cannot read the binlog of " + table.id() + ": a rows event is damaged.\n"
                + "  Check the binlog with mysqlbinlog --verify-binlog-checksum, and run with --from-scratch.");
    }
}

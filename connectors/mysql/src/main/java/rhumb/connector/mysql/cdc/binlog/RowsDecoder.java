package rhumb.connector.mysql.cdc.binlog;

import java.sql.SQLException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.value.CharacterSets;
import rhumb.connector.mysql.value.RowImageDecoder;
import rhumb.core.table.CatalogTable;

/** Decodes the rows events that follow one TABLE_MAP. */
public final class RowsDecoder {
    private static final int NUMBER_AND_FLAGS = 8;
    private static final int FIRST_TYPE_WITH_EXTRAS = 30;

    /** An insert has no row before it, and a delete none after it. */
    public interface Receiver {
        void changed(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after, int imageBytes)
                throws SQLException, InterruptedException;
    }

    private final TableMap map;
    private final RowImageDecoder images;

    public RowsDecoder(
            MySqlTable schema,
            CatalogTable table,
            Predicate<String> wanted,
            TableMap map,
            CharacterSets characterSets) {
        this.map = map;
        images = new RowImageDecoder(schema, table, wanted, map.columnTypes, map.metadata, characterSets);
    }

    public boolean fits(TableMap other) {
        return map == other;
    }

    public void decode(BinlogEvent event, Receiver receiver) throws SQLException, InterruptedException {
        EventCursor body = event.body().skip(NUMBER_AND_FLAGS);
        if (event.typeCode() >= FIRST_TYPE_WITH_EXTRAS) {
            body.skip(body.fixed(2) - 2);
        }
        EventKind kind = event.kind();
        boolean hasBefore = kind != EventKind.WRITE_ROWS;
        boolean hasAfter = kind != EventKind.DELETE_ROWS;
        byte[] bytes = event.bytes();
        int end = event.end();
        for (int at = images.readColumnBitmaps(bytes, body.index(), hasBefore && hasAfter ? 2 : 1); at < end; ) {
            int start = at;
            @Nullable Object[] before = null;
            @Nullable Object[] after = null;
            if (hasBefore) {
                before = images.read(bytes, at, end);
                at = images.position();
            }
            if (hasAfter) {
                after = before != null && kind == EventKind.PARTIAL_UPDATE_ROWS
                        ? images.readPartialAfter(bytes, at, end, before)
                        : images.read(bytes, at, end);
                at = images.position();
            }
            // A partial image is small, and the row made from it as large as the one before.
            receiver.changed(before, after, kind == EventKind.PARTIAL_UPDATE_ROWS ? 2 * (at - start) : at - start);
        }
    }
}

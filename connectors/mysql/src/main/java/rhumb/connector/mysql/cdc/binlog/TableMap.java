package rhumb.connector.mysql.cdc.binlog;

import java.util.Arrays;
import rhumb.core.table.TableId;

/** A TABLE_MAP event. A reader gives the same instance for as long as the server repeats the same bytes. */
public final class TableMap {
    private static final int NUMBER_AND_FLAGS = 8;

    private final BinlogEvent event;
    private final TableId id;
    final byte[] columnTypes;
    final byte[] metadata;

    TableMap(BinlogEvent view) {
        event = view.copy();
        EventCursor body = event.body().skip(NUMBER_AND_FLAGS);
        String database = body.text(body.packed());
        String table = body.skip(1).text(body.packed());
        id = TableId.of(database, table);
        columnTypes = body.skip(1).bytes(body.packed());
        metadata = body.bytes(body.packed());
    }

    boolean isRepeatedBy(BinlogEvent other) {
        return Arrays.equals(
                event.bytes(),
                BinlogEvent.HEADER_BYTES,
                event.end(),
                other.bytes(),
                other.start() + BinlogEvent.HEADER_BYTES,
                other.end());
    }

    public TableId id() {
        return id;
    }
}

package rhumb.connector.mysql.cdc.stream;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.value.Unreadable;
import rhumb.connector.mysql.cdc.binlog.BinlogEvent;
import rhumb.connector.mysql.cdc.binlog.RowsDecoder;
import rhumb.connector.mysql.cdc.binlog.TableMap;
import rhumb.connector.mysql.cdc.links.LinkGraph;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.value.VirtualColumns;
import rhumb.core.table.CatalogTable;

/** Decodes the rows events of one table under one schema. */
final class LoggedRows {
    private final BinlogContext context;
    private final MySqlTable schema;
    private final CatalogTable table;
    private final Predicate<String> wanted;
    /** The binlog has these as the writer's time zone gave them, and a snapshot as UTC does. */
    private final @Nullable VirtualColumns zoned;

    private @Nullable RowsDecoder decoder;

    LoggedRows(BinlogContext context, MySqlTable schema, CatalogTable table, Predicate<String> wanted) {
        this.context = context;
        this.schema = schema;
        this.table = table;
        this.wanted = wanted;
        VirtualColumns columns = VirtualColumns.dependingOnZone(schema, table);
        zoned = columns.isEmpty() || !context.plan().captures(schema.id()) ? null : columns;
    }

    LoggedRows(BinlogContext context, LinkGraph.Member member) {
        this(context, member.schema(), member.table(), member.needed()::contains);
    }

    void read(TableMap map, BinlogEvent event, RowsDecoder.Receiver receiver)
            throws SQLException, InterruptedException {
        if (decoder == null || !decoder.fits(map)) {
            decoder =
                    new RowsDecoder(schema, table, wanted, map, context.access().characterSets());
        }
        if (zoned == null) {
            decoder.decode(event, receiver);
            return;
        }
        List<Change> changes = new ArrayList<>();
        decoder.decode(event, (before, after, bytes) -> changes.add(new Change(before, after, bytes)));
        zoned.compute(
                context.connection(),
                changes.stream()
                        .<@Nullable Object[]>flatMap(change -> Stream.of(change.before, change.after))
                        .filter(row -> row != null && Unreadable.columnIn(row) < 0)
                        .toList());
        for (Change change : changes) {
            receiver.changed(change.before, change.after, change.bytes);
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Change(
            @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after, int bytes) {}
}

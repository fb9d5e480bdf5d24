package rhumb.connector.mysql.cdc.stream;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.connector.mysql.cdc.binlog.BinlogPosition;
import rhumb.connector.mysql.cdc.binlog.GtidEvent;
import rhumb.connector.mysql.cdc.binlog.GtidSet;
import rhumb.connector.mysql.cdc.binlog.TransactionListener;
import rhumb.connector.mysql.ddl.Applied;
import rhumb.connector.mysql.ddl.DdlStatement;
import rhumb.connector.mysql.ddl.MySqlSchemas;
import rhumb.connector.mysql.ddl.TableChange;
import rhumb.connector.mysql.schema.ServerTraits;
import rhumb.core.table.TableId;

/**
 * Finds the tables whose definition changed after a position. For all others, today's catalog is also the catalog of
 * that position.
 */
final class LaterDdl implements TransactionListener {
    private final @Nullable GtidSet behind;
    private final @Nullable BinlogOffset excepted;
    private final ServerTraits traits;
    private final Map<TableId, BinlogOffset> lastChanges = new HashMap<>();
    private MySqlSchemas schemas;
    private BinlogOffset transaction;

    /** @param excepted a transaction to pass over */
    LaterDdl(ServerTraits traits, MySqlSchemas schemas, BinlogPosition from, @Nullable BinlogOffset excepted) {
        this.traits = traits;
        this.schemas = schemas;
        this.excepted = excepted;
        behind = from.gtids();
        transaction = from.offset();
    }

    @Override
    public boolean begins(GtidEvent event, BinlogOffset start) {
        transaction = start;
        return !start.equals(excepted) && (behind == null || event.gtid() == null || !behind.contains(event.gtid()));
    }

    @Override
    public void statement(DdlStatement statement) {
        Applied applied = schemas.apply(statement);
        schemas = applied.schemas();
        for (TableChange change : applied.changes()) {
            if (!(change instanceof TableChange.Truncated || change instanceof TableChange.RowsMoved)) {
                change.tables().forEach(id -> lastChanges.put(traits.fold(id), transaction));
            }
        }
    }

    Set<TableId> changedTables() {
        return lastChanges.keySet();
    }

    Optional<BinlogOffset> pastLastChangeOf(Collection<TableId> ids) {
        return ids.stream()
                .flatMap(id -> lastChangeOf(id).stream())
                .max(Comparator.naturalOrder())
                .map(LaterDdl::past);
    }

    /** The stream reaches this once it has read the transaction. */
    static BinlogOffset past(BinlogOffset transaction) {
        return new BinlogOffset(transaction.file(), transaction.position() + 1);
    }

    /** Where the last statement that changed the table starts. */
    Optional<BinlogOffset> lastChangeOf(TableId id) {
        return Optional.ofNullable(lastChanges.get(traits.fold(id)));
    }
}

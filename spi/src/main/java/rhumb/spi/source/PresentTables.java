package rhumb.spi.source;

import java.io.Serializable;
import java.util.function.Function;
import rhumb.core.Internal;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;

/** How a running job reads its source's tables as they are now, whatever columns they were planned with. */
@Internal
public interface PresentTables extends Serializable {
    /** The caller closes the rows. */
    record Table(CatalogTable schema, SourceRows rows) {}

    /** Opens tables for one thread, on one connection where it can. */
    Function<TableId, Table> opener();

    /** Whether the source cannot tell a new row of that table from a changed one. */
    boolean sendsNewRowsAsUpdates(TableId table);
}

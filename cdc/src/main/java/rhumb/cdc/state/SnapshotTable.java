package rhumb.cdc.state;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.TableId;

/**
 * All that a reader needs for one table's chunks.
 *
 * @param definition see {@link TableState.Reading}
 * @param reread whether its rows go over what was sent before, to keyed sinks only
 * @param server the server whose log will follow the snapshot, if one will
 * @param transactions those that the snapshot has to hold, where they have names
 */
public record SnapshotTable(
        TableSchema schema,
        int version,
        String definition,
        boolean exact,
        boolean reread,
        @Nullable String server,
        @Nullable String transactions)
        implements Serializable {
    public TableId id() {
        return schema.id();
    }
}

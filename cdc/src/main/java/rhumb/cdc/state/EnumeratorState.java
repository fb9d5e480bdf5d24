package rhumb.cdc.state;

import java.util.List;
import java.util.Map;
import rhumb.core.table.TableId;

/**
 * What the enumerator has handed out. It holds no schema: the log's reader asks for the round again after a restart.
 *
 * @param assignments each table's, in key order
 */
public record EnumeratorState(
        boolean logAssigned, boolean ended, int round, long rowsRead, Map<TableId, List<ChunkAssignment>> assignments) {
    public static final EnumeratorState INITIAL = new EnumeratorState(false, false, 0, 0, Map.of());
}

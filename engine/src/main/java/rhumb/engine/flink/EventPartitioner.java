package rhumb.engine.flink;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.apache.flink.api.common.functions.Partitioner;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.engine.merge.ShardLanes;
import rhumb.engine.plan.Exchange;

/** Picks the subtask that an event goes to, as its {@link Exchange} says. */
final class EventPartitioner implements Partitioner<Event> {
    private static final long serialVersionUID = 1;

    private final Exchange exchange;
    private final ShardLanes lanes;
    private final IdentityHashMap<CatalogTable, int[]> keyIndexes = new IdentityHashMap<>();
    private int turn;

    EventPartitioner(Exchange exchange, ShardLanes lanes) {
        this.lanes = lanes;
        this.exchange = exchange;
    }

    @Override
    public int partition(Event event, int subtasks) {
        int hash = lanes.hashOf(event.table());
        if (exchange == Exchange.HASH_BY_KEY && event instanceof Row row) {
            int[] key = keyIndexes.computeIfAbsent(row.table(), table -> table.indexesOf(table.primaryKeyColumns()));
            if (key.length == 0) {
                return Math.floorMod(turn++, subtasks);
            }
            for (int index : key) {
                Object value = row.get(index);
                hash = 31 * hash + (value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value));
            }
        }
        // The multiplier spreads keys that rise in even steps.
        return ((hash * 0x9E3779B9) >>> 8) % subtasks;
    }
}

package rhumb.engine.merge;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSink;

/** Keeps the shards of one target in one subtask of every step, so that a row's move from one to another stays in order. */
public record ShardLanes(Map<TableId, Integer> hashes) implements Serializable {
    public static ShardLanes of(Plan plan) {
        List<Set<TableId>> lanes = new ArrayList<>();
        for (PlannedSink sink : plan.sinks()) {
            sink.tables().stream()
                    .filter(table -> table.whole().isPresent())
                    .collect(Collectors.groupingBy(
                            CatalogTable::whole, Collectors.mapping(CatalogTable::id, Collectors.toSet())))
                    .values()
                    .forEach(merged -> join(merged, lanes));
            if (sink.sink().hasShards()) {
                sink.sink().targets().forEach(target -> join(target.tables(), lanes));
            }
        }
        Map<TableId, Integer> hashes = new HashMap<>();
        for (Set<TableId> lane : lanes) {
            int hash =
                    Collections.min(lane.stream().map(TableId::table).toList()).hashCode();
            lane.forEach(table -> hashes.put(table, hash));
        }
        return new ShardLanes(hashes);
    }

    /** By which the table's events are dealt out. */
    public int hashOf(CatalogTable table) {
        Integer shared = hashes.get(table.id());
        return shared == null ? table.name().table().hashCode() : shared;
    }

    private static void join(Collection<TableId> shards, List<Set<TableId>> lanes) {
        Set<TableId> joined = new HashSet<>(shards);
        List<Set<TableId>> touched = lanes.stream()
                .filter(lane -> !Collections.disjoint(lane, joined))
                .toList();
        touched.forEach(joined::addAll);
        lanes.removeAll(touched);
        if (joined.size() > 1) {
            lanes.add(joined);
        }
    }
}

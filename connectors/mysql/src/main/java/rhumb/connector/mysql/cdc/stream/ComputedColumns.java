package rhumb.connector.mysql.cdc.stream;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.links.LinkedTable;
import rhumb.cdc.value.Unreadable;
import rhumb.connector.mysql.cdc.links.LinkGraph;
import rhumb.connector.mysql.value.VirtualColumns;
import rhumb.core.table.TableId;

/** Has MySQL compute the virtual columns of a row whose foreign key a cascade has changed. */
final class ComputedColumns {
    private final BinlogContext context;
    private final LinkGraph graph;
    private final Map<TableId, VirtualColumns> byTable = new HashMap<>();

    ComputedColumns(BinlogContext context, LinkGraph graph) {
        this.context = context;
        this.graph = graph;
    }

    void recompute(LinkedTable table, @Nullable Object[] row) {
        VirtualColumns columns = byTable.computeIfAbsent(table.id(), this::dependingOnKeys);
        try {
            if (!columns.isEmpty() && Unreadable.columnIn(row) < 0) {
                columns.compute(context.connection(), List.<@Nullable Object[]>of(row));
            }
        } catch (SQLException e) {
            throw context.access().failure("compute the virtual columns of " + table.id(), e);
        }
    }

    private VirtualColumns dependingOnKeys(TableId id) {
        LinkGraph.Member member = requireNonNull(graph.members().get(id));
        // Of a table that is not sent, only keys are kept, and those are never virtual.
        Set<String> keys = member.schema().foreignKeys().stream()
                .filter(key -> key.cascades()
                        && context.plan().captures(member.schema().id()))
                .flatMap(key -> key.columns().stream())
                .collect(Collectors.toSet());
        return VirtualColumns.dependingOn(member.schema(), member.table(), keys);
    }
}

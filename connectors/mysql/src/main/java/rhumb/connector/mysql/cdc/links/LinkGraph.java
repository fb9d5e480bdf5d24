package rhumb.connector.mysql.cdc.links;

import java.util.List;
import java.util.Map;
import java.util.Set;
import rhumb.cdc.links.LinkedTable;
import rhumb.connector.mysql.cdc.plan.CascadingKeys;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;

/**
 * The linked tables under one state. All go by their folded names.
 *
 * @param members those whose schemas are known; none while the server logs cascades
 * @param unknown the tables whose schemas must still be found
 */
public record LinkGraph(CascadingKeys keys, Map<TableId, Member> members, Set<TableId> unknown) {
    /**
     * One table.
     *
     * @param table as its rows are decoded
     * @param needed the columns that are kept, or that children refer to
     */
    public record Member(MySqlTable schema, CatalogTable table, Set<String> needed, LinkedTable linked) {}

    public boolean watches(TableId id) {
        return members.containsKey(id) || keys.parents().contains(id);
    }

    /** The tables whose rows must be read. */
    public List<Member> inexact() {
        return members.values().stream()
                .filter(member -> member.linked().isInexact())
                .toList();
    }

    public boolean needsLoad() {
        return !unknown.isEmpty() || !inexact().isEmpty();
    }
}

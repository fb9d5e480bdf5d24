package rhumb.connector.mysql.schema;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rhumb.cdc.links.Link.Action;
import rhumb.core.table.TableId;

/**
 * A child table's reference to its parent. The parent need not exist, nor be one that the user may see.
 *
 * @param parentColumns in the order of {@code columns}; their letter case may differ from the parent's own
 */
public record ForeignKey(
        String name, List<String> columns, TableId parent, List<String> parentColumns, Action onDelete, Action onUpdate)
        implements Serializable {
    public ForeignKey {
        columns = List.copyOf(columns);
        parentColumns = List.copyOf(parentColumns);
    }

    /** Whether a change of the parent may change the children. */
    public boolean cascades() {
        return onDelete != Action.NONE || onUpdate != Action.NONE;
    }

    public ForeignKey withName(String newName) {
        return new ForeignKey(newName, columns, parent, parentColumns, onDelete, onUpdate);
    }

    public ForeignKey withParent(TableId newParent) {
        return new ForeignKey(name, columns, newParent, parentColumns, onDelete, onUpdate);
    }

    public ForeignKey withColumnsRenamed(Map<String, String> newNames) {
        return new ForeignKey(name, renamed(columns, newNames), parent, parentColumns, onDelete, onUpdate);
    }

    public ForeignKey withParentColumnsRenamed(Map<String, String> newNames) {
        return new ForeignKey(name, columns, parent, renamed(parentColumns, newNames), onDelete, onUpdate);
    }

    private static List<String> renamed(List<String> names, Map<String, String> newNames) {
        Map<String, String> inAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        inAnyCase.putAll(newNames);
        return names.stream().map(name -> inAnyCase.getOrDefault(name, name)).toList();
    }
}

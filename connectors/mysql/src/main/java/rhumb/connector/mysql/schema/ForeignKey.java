package rhumb.connector.mysql.schema;

import java.io.Serializable;
import java.util.List;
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

    /** The action that SQL spells so. InnoDB takes SET DEFAULT, and treats it as RESTRICT. */
    public static Action actionOf(String rule) {
        return rule.equals("CASCADE") ? Action.CASCADE : rule.equals("SET NULL") ? Action.SET_NULL : Action.NONE;
    }

    /** Whether a change of the parent may change the children. */
    public boolean cascades() {
        return onDelete != Action.NONE || onUpdate != Action.NONE;
    }

    public ForeignKey withName(String newName) {
        return new ForeignKey(newName, columns, parent, parentColumns, onDelete, onUpdate);
    }

    public ForeignKey withColumns(List<String> newColumns) {
        return new ForeignKey(name, newColumns, parent, parentColumns, onDelete, onUpdate);
    }

    public ForeignKey withParent(TableId newParent, List<String> newColumns) {
        return new ForeignKey(name, columns, newParent, newColumns, onDelete, onUpdate);
    }
}

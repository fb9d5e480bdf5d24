package rhumb.cdc.document.tree;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.TableId;

/**
 * One use of a table in a document. A change to one of its rows makes the roots above that row dirty.
 *
 * @param path from the root down to the table; empty for the root itself
 * @param columns whose values lead from a row to its roots: the root's key, or the inner ones of the last join
 * @param used in lower case, the names of all columns that the document reads here; null for every column
 */
public record Watch(
        TableId table,
        List<Join> path,
        List<String> columns,
        @Nullable Set<String> used) implements Serializable {
    public boolean uses(String column) {
        return used == null || used.contains(column.toLowerCase(Locale.ROOT));
    }
}

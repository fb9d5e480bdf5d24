package rhumb.cdc.document.tree;

import java.io.Serializable;
import java.util.List;
import rhumb.core.table.TableId;

/** How the rows of a table hang from those of the one that encloses it: their columns are equal, pair by pair. */
public record Join(TableId outer, List<String> outerColumns, TableId inner, List<String> innerColumns)
        implements Serializable {
    @Override
    public String toString() {
        return outer + " " + outerColumns + " = " + inner + " " + innerColumns;
    }
}

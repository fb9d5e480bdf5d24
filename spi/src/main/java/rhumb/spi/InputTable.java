package rhumb.spi;

import java.util.List;
import java.util.Optional;
import rhumb.core.table.CatalogTable;

/** A table that reaches a step, and what its stream may carry. */
public record InputTable(CatalogTable table, Changes changes) {
    /** Whether its updates and deletes hold nothing but the key in their old row. */
    public boolean isKeyOnly() {
        return changes.keyOnly().containsKey(table.id());
    }

    /** Why a sink could not find a row's old place by these columns, which the option names. The remedy is the sink's to add. */
    public Optional<String> lackInOldRows(String option, List<String> columns) {
        return columns.stream()
                .filter(column -> isKeyOnly()
                        && table.column(column).isPresent()
                        && !table.primaryKeyColumns().contains(column))
                .findFirst()
                .map(column -> option + " needs the old value of \"" + column + "\", and an update or a delete of "
                        + table.id() + " holds only its key " + table.primaryKeyColumns() + ". "
                        + changes.keyOnly().get(table.id()));
    }
}

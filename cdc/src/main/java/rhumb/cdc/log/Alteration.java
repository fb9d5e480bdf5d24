package rhumb.cdc.log;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;

/**
 * A table before and after a statement.
 *
 * @param renamed each renamed column's old name, and its new one
 * @param changesColumns whether a column came, went, moved, or has another name or type; comments and defaults do not count
 * @param keepsKeyOrder whether the bounds of chunks mean what they did
 * @param rewrites why rows may read differently now, as clauses; a log has no rows for what DDL does to them
 */
public record Alteration(
        CatalogTable before,
        CatalogTable after,
        Map<String, String> renamed,
        boolean changesColumns,
        boolean keepsKeyOrder,
        List<String> rewrites) {
    /** Whether a column was dropped or renamed. */
    boolean losesName() {
        return !renamed.isEmpty() || !after.columnNames().containsAll(before.columnNames());
    }

    /** Whether other columns identify a row now. One that was only renamed is the same. */
    boolean changesKey() {
        return !before.primaryKeyColumns().stream().map(this::newName).toList().equals(after.primaryKeyColumns());
    }

    /** A spatial column whose type or SRID has changed, which no target could follow. */
    Optional<String> changedSpatialColumn() {
        return before.columns().stream()
                .filter(column -> {
                    Column changed = after.column(newName(column.name())).orElse(column);
                    return (column.type().sqlType().isSpatial()
                                    || changed.type().sqlType().isSpatial())
                            && !(column.type().equals(changed.type())
                                    && column.srid().equals(changed.srid()));
                })
                .map(Column::name)
                .findFirst();
    }

    private String newName(String column) {
        return renamed.getOrDefault(column, column);
    }
}

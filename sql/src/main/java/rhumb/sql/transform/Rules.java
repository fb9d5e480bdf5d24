package rhumb.sql.transform;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Changes;

/**
 * A transform's blocks, of which the first that matches a table is used.
 *
 * @param insertOnly the tables that are known to bring no update or delete
 * @param keyOnly see {@link Changes#keyOnly}
 */
record Rules(List<Rule> all, Set<TableId> insertOnly, Map<TableId, String> keyOnly) implements Serializable {
    Optional<Rule> ruleFor(TableId table) {
        return all.stream().filter(rule -> rule.matches(table)).findFirst();
    }

    /** Empty for a table that passes unchanged. */
    Optional<Projection> project(CatalogTable table, Recipe.Stage stage) {
        return ruleFor(table.name())
                .map(rule -> rule.project(table, !insertOnly.contains(table.id()), keyOnly.get(table.id()), stage));
    }
}

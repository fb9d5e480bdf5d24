package rhumb.connector.mysql.range;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.cdc.plan.TableMapper;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.core.table.CatalogTable;

/**
 * What to read, and how to cut it into ranges.
 *
 * @param from a quoted table, or a query in parentheses with its alias
 * @param filters SQL conditions that every row must meet
 */
public record TableScan(MySqlTable definition, CatalogTable table, String from, List<String> filters, SplitKey key)
        implements Serializable {
    public TableScan {
        filters = List.copyOf(filters);
    }

    /** A whole table, by its own key. */
    public static TableScan of(MySqlTable table, TableMapper mapping) {
        return new TableScan(table, mapping.map(table), Identifiers.quote(table.id()), List.of(), SplitKey.of(table));
    }

    /** A SELECT of the rows that meet the filters and the conditions. */
    public String select(List<String> expressions, List<String> conditions) {
        String where = Stream.concat(filters.stream(), conditions.stream())
                .map(condition -> "(" + condition + ")")
                .collect(Collectors.joining(" AND "));
        return "SELECT " + String.join(", ", expressions) + " FROM " + from
                + (where.isEmpty() ? "" : " WHERE " + where);
    }
}

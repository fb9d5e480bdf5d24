package rhumb.engine.deadletter;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.error.RowException;

/**
 * What a dead letter or a message may show of a row that fails on its way: its key, and the columns whose values a sink
 * would have got. The others are dropped, hashed or masked on purpose, for all that anyone knows.
 *
 * @param shown the {@link #entry} of each such column, by table; empty where a sink gets the rows as they are
 */
public record Disclosure(Map<TableId, Set<String>> shown) implements Serializable {
    /** For the rows that a sink gets. */
    public static final Disclosure ALL = new Disclosure(Map.of());

    private static final int MOST_VALUES_SHOWN = 8;

    public Disclosure {
        shown = Map.copyOf(shown);
    }

    public boolean reachesSink(CatalogTable table, String column) {
        Set<String> columns = shown.get(table.id());
        return columns == null ? shown.isEmpty() : columns.contains(entry(column, table, column));
    }

    /**
     * Stands for a column with that name and the type of the table's. A nested one is told by its type too, since a
     * field that it gains later may be one that no sink gets.
     */
    public static String entry(String name, CatalogTable table, String column) {
        return table.column(column)
                .filter(found -> !found.fields().isEmpty())
                .map(nested -> name + "\0" + nested.type())
                .orElse(name);
    }

    /** In the table's order. A column that is newer than the plan is shown only where no transform follows. */
    public List<String> columnsOf(CatalogTable table) {
        return table.columnNames().stream()
                .filter(column ->
                        reachesSink(table, column) || table.primaryKeyColumns().contains(column))
                .toList();
    }

    /** The fault, or one that says less. A row without a key is named by its values. */
    public JobException screen(Row row, JobException fault) {
        CatalogTable table = row.table();
        List<String> visible = columnsOf(table);
        RowException.Quotation quotation = fault instanceof RowException refusal ? refusal.quotation() : null;
        List<String> hidden = table.columnNames().stream()
                .filter(column -> !visible.contains(column))
                .filter(column -> quotation == null || quotation.columns().contains(column))
                .toList();
        boolean nameless = quotation != null && table.primaryKey().isEmpty() && !visible.isEmpty();
        if (hidden.isEmpty() && !nameless) {
            return fault;
        }
        String message = hidden.isEmpty()
                ? fault.getMessage()
                : (quotation == null ? "cannot pass on " + row.describe() : quotation.without()) + withheld(hidden);
        // It has no cause, since the log would show that.
        return new RowException(nameless ? message + "\n  The row has " + describe(row, visible) + "." : message);
    }

    /** As {@link #screen}, for a source's reason, which names the column that it quotes. */
    public String screen(Row partial, String reason) {
        List<String> visible = columnsOf(partial.table());
        List<String> hidden = partial.table().columnNames().stream()
                .filter(column -> !visible.contains(column) && reason.contains('"' + column + '"'))
                .toList();
        return hidden.isEmpty() ? reason : "cannot read " + partial.describe() + withheld(hidden);
    }

    private static String withheld(List<String> hidden) {
        return "\n  The reason is left out, since it may show what no sink gets: "
                + Values.describe(String.join(", ", hidden)) + ". Look at the row in the source.";
    }

    private static String describe(Row row, List<String> columns) {
        List<String> names = row.table().columnNames();
        return columns.stream()
                .limit(MOST_VALUES_SHOWN)
                .map(column -> column + "=" + Values.describe(row.get(names.indexOf(column))))
                .collect(Collectors.joining(", "));
    }
}

package rhumb.sql.query;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.spi.scan.Condition;
import rhumb.spi.scan.Scan;
import rhumb.spi.scan.ScannableTable;

/** One reading of a table. The planner tells it which columns and rows are wanted before it starts. */
final class TableScan implements Rows {
    private final String name;
    private final ScannableTable table;
    private final List<String> columns = new ArrayList<>();
    private List<Condition> conditions = List.of();
    private @Nullable Scan scan;
    private Scan.@Nullable Counts counts;
    private long rowsRead;

    TableScan(String name, ScannableTable table) {
        this.name = name;
        this.table = table;
    }

    /** Asks for a column of the table, and returns its position in the rows. */
    int select(int column) {
        String wanted = table.table().columns().get(column).name();
        if (!columns.contains(wanted)) {
            columns.add(wanted);
        }
        return columns.indexOf(wanted);
    }

    void skipBy(List<Condition> wanted) {
        conditions = wanted;
    }

    @Override
    public @Nullable Object @Nullable [] next() {
        if (scan == null) {
            if (counts != null) {
                return null;
            }
            scan = table.scan(List.copyOf(columns), conditions);
        }
        Object[] row = scan.next();
        if (row == null) {
            counts = scan.counts();
            close();
        } else {
            rowsRead++;
        }
        return row;
    }

    void close() {
        Scan open = scan;
        scan = null;
        if (open != null) {
            open.close();
        }
    }

    /** The table, the columns and the conditions, as EXPLAIN shows them. */
    List<?> plan() {
        return List.of(name, String.join(", ", columns), Pushdown.describe(conditions));
    }

    /** The files and the row groups, each with how many were skipped. Nulls for a scan that did not reach its end. */
    List<?> skipped() {
        return counts == null
                ? Collections.nCopies(4, null)
                : List.of(
                        counts.files(),
                        counts.files() - counts.filesRead(),
                        counts.rowGroups(),
                        counts.rowGroups() - counts.rowGroupsRead());
    }

    long rowsRead() {
        return rowsRead;
    }
}

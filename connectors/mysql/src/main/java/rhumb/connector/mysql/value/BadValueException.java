package rhumb.connector.mysql.value;

import org.jspecify.annotations.Nullable;
import rhumb.cdc.value.Unreadable;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.JobException;

/** A value that cannot travel. Whoever reads the row adds the table, the key and the column. */
final class BadValueException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The problem follows the column's name in a message, and ends with any remedy. */
    BadValueException(String problem) {
        super(problem);
    }

    JobException in(CatalogTable table, @Nullable Object[] row, int column) {
        @Nullable Object[] marked = row.clone();
        marked[column] = placeholder();
        return new JobException(Unreadable.describe(table, marked));
    }

    Unreadable placeholder() {
        return new Unreadable(String.valueOf(getMessage()));
    }
}

package rhumb.spi.tables;

import java.io.Serializable;
import java.util.List;
import rhumb.core.event.Resync;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.error.RowException;
import rhumb.spi.error.UserLog;

/** One input of a sink of tables, with the table that it goes to and the words in which every such sink refuses it. */
public interface PlannedWrite extends Serializable {
    /** The input's schema when this run was planned. */
    CatalogTable input();

    /** The table in a message. */
    String target();

    /** Whether a row replaces the one with its key. Otherwise it is appended. */
    boolean upserts();

    /** The columns by which it {@link #upserts}. */
    default List<String> key() {
        return input().primaryKeyColumns();
    }

    /** Whether a delete leaves a row that another input of the table has too. */
    default boolean keepsMovedRows() {
        return false;
    }

    /** Throws if there is a fault. */
    default void refuse(List<String> faults) {
        if (!faults.isEmpty()) {
            throw new JobException(
                    "cannot write " + input().id() + " to " + target() + "\n  " + String.join("\n  ", faults));
        }
    }

    /** A table that is appended to would hold each row twice, if it took those that are read again. */
    default boolean takes(Row row) {
        return !row.isReread() || upserts();
    }

    /** Warns of a resync that the table does not take. */
    default boolean takes(Resync resync) {
        if (!upserts() && resync.beginsReread()) {
            UserLog.warn(target() + " is appended to, so it does not get the rows of "
                    + resync.table().id() + " again.");
        }
        return upserts();
    }

    static RowException refusal(Row row, String target, RefusedValueException reason) {
        return new RowException(
                "cannot write " + row.describe() + " to " + target + "\n  " + reason.getMessage()
                        + "\n  Mend the value or convert it, or write to a table that holds it.",
                reason);
    }

    /** Another table has taken the name of the one that the rows so far went to. */
    static JobException replaced(String target) {
        return new JobException(
                "cannot write to " + target + ": it has been dropped and created anew, without the rows written so far."
                        + "\n  Write them again; for a job, with --from-scratch.");
    }
}

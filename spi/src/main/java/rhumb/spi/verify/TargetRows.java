package rhumb.spi.verify;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;
import rhumb.core.event.Row;
import rhumb.core.json.JsonValues;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;

/**
 * A target's rows beside those that its sink would write. {@link KeyedTableRows} does all this for a table of typed
 * columns. One thread may {@link #scan} while another asks for keys and contents; otherwise it serves one at a time.
 */
public interface TargetRows extends AutoCloseable {
    /** Takes what a scan finds. */
    interface Receiver {
        void row(StoredRow row);

        /** For a target that is read from its log of changes: the key's rows so far are gone. */
        void removed(String key);
    }

    /** The columns of an input table that its rows' keys are made of. */
    List<String> keyColumns(TableId table);

    /**
     * Reads only the key columns.
     *
     * @throws RefusedValueException or a {@link JobException}, with the reason why the sink would refuse the row
     */
    String keyOf(Row row);

    /** What the target holds once the sink has written the row. Throws as {@link #keyOf} does. */
    byte[] contentOf(Row row);

    /**
     * Every way to read a key as one of the table's, with a text for each key column as {@link JsonValues#textOf} gives
     * it. A wrong reading does no harm; a missing one makes a good row look extra.
     */
    List<List<String>> readingsOf(TableId table, String key);

    /** Streams all rows but those that are known to be another job's and in their place. They may be a moment old. */
    void scan(Receiver receiver);

    /** Whether a scan's receiver may take hours: it holds no lock or transaction, and reads nothing that expires. */
    @Internal
    default boolean scanMayPause() {
        return false;
    }

    /** The rows of these keys, with every write that the target has acknowledged. */
    List<StoredRow> find(Collection<String> keys);

    /** The values of a row that {@link #find} gave, for a person and in their order. None where it cannot tell them. */
    @Internal
    default Map<Column, @Nullable Object> valuesOf(StoredRow row) {
        return Map.of();
    }

    /** None where the two mean the same. */
    List<ColumnDifference> compare(byte[] expected, byte[] found);

    /**
     * Writes and waits. A target that can write on a condition leaves alone a key that has changed since it was found.
     *
     * @return the keys that the target refuses, each with its reason
     */
    Map<String, String> repair(List<Repair> repairs);

    /** Whether the sink's rows show only after the job's next checkpoint. */
    default boolean commitsWithCheckpoints() {
        return false;
    }

    /**
     * Whether this job is known to have written a row that {@link #find} gave. Any other extra row is reported, and a
     * repair deletes it only when told to.
     */
    default boolean isOwn(StoredRow row) {
        return true;
    }

    /** Whether a scan may give rows of another job, so that a row with no source is not an extra one. */
    default boolean mayHoldOthersRows() {
        return false;
    }

    /** Sets these rows apart from those that another sink of the job scans in a target of the same name. */
    default String scope() {
        return "";
    }

    @Override
    void close();
}

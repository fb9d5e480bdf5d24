package rhumb.spi.verify;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;

/**
 * A target of typed columns with a primary key, for {@link KeyedTableRows}. Each array is a row of {@link #stored()}. One
 * thread may {@link #scan} while another calls {@link #asStored}.
 */
public interface KeyedTable extends AutoCloseable {
    /** The target's own columns and primary key. An input table has the key's columns under the same names. */
    CatalogTable stored();

    /**
     * What a scan would give once the sink has written the row.
     *
     * @throws RefusedValueException or a {@link JobException}, with the reason why the sink would refuse the row
     */
    @Nullable
    Object[] asStored(Row input);

    /** As {@link #asStored} for the key's columns, whatever the row's other values are. */
    default @Nullable Object[] asStoredKey(Row input) {
        @Nullable Object[] values = new Object[stored().columns().size()];
        List<String> key = stored().primaryKeyColumns();
        int[] from = input.table().indexesOf(key);
        int[] to = stored().indexesOf(key);
        for (int i = 0; i < to.length; i++) {
            values[to[i]] = input.get(from[i]);
        }
        return values;
    }

    /** Streams the rows that the table holds at the time of the call. */
    void scan(Consumer<@Nullable Object[]> rows);

    /** For a table that is read from its log of changes, where a row comes and may later be removed by its key. */
    default void scan(Consumer<@Nullable Object[]> rows, Consumer<@Nullable Object[]> removed) {
        scan(rows);
    }

    /** See {@link TargetRows#scanMayPause}. */
    @Internal
    default boolean scanMayPause() {
        return false;
    }

    /** Streams the present rows of the keys, and perhaps others. A key is a row with only its key's columns filled. */
    default void find(List<@Nullable Object[]> keys, Consumer<@Nullable Object[]> rows) {
        scan(rows);
    }

    /** Deletes keys, and replaces all rows of other keys. Returns once readers see it. */
    void write(List<@Nullable Object[]> deletes, List<@Nullable Object[]> upserts);

    /** The same, for a table whose server may refuse single rows. The others are written all the same. */
    @Internal
    default void write(
            List<@Nullable Object[]> deletes,
            List<@Nullable Object[]> upserts,
            BiConsumer<@Nullable Object[], String> refused) {
        write(deletes, upserts);
    }

    /** See {@link TargetRows#commitsWithCheckpoints}. */
    default boolean commitsWithCheckpoints() {
        return false;
    }

    /** See {@link TargetRows#isOwn}. The row is one that the last {@link #find} gave. */
    default boolean isOwn(@Nullable Object[] row) {
        return true;
    }

    /** See {@link TargetRows#mayHoldOthersRows}. */
    default boolean mayHoldOthersRows() {
        return false;
    }

    @Override
    void close();
}

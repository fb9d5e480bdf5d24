package rhumb.cdc.snapshot;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.Watermarks;
import rhumb.core.table.CatalogTable;

/** The keys of one table that changed between two watermarks. A chunk leaves them out, and the log supplies them. */
public final class Backfill {
    /** More than this means that a large transaction fell between the watermarks, and another view will do better. */
    private static final int MOST_KEYS = 10_000;

    private final int[] keyIndexes;
    private final Set<List<@Nullable Object>> keys = new HashSet<>();
    private final Set<Watermarks.Change> firstChanges = new HashSet<>();
    private @Nullable LogOffset transaction;
    private long row;
    private boolean spoiled;

    Backfill(CatalogTable table) {
        keyIndexes = table.indexesOf(table.primaryKeyColumns());
    }

    /** Only the rows' keys are looked at. An insert has no row before it, and a delete none after it. */
    public void changed(
            LogOffset ofTransaction, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        row = ofTransaction.equals(transaction) ? row + 1 : 0;
        transaction = ofTransaction;
        if (before != null && keys.add(keyOf(before))) {
            firstChanges.add(new Watermarks.Change(ofTransaction, row));
        }
        if (after != null) {
            keys.add(keyOf(after));
        }
        // Rows without a key cannot be told from their twins.
        spoiled |= keyIndexes.length == 0 || keys.size() > MOST_KEYS;
    }

    /** For what cannot be told by key, such as DDL. Another view is then taken. */
    public void spoil() {
        spoiled = true;
    }

    public boolean isSpoiled() {
        return spoiled;
    }

    Set<Watermarks.Change> firstChanges() {
        return firstChanges;
    }

    boolean contains(@Nullable Object[] values) {
        return !keys.isEmpty() && keys.contains(keyOf(values));
    }

    /** Equal only in the very same bytes, as the table's row and its last image in the log are. */
    private List<@Nullable Object> keyOf(@Nullable Object[] values) {
        List<@Nullable Object> key = new ArrayList<>(keyIndexes.length);
        for (int index : keyIndexes) {
            key.add(values[index] instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : values[index]);
        }
        return key;
    }
}

package rhumb.core.event;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.SqlType;

/**
 * One row of a table, or one change to it. A row owns the array of values that it is given, without a copy, and
 * nobody changes that array afterwards. {@link SqlType} names the class of each value.
 */
public final class Row implements Event {
    private final CatalogTable table;
    private final int schemaVersion;
    private final RowKind kind;
    private final @Nullable Object[] values;
    private final @Nullable Row before;
    private final boolean changesKey;
    private @Nullable String position;
    private boolean reread;
    private boolean partial;

    private Row(
            CatalogTable table,
            int schemaVersion,
            RowKind kind,
            @Nullable Object[] values,
            @Nullable Row before,
            boolean changesKey) {
        if (values.length != table.columns().size()) {
            throw new IllegalArgumentException(
                    values.length + " values for the " + table.columns().size() + " columns of " + table.id());
        }
        this.table = table;
        this.schemaVersion = schemaVersion;
        this.kind = kind;
        this.values = values;
        this.before = before;
        this.changesKey = changesKey;
    }

    public static Row insert(CatalogTable table, int schemaVersion, @Nullable Object[] values) {
        return new Row(table, schemaVersion, RowKind.INSERT, values, null, false);
    }

    public static Row delete(CatalogTable table, int schemaVersion, @Nullable Object[] values) {
        return new Row(table, schemaVersion, RowKind.DELETE, values, null, false);
    }

    /**
     * Both rows of an update, as one event.
     *
     * @param keyIndexes the positions of the primary key's columns, by which a change of key is marked
     */
    public static Row update(
            CatalogTable table,
            int schemaVersion,
            @Nullable Object[] before,
            @Nullable Object[] after,
            int[] keyIndexes) {
        boolean changesKey = false;
        for (int index : keyIndexes) {
            changesKey |= !Objects.deepEquals(before[index], after[index]);
        }
        Row beforeRow = new Row(table, schemaVersion, RowKind.UPDATE_BEFORE, before, null, changesKey);
        return new Row(table, schemaVersion, RowKind.UPDATE_AFTER, after, beforeRow, changesKey);
    }

    @Override
    public CatalogTable table() {
        return table;
    }

    /** Starts at 0, and rises with each {@link SchemaChange} of the table. */
    public int schemaVersion() {
        return schemaVersion;
    }

    public RowKind kind() {
        return kind;
    }

    public int size() {
        return values.length;
    }

    public @Nullable Object get(int index) {
        return values[index];
    }

    /** A read-only view. */
    public List<@Nullable Object> values() {
        return Collections.<@Nullable Object>unmodifiableList(Arrays.<@Nullable Object>asList(values));
    }

    /** The row as it was before this update. Only an UPDATE_AFTER row has one. */
    public Row before() {
        if (before == null) {
            throw new IllegalStateException("a row of kind " + kind + " has no row before it");
        }
        return before;
    }

    /** Whether this is an update whose two rows differ in their primary key. */
    public boolean changesKey() {
        return changesKey;
    }

    /** The first half of an update that moves its row: the delete of the row as it was. */
    public Row asDelete() {
        return half(RowKind.DELETE, before().values);
    }

    /** The second half of an update that moves its row: the insert of the row as it is. */
    public Row asInsert() {
        return half(RowKind.INSERT, values);
    }

    private Row half(RowKind halfKind, @Nullable Object[] halfValues) {
        Row half = new Row(table, schemaVersion, halfKind, halfValues, null, false);
        half.position = position;
        return half;
    }

    /** Where in its source the row was read, for a person. Only a job with dead letters asks its sources for it. */
    public @Nullable String position() {
        return position;
    }

    /** For the step that made the row, before it emits it. It is no part of the row's equality. */
    public void setPosition(@Nullable String newPosition) {
        position = newPosition;
    }

    /** Whether a {@link Resync} sends it over what was sent before, so that only keyed sinks get it. */
    @Internal
    public boolean isReread() {
        return reread;
    }

    /** For the step that made the row, before it emits it. It is no part of the row's equality. */
    @Internal
    public void markReread() {
        reread = true;
    }

    /** Whether the old row of this update or delete may lack values other than its key, as some logs give it. */
    @Internal
    public boolean isPartial() {
        return partial;
    }

    /** For the step that made the row, before it emits it. It is no part of the row's equality. */
    @Internal
    public void markPartial() {
        partial = true;
    }

    /** About how many bytes the row keeps on the heap, for bounding queues and batches. */
    public long estimatedBytes() {
        long bytes = before == null ? 48 : 48 + before.estimatedBytes();
        for (Object value : values) {
            bytes += Values.estimatedBytes(value);
        }
        return bytes;
    }

    /** Names the row in a message: {@code world.cities, key id=7}. */
    public String describe() {
        return Values.describeRow(table, values);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row that
                && kind == that.kind
                && schemaVersion == that.schemaVersion
                && table.equals(that.table)
                && Values.equal(values(), that.values())
                && Objects.equals(before, that.before);
    }

    @Override
    public int hashCode() {
        return Objects.hash(table.id(), kind, Values.describe(values()));
    }

    @Override
    public String toString() {
        return kind + " " + table.id() + " " + Values.describe(values());
    }
}

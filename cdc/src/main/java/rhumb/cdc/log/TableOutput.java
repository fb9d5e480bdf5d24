package rhumb.cdc.log;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.SnapshotProgress;
import rhumb.cdc.state.TableSchema;
import rhumb.cdc.state.TableState;
import rhumb.cdc.state.Watermarks;
import rhumb.cdc.value.Unlogged;
import rhumb.cdc.value.Unreadable;
import rhumb.cdc.value.UnreadableRows;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.spi.source.Downstream;

/** Sends the changes of one table, under one schema and coverage. */
public final class TableOutput {
    /** See {@link Row#isPartial}. */
    public enum OldRow {
        WHOLE,
        PARTIAL
    }

    private static final int ROW_BYTES = 64;
    private static final int VALUE_BYTES = 40;
    /** In place of a logged row's number within its transaction. */
    private static final long CASCADED = -1;

    private final CdcPlan plan;
    private final CatalogTable table;
    private final int version;
    private final int[] keyIndexes;
    private final int overheadBytes;
    private final @Nullable SnapshotFilter filter;
    private final EventBatcher batcher;
    private final StaleTables stale;
    private @Nullable LogOffset transaction;
    private long row;
    // Both of the change at hand.
    private boolean partial;
    private @Nullable PresentValues present;

    TableOutput(
            CdcPlan plan,
            ChangeLog log,
            TableSchema schema,
            TableState state,
            EventBatcher batcher,
            StaleTables stale) {
        this.batcher = batcher;
        this.stale = stale;
        this.plan = plan;
        table = plan.catalogTable(schema);
        version = state.version();
        keyIndexes = table.indexesOf(table.primaryKeyColumns());
        overheadBytes = ROW_BYTES + VALUE_BYTES * table.columns().size();
        filter = state.exact() && !state.coverage().equals(SnapshotProgress.EVERYTHING)
                ? new SnapshotFilter(state.coverage(), log.keyOrderOf(schema))
                : null;
    }

    public CatalogTable table() {
        return table;
    }

    /** Whether a sink that appends would get this new row from the log, and not from a snapshot. */
    public boolean appends(LogOffset ofTransaction, @Nullable Object[] after) throws SQLException {
        if (filter != null) {
            UnreadableRows.requireKey(table, keyIndexes, after);
        }
        return plan.feedsAppending()
                && (filter == null || filter.locate(ofTransaction, after).read());
    }

    /** An insert has no row before it, and a delete none after it. */
    public void logged(
            LogOffset ofTransaction,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after,
            int imageBytes)
            throws SQLException, InterruptedException {
        if (filter != null && !ofTransaction.equals(transaction)) {
            transaction = ofTransaction;
            row = 0;
        }
        filtered(ofTransaction, row++, before, after, imageBytes);
    }

    /**
     * As {@link #logged}, for a change of which the log has left something out.
     *
     * @param completion replaces any {@link Unlogged} values, once the row's batch is about to leave
     */
    public void loggedInPart(
            LogOffset ofTransaction,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after,
            int imageBytes,
            OldRow oldRow,
            @Nullable PresentValues completion)
            throws SQLException, InterruptedException {
        partial = oldRow == OldRow.PARTIAL;
        present = completion;
        logged(ofTransaction, before, after, imageBytes);
        partial = false;
        present = null;
    }

    public void cascaded(LogOffset ofTransaction, @Nullable Object[] before, @Nullable Object @Nullable [] after)
            throws SQLException, InterruptedException {
        long bytes = Row.delete(table, version, before).estimatedBytes();
        filtered(ofTransaction, CASCADED, before, after, (int) Math.min(bytes, Integer.MAX_VALUE / 2));
    }

    private void filtered(
            LogOffset ofTransaction,
            long number,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after,
            int bytes)
            throws SQLException, InterruptedException {
        if (filter == null) {
            emit(before, after, bytes);
            return;
        }
        UnreadableRows.requireKey(table, keyIndexes, before);
        UnreadableRows.requireKey(table, keyIndexes, after);
        Watermarks.Change change = new Watermarks.Change(ofTransaction, number);
        boolean hadRow = before != null && SnapshotFilter.wasSent(filter.locate(ofTransaction, before), change);
        boolean getsRow = after != null && filter.locate(ofTransaction, after).read();
        if (before != null && !hadRow && (after == null || getsRow)) {
            reread(before, null, bytes);
        }
        emit(hadRow ? before : null, getsRow ? after : null, bytes);
        if (after != null && !getsRow) {
            reread(hadRow ? null : before, after, bytes);
        }
    }

    /**
     * What is kept from a sink that appends still goes to a keyed one. That may hold rows of a reading that a crash took
     * back, which no watermark knows of.
     */
    private void reread(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after, int imageBytes)
            throws InterruptedException {
        // A row that cannot be read counts as gone, until the change that corrects it.
        @Nullable Object[] readable = Unreadable.columnIn(after) < 0 ? after : null;
        Downstream downstream = plan.consumers().downstream();
        if ((downstream.needsEveryChange() || (downstream.appending() && downstream.keyed()))
                && (before != null || readable != null)) {
            batcher.addReread(rowOf(before, readable), imageBytes + 2 * overheadBytes, gapIn(before, readable));
        }
    }

    private void emit(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after, int imageBytes)
            throws InterruptedException {
        if ((before != null || after != null) && passes(before, after)) {
            batcher.add(
                    table.id(),
                    rowOf(before, after),
                    imageBytes + (before != null && after != null ? 2 : 1) * overheadBytes,
                    gapIn(before, after));
        }
    }

    private BatchGaps.@Nullable Gap gapIn(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        if (present == null) {
            return null;
        }
        List<@Nullable Object[]> rows = new ArrayList<>(2);
        if (before != null && Unlogged.isIn(before)) {
            rows.add(before);
        }
        if (after != null && Unlogged.isIn(after)) {
            rows.add(after);
        }
        return rows.isEmpty() ? null : new BatchGaps.Gap(present, rows);
    }

    private Row rowOf(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        if (before == null) {
            return Row.insert(table, version, requireNonNull(after));
        }
        Row change = after == null
                ? Row.delete(table, version, before)
                : Row.update(table, version, before, after, keyIndexes);
        if (partial) {
            change.markPartial();
        }
        return change;
    }

    private boolean passes(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        return (Unreadable.columnIn(before) < 0 && Unreadable.columnIn(after) < 0) || passesUnreadable(before, after);
    }

    /** The log holds a bad value for ever, but the table only until it is corrected. So the table is asked. */
    private boolean passesUnreadable(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        boolean badAfter = Unreadable.columnIn(after) >= 0;
        boolean badKey = UnreadableRows.hasUnreadableKey(keyIndexes, before)
                || UnreadableRows.hasUnreadableKey(keyIndexes, after);
        if (plan.consumers().keepsDeadLetters() && !badKey) {
            return true;
        } else if (!plan.resyncMendsAll()) {
            new UnreadableRows(plan.consumers().deadLetters())
                    .refuseLogged(
                            table,
                            requireNonNull(
                                    badAfter && !UnreadableRows.hasUnreadableKey(keyIndexes, before) ? after : before));
        } else if (badAfter || badKey) {
            stale.mark(table.id(), "a change holds a value that cannot be read");
            return false;
        }
        return true;
    }
}

package rhumb.connector.iceberg.position;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.catalog.TableName;

/**
 * The snapshots of one transaction. Positions hold only for the snapshot that they were found in, so the transaction
 * commits on no other.
 */
public final class Staging {
    private final Transaction transaction;
    private final Table table;
    private final PositionIndex index;
    private final String tag;
    private final @Nullable Snapshot base;
    private final List<String> written = Collections.synchronizedList(new ArrayList<>());
    private @Nullable Delta delta;
    private boolean guarded;

    /** The delete files are named after the tag. */
    public Staging(TableName name, Transaction transaction, PositionIndex index, String tag) {
        this.transaction = transaction;
        this.table = new BaseTable(((HasTableOperations) transaction.table()).operations(), name.describe());
        this.index = index;
        this.tag = tag;
        this.base = table.currentSnapshot();
    }

    /** As the transaction has made it, up to the last {@link #flush}. */
    public Table table() {
        return table;
    }

    /** The changes to rows that the next flush makes one snapshot of. */
    public Delta delta() {
        if (delta == null) {
            delta = new Delta(table, index, new DeleteWriter(table, tag, written::add));
        }
        return delta;
    }

    public void flush() throws IOException {
        Delta full = delta;
        delta = null;
        if (full != null) {
            full.update(transaction).ifPresent(this::guardAndCommit);
        }
    }

    /** Adds a snapshot after all that has been staged. */
    public void stage(Function<Transaction, SnapshotUpdate<?>> update) throws IOException {
        flush();
        guardAndCommit(update.apply(transaction));
    }

    public void changeProperties(Map<String, String> set, Collection<String> removed) {
        UpdateProperties update = transaction.updateProperties();
        set.forEach(update::set);
        removed.forEach(update::remove);
        update.commit();
    }

    /** False, with the table unchanged, if another writer's snapshot came first. */
    public boolean commit() throws IOException {
        flush();
        try {
            transaction.commitTransaction();
            return true;
        } catch (ValidationException | IllegalArgumentException e) {
            // Iceberg's own checks run before the guard, and may be the first to object.
            Snapshot latest =
                    ((BaseTransaction) transaction).underlyingOps().current().currentSnapshot();
            if (Objects.equals(idOf(base), idOf(latest))) {
                throw e;
            }
            CatalogUtil.deleteFiles(table.io(), written, "uncommitted");
            return false;
        }
    }

    private void guardAndCommit(SnapshotUpdate<?> update) {
        if (!guarded) {
            update.validateWith(this::startsAtBase);
            guarded = true;
        }
        update.commit();
    }

    private boolean startsAtBase(Iterable<Snapshot> ancestors) {
        Iterator<Snapshot> latestFirst = ancestors.iterator();
        return Objects.equals(idOf(base), idOf(latestFirst.hasNext() ? latestFirst.next() : null));
    }

    private static @Nullable Long idOf(@Nullable Snapshot snapshot) {
        return snapshot == null ? null : snapshot.snapshotId();
    }
}

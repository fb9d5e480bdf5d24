package rhumb.connector.iceberg.commit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.IcebergErrors;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.resync.Removals;
import rhumb.connector.iceberg.write.Author;
import rhumb.connector.iceberg.write.Batch;

/**
 * Applies batches to a table, in order and all at once. A delete bears only on the rows of earlier snapshots, so each
 * batch that has one starts a snapshot, and the transaction makes them appear together.
 */
public final class TableCommit {
    private static final int MOST_ATTEMPTS = 20;

    /** Looks at the table before each attempt. */
    public interface Precondition {
        /** The properties to set along with the rows, or none if there is nothing left to commit. */
        Optional<Map<String, String>> check(Table table);
    }

    private final Table table;
    private final Transaction transaction;
    private final Removals removals;
    private final @Nullable Snapshot base;
    private final List<DataFile> added = new ArrayList<>();
    private final List<DataFile> waitingRows = new ArrayList<>();
    private final List<DeleteFile> needless = new ArrayList<>();
    private @Nullable DeleteFile waitingKeys;
    private List<ManifestFile> committed;
    private boolean guarded;
    private boolean overtaken;

    private TableCommit(TableName name, Table table, Transaction transaction, List<Author> authors) throws IOException {
        this.removals = new Removals(name, transaction, authors);
        this.table = table;
        this.transaction = transaction;
        this.base = table.currentSnapshot();
        this.committed = base == null ? List.of() : base.dataManifests(table.io());
    }

    /**
     * Starts anew whenever another writer comes first, as what it has found out about the table may then be wrong.
     *
     * @param authors those whose rows the batches hold; none for a person's
     */
    public static void apply(
            IcebergCatalog catalog,
            TableName name,
            List<Author> authors,
            List<Batch> batches,
            Precondition precondition) {
        IcebergErrors.run("commit to " + name.describe(), () -> {
            for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
                Table table = catalog.load(name);
                Optional<Map<String, String>> properties = precondition.check(table);
                if (properties.isEmpty()
                        || new TableCommit(name, table, table.newTransaction(), authors)
                                .attempt(batches, properties.get())) {
                    return;
                }
            }
            throw new CommitFailedException("other writers came first %s times", MOST_ATTEMPTS);
        });
    }

    /** Commits the transaction that creates a table, with its first rows. */
    public static void create(TableName name, Transaction creation, List<Batch> batches) throws IOException {
        TableCommit commit = new TableCommit(name, creation.table(), creation, List.of());
        commit.stage(batches);
        commit.finish();
    }

    private boolean attempt(List<Batch> batches, Map<String, String> properties) throws IOException {
        try {
            stage(batches);
            Map<String, String> claims = removals.claims();
            UpdateProperties update = transaction.updateProperties();
            claims.forEach(update::set);
            properties.forEach(update::set);
            batches.stream().map(Batch::spentProperty).filter(Objects::nonNull).forEach(update::remove);
            update.commit();
            finish();
            return true;
        } catch (ValidationException e) {
            if (!overtaken) {
                throw e;
            }
            return false;
        }
    }

    private void stage(List<Batch> batches) throws IOException {
        for (Batch batch : batches) {
            if (batch.truncates()) {
                endSnapshot();
                stage(transaction.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()));
                restartKeySearch();
            } else if (batch.boundary() != null) {
                endSnapshot();
                removals.pass(batch.boundary(), this::stage);
                restartKeySearch();
            }
            DeleteFile keys = batch.keys(table).orElse(null);
            if (keys != null && batch.onlyInserts() && !KeySearch.mayReplaceRows(table, keys, committed, added)) {
                needless.add(keys);
            } else if (keys != null) {
                endSnapshot();
                waitingKeys = keys;
            }
            List<DataFile> rows = batch.data(table);
            waitingRows.addAll(rows);
            added.addAll(rows);
        }
        endSnapshot();
    }

    private void restartKeySearch() {
        Snapshot staged = transaction.table().currentSnapshot();
        committed = staged == null ? List.of() : staged.dataManifests(table.io());
        added.clear();
    }

    private void endSnapshot() {
        if (waitingKeys != null) {
            RowDelta delta = transaction.newRowDelta().addDeletes(waitingKeys);
            waitingRows.forEach(delta::addRows);
            stage(delta);
        } else if (!waitingRows.isEmpty()) {
            AppendFiles append = transaction.newAppend();
            waitingRows.forEach(append::appendFile);
            stage(append);
        }
        waitingKeys = null;
        waitingRows.clear();
    }

    private void stage(SnapshotUpdate<?> update) {
        if (!guarded) {
            update.validateWith(this::startsAtBase);
            guarded = true;
        }
        update.commit();
    }

    private boolean startsAtBase(Iterable<Snapshot> ancestors) {
        Iterator<Snapshot> latestFirst = ancestors.iterator();
        overtaken = latestFirst.hasNext()
                ? base == null || latestFirst.next().snapshotId() != base.snapshotId()
                : base != null;
        return !overtaken;
    }

    private void finish() {
        transaction.commitTransaction();
        try {
            needless.forEach(file -> table.io().deleteFile(file.location()));
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(getClass()).warn("cannot delete a file that {} does not need", table.name(), e);
        }
    }
}

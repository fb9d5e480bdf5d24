package rhumb.cdc.log;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import rhumb.cdc.document.dirty.DirtyMark;
import rhumb.cdc.document.tree.Document;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.PendingResync;
import rhumb.cdc.state.SnapshotProgress;
import rhumb.cdc.state.TableSchema;
import rhumb.cdc.state.TableState;
import rhumb.core.event.SchemaChange;
import rhumb.core.event.Truncation;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.source.OnTruncate;

/**
 * What becomes of a captured table that a statement has emptied, replaced or altered: an event, a resync or a stop. Each
 * method returns the table's new state.
 *
 * @param statement as a message may show it
 */
public record TableEvents(CdcPlan plan, EventBatcher batcher, String statement) {
    private static final int EVENT_BYTES = 4096;
    private static final String AFRESH =
            "Run the job with --from-scratch. Or, to leave the other tables as they are, run it once"
                    + " without this one, and add it again.";

    /**
     * A table that has since taken the name is read as a new one would be.
     *
     * @param today the table that has the name now
     */
    public TableState replaced(TableState table, String what, Optional<? extends TableSchema> today) {
        TableId id = table.id();
        boolean fits = plan.resyncMendsAll()
                && today.filter(now -> plan.followsSchemaChanges()
                                || plan.catalogTable(now)
                                        .columns()
                                        .equals(plan.planned(id).table().columns()))
                        .isPresent();
        if (!fits) {
            throw stop(
                    id,
                    what,
                    "Take it out of the job, which then goes on with the other tables. "
                            + (plan.resyncMendsAll()
                                    ? "Or run the job again once a table has that name, which is then read afresh."
                                    : "To read a table of that name afresh, add it again afterwards."));
        }
        String cause = what + ", and another table has its name";
        UserLog.info("Reading " + id + " again: " + cause + ".");
        return table.withNextVersion()
                .unread(false, new PendingResync(PendingResync.NOT_BEGUN, cause, SnapshotProgress.EVERYTHING));
    }

    public TableState altered(TableState table, Alteration change) throws InterruptedException {
        TableId id = table.id();
        Optional<String> spatial = change.changedSpatialColumn();
        if (spatial.isPresent()) {
            throw stop(id, "its spatial column \"" + spatial.get() + "\" changes its type or SRID", AFRESH);
        }
        List<String> causes = new ArrayList<>(change.rewrites());
        String keys = "its key changes from " + change.before().primaryKeyColumns() + " to "
                + change.after().primaryKeyColumns();
        if (change.changesKey()) {
            if (!plan.canResync() || change.after().primaryKeyColumns().isEmpty()) {
                throw stop(id, keys, AFRESH);
            }
            causes.add(keys);
        }
        if (plan.consumers().downstream().keepsOldColumns() && change.losesName()) {
            causes.add("a column was renamed or dropped, which a target cannot do");
        }
        if (!change.keepsKeyOrder()) {
            String cause = "the order of its keys changed during its snapshot";
            if (plan.feedsAppending() && table.coverage().chunks().size() > 1) {
                throw stop(id, cause, AFRESH);
            } else if (table.coverage().chunks().size() > 1
                    || table.progress().chunks().size() > 1) {
                causes.add(cause);
            }
        }
        TableState state = table;
        boolean changed = change.changesColumns() || change.changesKey();
        if (!plan.followsSchemaChanges()) {
            if (changed) {
                throw stop(
                        id,
                        change.changesKey() ? keys : "its columns changed",
                        "Set schema-changes.enabled = true and run the job again.");
            }
        } else if (changed || !change.before().columns().equals(change.after().columns())) {
            state = state.withNextVersion();
            batcher.add(
                    id,
                    new SchemaChange(change.before(), change.after(), state.version(), change.renamed()),
                    EVENT_BYTES);
        }
        return causes.isEmpty() ? state : new Resyncs(plan, batcher).request(state, causes.get(0));
    }

    /** Whether a resync is how the targets follow a statement that removed some rows without logging them. */
    public boolean resyncsLostRows() {
        return plan.onTruncate() == OnTruncate.APPLY && plan.resyncMendsAll();
    }

    /** The last argument says how much of the table an empty target stands for. */
    public TableState truncated(
            TableState table, Optional<? extends TableSchema> schema, String what, SnapshotProgress left)
            throws InterruptedException {
        if (!appliesTruncation(table.id(), what)) {
            return table.keepingLostRows();
        }
        batcher.add(table.id(), new Truncation(plan.catalogTable(table.id(), schema)), EVENT_BYTES);
        return table.truncated(plan.needsWatermarks(), left);
    }

    /** For the documents of a table whose rows may have changed. */
    public void rewritten(TableId id, String what) {
        forDocumentsOf(
                id,
                (document, isRoot) ->
                        batcher.note(new DirtyMark.Stale(document, what + " (" + id + ")", DirtyMark.RootLoss.NONE)));
    }

    /** For the documents of a table whose rows are as they were. */
    public void redefined(TableId id) {
        forDocumentsOf(id, (document, isRoot) -> batcher.note(new DirtyMark.Altered(document)));
    }

    /** For the documents of a table that has lost rows. Only the loss of roots needs the job's consent. */
    public void emptied(TableId id, String what) {
        forDocumentsOf(id, (document, isRoot) -> {
            DirtyMark.RootLoss loss = !isRoot
                    ? DirtyMark.RootLoss.NONE
                    : appliesTruncation(id, what) ? DirtyMark.RootLoss.APPLY : DirtyMark.RootLoss.IGNORE;
            batcher.note(new DirtyMark.Stale(document, what + " (" + id + ")", loss));
        });
    }

    private void forDocumentsOf(TableId id, BiConsumer<Integer, Boolean> action) {
        List<Document> documents = plan.documents().all();
        for (int index = 0; index < documents.size(); index++) {
            if (documents.get(index).tables().contains(id)) {
                action.accept(index, documents.get(index).root().table().equals(id));
            }
        }
    }

    private boolean appliesTruncation(TableId id, String what) {
        if (plan.onTruncate() == OnTruncate.FAIL) {
            throw stop(
                    id,
                    what,
                    "Set on_truncate = apply to have the target follow, or ignore to keep its rows,"
                            + " and run the job again. A Kafka topic or a lookup takes only ignore.");
        } else if (plan.onTruncate() == OnTruncate.IGNORE) {
            UserLog.warn("the target keeps its rows of " + id + ", though " + what + " at " + offset()
                    + " (on_truncate = ignore).");
        }
        return plan.onTruncate() == OnTruncate.APPLY;
    }

    private LogOffset offset() {
        return requireNonNull(batcher.state().position()).offset();
    }

    private JobException stop(TableId id, String why, String remedy) {
        return new JobException(
                "cannot follow " + id + " past " + offset() + ": " + why + ".\n  " + statement + "\n  " + remedy);
    }
}

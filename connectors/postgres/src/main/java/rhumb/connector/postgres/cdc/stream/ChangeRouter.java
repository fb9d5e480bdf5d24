package rhumb.connector.postgres.cdc.stream;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.document.dirty.RowWatcher;
import rhumb.cdc.log.LogFollower;
import rhumb.cdc.log.PresentValues;
import rhumb.cdc.log.TableOutput;
import rhumb.cdc.value.Unlogged;
import rhumb.connector.postgres.cdc.links.Gaps;
import rhumb.connector.postgres.cdc.plan.ReplicaIdentities;
import rhumb.connector.postgres.cdc.wal.Commit;
import rhumb.connector.postgres.schema.PostgresTable;
import rhumb.core.event.Row;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;

/** Takes each change to where it is wanted, until the tables change: to the kept rows, to documents and to the sinks. */
final class ChangeRouter {
    private final WalContext context;
    private final LogFollower follower;
    private final Map<TableId, TablePath> paths = new HashMap<>();

    ChangeRouter(WalContext context, LogFollower follower) {
        this.context = context;
        this.follower = follower;
    }

    TablePath pathOf(TableId id) {
        return paths.computeIfAbsent(id, TablePath::new);
    }

    /** The way of one table's rows. A value that the log leaves out comes as {@link Unlogged}. */
    final class TablePath {
        private final TableId id;
        private final @Nullable TableOutput output;
        private final @Nullable RowWatcher watcher;
        private final PostgresTable schema;
        private final Gaps gaps;
        private final boolean hasOldRows;
        /** Whether old rows hold all that the job was planned with. */
        private final boolean logsEnough;

        private boolean hasMissedLinks;

        private TablePath(TableId id) {
            this.id = id;
            output = follower.outputOf(id);
            watcher = follower.watcherOf(id);
            schema = (PostgresTable) follower.captured().schemaOf(id).orElseThrow();
            gaps = context.links().gapsOf(follower.captured(), schema);
            hasOldRows = schema.replicaIdentity().full();
            logsEnough = hasOldRows
                    || output == null
                    || (context.plan().planned(id).keyOnly() != null
                            && schema.replicaIdentity()
                                    .columns()
                                    .containsAll(output.table().primaryKeyColumns()));
        }

        void insert(Commit transaction, @Nullable Object[] after, int bytes) throws SQLException, InterruptedException {
            changed(transaction, null, after, bytes);
        }

        void update(Commit transaction, @Nullable Object @Nullable [] before, @Nullable Object[] after, int bytes)
                throws SQLException, InterruptedException {
            changed(transaction, gaps.oldRow(before, after), after, bytes);
        }

        void delete(Commit transaction, @Nullable Object[] before, int bytes)
                throws SQLException, InterruptedException {
            changed(transaction, before, null, bytes);
        }

        void truncated(Commit transaction) {
            gaps.truncated(transaction);
        }

        private void changed(
                Commit transaction,
                @Nullable Object @Nullable [] before,
                @Nullable Object @Nullable [] after,
                int loggedBytes)
                throws SQLException, InterruptedException {
            boolean lacks = Unlogged.isIn(after);
            if (before != null && gaps.isKeptAheadOf(transaction)) {
                missedLinks();
                if (gaps.lacksLargeValue(after)) {
                    requireLaterValuesWillDo(transaction, requireNonNull(after));
                }
            }
            gaps.keep(transaction, before, after, loggedBytes);
            if (watcher != null) {
                watcher.changed(before, lacks ? gaps.watched(requireNonNull(after)) : after);
            }
            if (output == null) {
                return;
            }
            if (before != null && !logsEnough) {
                lacksOldRow();
            } else if (lacks || (hasOldRows && Unlogged.isIn(before))) {
                sendWithGaps(output, transaction, before, after, loggedBytes);
            } else if (before == null || hasOldRows) {
                output.logged(transaction, before, after, loggedBytes);
            } else {
                output.loggedInPart(transaction, blanked(before), after, loggedBytes, TableOutput.OldRow.PARTIAL, null);
            }
        }

        private void sendWithGaps(
                TableOutput to,
                Commit transaction,
                @Nullable Object @Nullable [] before,
                @Nullable Object @Nullable [] after,
                int loggedBytes)
                throws SQLException, InterruptedException {
            gaps.blankUnneeded(before);
            gaps.blankUnneeded(after);
            boolean whole = hasOldRows && !gaps.lacksLargeValue(before);
            PresentValues completion = null;
            if (!gaps.lacksLargeValue(after) && (Unlogged.isIn(after) || (whole && Unlogged.isIn(before)))) {
                completion = gaps.computing(whole ? before : null, after);
            }
            if (completion == null) {
                whole &= !Unlogged.isIn(before);
                if (after != null && Unlogged.isIn(after)) {
                    requireLaterValuesWillDo(transaction, after);
                    completion = gaps.reading(after);
                }
            }
            // Kept values make the row larger than the log had it.
            long bytes = after == null ? 0 : Row.insert(to.table(), 0, after).estimatedBytes();
            to.loggedInPart(
                    transaction,
                    whole || before == null ? before : blanked(before),
                    after,
                    (int) Math.min(Math.max(bytes, loggedBytes), Integer.MAX_VALUE / 2),
                    whole ? TableOutput.OldRow.WHOLE : TableOutput.OldRow.PARTIAL,
                    completion);
        }

        private static @Nullable Object[] blanked(@Nullable Object[] row) {
            for (int place = 0; place < row.length; place++) {
                if (row[place] == Unlogged.VALUE) {
                    row[place] = null;
                }
            }
            return row;
        }

        /** Any other job makes its documents after it has read the links, or wants none of the changes before that. */
        private void missedLinks() {
            if (context.startsInThePast() && gaps.keepsLinks() && !hasMissedLinks) {
                hasMissedLinks = true;
                LinkLoader.remakeDocuments(context.plan(), follower.batcher(), id);
            }
        }

        /** A keyed target gets the later change too, but what is appended stays. */
        private void requireLaterValuesWillDo(Commit transaction, @Nullable Object[] after) throws SQLException {
            if (!context.takesLaterValues() && output != null && output.appends(transaction, after)) {
                throw new JobException("cannot follow " + id + " past " + follower.boundary()
                        + ": a change there lacks a large or generated value, and the job has not kept the one of that time."
                        + "\n  To go on with the table's, which may be a later one, set on_unlogged_value = read on the source."
                        + "\n  To have every large value logged from now on: " + ReplicaIdentities.makeFull(schema));
            }
        }

        private void lacksOldRow() {
            if (!context.plan().resyncMendsAll() || !follower.isInBacklog()) {
                throw new JobException(
                        "cannot follow " + id + " past " + follower.boundary()
                                + ": a change there was logged under another replica identity than the job was planned with, and lacks old values."
                                + (context.plan().resyncMendsAll()
                                        ? "\n  Run the same command again."
                                        : "\n  Run the job while the table has the identity of that time, until it has caught up. Or run it with --from-scratch."));
            }
            follower.stale().mark(id, "a change was logged without its old row");
        }
    }
}

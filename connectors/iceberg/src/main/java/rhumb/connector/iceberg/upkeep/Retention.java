package rhumb.connector.iceberg.upkeep;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;
import rhumb.connector.iceberg.resync.Appends;
import rhumb.connector.iceberg.resync.Removals;
import rhumb.connector.iceberg.schema.NewTable;

/**
 * Expires snapshots, as far as the table's properties or the job's ask for it. Iceberg's library keeps whatever a tag
 * or a branch needs, and deletes the files that nothing else does.
 *
 * @param overrides are laid over the table's properties
 */
record Retention(Table table, Map<String, String> overrides) {
    /** Each expiry reads all the manifests, so it waits until a part of the history is due. */
    private static final int DUE_AT_ONE_IN = 5;
    /** A resync may need the snapshots since its start, but its job may never come back. */
    private static final Duration LONGEST_RESYNC = Duration.ofDays(7);

    /** Whether the table allows its files to be deleted at all. They may be another table's too. */
    static boolean ownsItsFiles(Table table) {
        return PropertyUtil.propertyAsBoolean(
                table.properties(), TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
    }

    /** With {@code all}, it does not wait for more to become due. */
    void expire(boolean all, Upkeep.Commits commits) {
        Map<String, String> properties = new HashMap<>(table.properties());
        properties.putAll(overrides);
        Long age = PropertyUtil.propertyAsNullableLong(properties, TableProperties.MAX_SNAPSHOT_AGE_MS);
        int least = PropertyUtil.propertyAsInt(properties, TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1);
        int most = PropertyUtil.propertyAsInt(properties, NewTable.MOST_SNAPSHOTS, Integer.MAX_VALUE);
        SnapshotRef main = table.refs().get(SnapshotRef.MAIN_BRANCH);
        if (main == null || !ownsItsFiles(table)) {
            return;
        }
        if (main.maxSnapshotAgeMs() != null || main.minSnapshotsToKeep() != null) {
            age = main.maxSnapshotAgeMs() == null ? age : main.maxSnapshotAgeMs();
            least = Objects.requireNonNullElse(main.minSnapshotsToKeep(), least);
            most = Integer.MAX_VALUE;
        }
        long now = System.currentTimeMillis();
        long needed = neededSince(now);
        long olderThan = Math.min(needed, age == null ? 0 : now - age);

        Set<Long> referenced = referencedElsewhere();
        List<Snapshot> history = new ArrayList<>();
        SnapshotUtil.currentAncestors(table).forEach(history::add);
        List<Long> due = new ArrayList<>();
        for (int i = Math.max(1, least); i < history.size(); i++) {
            Snapshot snapshot = history.get(i);
            if (!referenced.contains(snapshot.snapshotId())
                    && snapshot.timestampMillis() < (i >= most ? needed : olderThan)) {
                due.add(snapshot.snapshotId());
            }
        }
        if (due.isEmpty() || (!all && due.size() * DUE_AT_ONE_IN < history.size())) {
            return;
        }
        // The claims and the appends say whose the rows are, once these snapshots no longer do.
        commits.commit(table.uuid(), Appends::note);
        ExpireSnapshots expiry =
                table.expireSnapshots().expireOlderThan(olderThan).retainLast(Math.max(1, least));
        // Given ids, the library deletes only what nothing reaches. Its other way loses vectors that share a file.
        due.forEach(expiry::expireSnapshotId);
        expiry.commit();
    }

    private long neededSince(long now) {
        long sequence =
                Removals.openResyncs(table).values().stream().min(Long::compare).orElse(Long.MAX_VALUE);
        long since = Long.MAX_VALUE;
        for (Snapshot snapshot : table.snapshots()) {
            if (snapshot.sequenceNumber() >= sequence) {
                since = Math.min(since, snapshot.timestampMillis());
            }
        }
        return Math.max(since, now - LONGEST_RESYNC.toMillis());
    }

    private Set<Long> referencedElsewhere() {
        Set<Long> ids = new HashSet<>();
        table.refs().forEach((name, ref) -> {
            if (ref.isTag()) {
                ids.add(ref.snapshotId());
            } else if (!name.equals(SnapshotRef.MAIN_BRANCH)) {
                SnapshotUtil.ancestorsOf(ref.snapshotId(), table::snapshot)
                        .forEach(snapshot -> ids.add(snapshot.snapshotId()));
            }
        });
        return ids;
    }
}

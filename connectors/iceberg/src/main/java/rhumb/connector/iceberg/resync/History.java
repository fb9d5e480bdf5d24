package rhumb.connector.iceberg.resync;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/** What a table's snapshots still tell of how it came to be as it is. */
record History(Table table) {
    /** The current snapshot's sequence number. */
    long now() {
        Snapshot current = table.currentSnapshot();
        return current == null ? 0 : current.sequenceNumber();
    }

    boolean hasNoFiles() {
        Snapshot current = table.currentSnapshot();
        return current == null
                || current.dataManifests(table.io()).stream()
                        .noneMatch(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles());
    }

    /** The snapshots after that sequence number, the latest first, or nothing if one of them has expired. */
    Optional<List<Snapshot>> after(long sequence) {
        List<Snapshot> later = new ArrayList<>();
        for (Snapshot snapshot : retained()) {
            if (snapshot.sequenceNumber() <= sequence) {
                return Optional.of(later);
            }
            later.add(snapshot);
        }
        return later.isEmpty() || later.get(later.size() - 1).sequenceNumber() == sequence + 1
                ? Optional.of(later)
                : Optional.empty();
    }

    /** The latest first. */
    Iterable<Snapshot> retained() {
        return SnapshotUtil.currentAncestors(table);
    }

    Iterable<DataFile> addedBy(Snapshot snapshot) {
        return SnapshotChanges.builderFor(table).snapshot(snapshot).build().addedDataFiles();
    }
}

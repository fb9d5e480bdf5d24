package rhumb.cdc.state;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.TableId;

/**
 * Where one captured table stands.
 *
 * @param version counts its schema changes
 * @param followed whether its changes are sent; a new table's are not until its snapshot begins
 * @param exact whether a change is sent only where the coverage says that the snapshot did not hold it
 * @param coverage of its first reading, which all sinks get
 * @param reading present while the log waits for a round of chunks of the table
 * @param keepsLostRows whether the job has let targets keep rows that the table lost, so that no resync removes any
 * @param late whether its first reading came after the job's first load
 */
public record TableState(
        TableId id,
        List<String> configuredKey,
        int version,
        boolean followed,
        boolean exact,
        SnapshotProgress coverage,
        @Nullable Reading reading,
        @Nullable PendingResync resync,
        boolean keepsLostRows,
        boolean late) {

    /** By the digest of the table's definition a chunk notices DDL. */
    public record Reading(String definition, long estimatedRows) {}

    public TableState {
        configuredKey = List.copyOf(configuredKey);
    }

    /** A second reading waits for the first to end. */
    public boolean isRereading() {
        return resync != null && coverage.isAllRead();
    }

    /** Whether its changes are sent, and so is the beginning of any resync. */
    public boolean hasBegunReading() {
        return followed && (resync == null || resync.hasBegun());
    }

    /** Of the reading whose turn it is. */
    public SnapshotProgress progress() {
        return resync != null && isRereading() ? resync.reread() : coverage;
    }

    public TableState withProgress(SnapshotProgress progress) {
        return resync != null && isRereading()
                ? with(followed, exact, coverage, null, resync.covering(progress))
                : with(followed, exact, progress, null, resync);
    }

    public TableState withNextVersion() {
        return new TableState(
                id, configuredKey, version + 1, followed, exact, coverage, reading, resync, keepsLostRows, late);
    }

    public TableState withResync(@Nullable PendingResync newResync) {
        return with(followed, exact, coverage, reading, newResync);
    }

    public TableState keepingLostRows() {
        return new TableState(id, configuredKey, version, followed, exact, coverage, reading, resync, true, late);
    }

    public TableState withoutWatermarks() {
        return with(followed, exact, coverage.withoutWatermarks(), reading, resync);
    }

    /** Its reading goes on, but no change is kept back. */
    public TableState inexact() {
        return with(followed, false, coverage, reading, resync);
    }

    /** From here on no change is kept back, and a first reading is given up. */
    public TableState unfiltered() {
        return with(followed, false, SnapshotProgress.EVERYTHING, null, resync);
    }

    /** The coverage says how much of the table the empty target stands for. */
    public TableState truncated(boolean newExact, SnapshotProgress left) {
        return with(true, newExact, left, null, resync == null ? null : resync.covering(SnapshotProgress.EVERYTHING));
    }

    /** As a table that is new to the job. */
    public TableState unread(boolean newExact, @Nullable PendingResync newResync) {
        return new TableState(
                id,
                configuredKey,
                version,
                false,
                newExact,
                SnapshotProgress.NOTHING,
                null,
                newResync,
                keepsLostRows,
                true);
    }

    public TableState beingRead(@Nullable Reading newReading) {
        return with(true, exact, coverage, newReading, resync);
    }

    private TableState with(
            boolean newFollowed,
            boolean newExact,
            SnapshotProgress newCoverage,
            @Nullable Reading newReading,
            @Nullable PendingResync newResync) {
        return new TableState(
                id,
                configuredKey,
                version,
                newFollowed,
                newExact,
                newCoverage,
                newReading,
                newResync,
                keepsLostRows,
                late);
    }
}

package rhumb.engine.run;

/**
 * Where a running job stands.
 *
 * @param rows how many rows the sources have emitted in this run
 * @param snapshotRowsEstimated zero when no snapshot is under way
 * @param followsLog whether a source has come to its log
 * @param lagMillis the age of the oldest change that a target has not acknowledged; negative when no source has a log
 */
public record Progress(
        long rows, long snapshotRowsDone, long snapshotRowsEstimated, boolean followsLog, long lagMillis) {
    /** Counting on from the rows of the same command's earlier runs. */
    public Progress after(long earlierRows) {
        return new Progress(earlierRows + rows, snapshotRowsDone, snapshotRowsEstimated, followsLog, lagMillis);
    }
}

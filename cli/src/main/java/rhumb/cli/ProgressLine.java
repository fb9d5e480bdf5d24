package rhumb.cli;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import rhumb.engine.run.Progress;
import rhumb.spi.error.Figures;

/** Turns a job's counters into a line: rows and rate, percent and time left in a snapshot, and lag. */
final class ProgressLine {
    private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(5);

    private record Sample(long nanos, long rows) {}

    private final Deque<Sample> samples = new ArrayDeque<>();
    private long reportedDone;
    private long rowsAtThatReport;

    ProgressLine(long startNanos) {
        samples.add(new Sample(startNanos, 0));
    }

    String at(long nanos, Progress progress) {
        // The rate is that of the last few seconds, and not of the start-up.
        while (samples.size() > 1
                && (nanos - samples.getFirst().nanos() > WINDOW_NANOS
                        || samples.stream().skip(1).anyMatch(sample -> sample.rows() == 0))) {
            samples.removeFirst();
        }
        Sample oldest = samples.getFirst();
        samples.addLast(new Sample(nanos, progress.rows()));
        // A cluster's counters start again after a restart.
        double rate = Math.max(0, progress.rows() - oldest.rows()) * 1e9 / Math.max(1, nanos - oldest.nanos());
        String counts = Figures.rows(progress.rows()) + String.format(Locale.ROOT, ", %,.0f/s", rate);
        String lag = progress.lagMillis() < 0 ? "" : ", lag " + Figures.time(progress.lagMillis());
        long done = snapshotRowsDone(progress);
        long estimated = progress.snapshotRowsEstimated();
        if (estimated > 0) {
            // The total is the server's estimate, so neither 100% nor no time left is promised before the end.
            long left = Math.max(estimated - done, 0);
            String timeLeft =
                    rate > 0 && left > 0 ? ", about " + Figures.time((long) (left / rate * 1000)) + " left" : "";
            return "snapshot: " + counts + ", " + Math.min(99, 100 * done / estimated) + "%" + timeLeft + lag;
        }
        return (progress.followsLog() ? "streaming: " : "running: ") + counts + lag;
    }

    /** A source counts whole ranges, and one may be long, so the rows since its last count are added, unless a log gives some. */
    private long snapshotRowsDone(Progress progress) {
        if (progress.snapshotRowsDone() != reportedDone
                || progress.snapshotRowsEstimated() == 0
                || progress.followsLog()
                || progress.rows() < rowsAtThatReport) {
            reportedDone = progress.snapshotRowsDone();
            rowsAtThatReport = progress.rows();
        }
        return reportedDone + progress.rows() - rowsAtThatReport;
    }
}

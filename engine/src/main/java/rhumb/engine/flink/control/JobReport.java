package rhumb.engine.flink.control;

import java.io.IOException;
import java.io.Serializable;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;
import org.apache.flink.util.InstantiationUtil;
import rhumb.spi.SourceDetails;

/**
 * Where a job stands, as its {@link JobBoard} knows it. An <em>attempt</em> lasts from a start or restart to the next failure.
 *
 * @param number greater in each later report
 * @param sources by uid; their rows are those of all attempts
 * @param lagMillis negative where no source has a log
 * @param lagIsWhole whether that covers every log and every sink, as of now
 * @param tasksRun whether all tasks of this attempt have come to run
 * @param checkpointed whether this attempt has completed a checkpoint
 * @param restarted whether there was an attempt before this one
 * @param caughtUp whether in this attempt a source has caught up, and every other has too or has finished
 */
public record JobReport(
        long number,
        Map<String, SourceDetails> sources,
        long snapshotRowsDone,
        long snapshotRowsEstimated,
        boolean followsLog,
        long lagMillis,
        boolean lagIsWhole,
        boolean tasksRun,
        boolean checkpointed,
        boolean restarted,
        boolean caughtUp)
        implements Serializable {
    /** Stands for a report that did not come. */
    public static final JobReport NONE = new JobReport(0, Map.of(), 0, 0, false, -1, false, false, false, false, false);

    /** The board ends with its job, so each reader leaves the last report that it got in this accumulator. */
    static final String ACCUMULATOR = "rhumb reports";

    /** Asks the coordinator of any of the job's sources for a report. */
    public record Request() implements CoordinationRequest {}

    public long rows() {
        return sources.values().stream().mapToLong(SourceDetails::rows).sum();
    }

    /** The latest among this and those in the accumulators of the job's result. */
    public JobReport orLaterIn(Map<String, Object> accumulators) {
        return ((List<?>) accumulators.getOrDefault(ACCUMULATOR, List.of()))
                .stream()
                        .map(JobReport.class::cast)
                        .reduce(this, (one, other) -> other.number > one.number ? other : one);
    }

    /** Flink reads a response without the job's classes, so the report goes as text inside one of Flink's own. */
    CoordinationResponse toResponse() throws IOException {
        return new CollectCoordinationResponse(
                Base64.getEncoder().encodeToString(InstantiationUtil.serializeObject(this)), 0, List.of());
    }

    public static JobReport of(CoordinationResponse response) throws IOException, ClassNotFoundException {
        return InstantiationUtil.deserializeObject(
                Base64.getDecoder().decode(((CollectCoordinationResponse) response).getVersion()),
                JobReport.class.getClassLoader());
    }
}

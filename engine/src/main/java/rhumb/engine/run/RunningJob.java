package rhumb.engine.run;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import rhumb.engine.flink.control.JobReport;

/** A job that Flink has taken, wherever it runs. Closing it ends Flink in this process, and leaves a cluster as it is. */
final class RunningJob implements AutoCloseable {
    private static final long ANSWER_SECONDS = 5;

    /** @param report none while Flink sets the job up, and after its end */
    record Glance(JobStatus status, Optional<JobReport> report) {}

    private final FlinkHost host;
    private final JobID id;
    private JobStatus status = JobStatus.CREATED;
    private long lastFailureTime;

    RunningJob(FlinkHost host, JobID id) {
        this.host = host;
        this.id = id;
    }

    static RunningJob submit(FlinkHost host, JobGraph graph) throws Exception {
        try {
            return new RunningJob(host, host.client().submitJob(graph).get());
        } catch (Exception e) {
            host.close();
            throw e;
        }
    }

    Duration pollInterval(boolean stopping) {
        return host.pollInterval(stopping);
    }

    /** Takes the uid of the operator whose coordinator answers. */
    Glance glance(String coordinator) throws Exception {
        Optional<JobReport> report =
                status == JobStatus.RUNNING || status == JobStatus.RESTARTING ? ask(coordinator) : Optional.empty();
        status = report.filter(JobReport::tasksRun).isPresent() ? JobStatus.RUNNING : host.status(id);
        return new Glance(status, report);
    }

    private Optional<JobReport> ask(String coordinator) throws Exception {
        try {
            return Optional.of(JobReport.of(host.client()
                    .sendCoordinationRequest(id, host.address(coordinator), new JobReport.Request())
                    .get(ANSWER_SECONDS, TimeUnit.SECONDS)));
        } catch (ExecutionException | TimeoutException e) {
            // The job has ended or the cluster is away, and its status tells which.
            return Optional.empty();
        }
    }

    /** The cause of a restart, once for each. */
    Optional<Throwable> newFailure() throws Exception {
        Optional<FlinkHost.Failure> failure =
                host.lastFailure(id, status).filter(last -> last.time() != lastFailureTime);
        failure.ifPresent(last -> lastFailureTime = last.time());
        return failure.map(FlinkHost.Failure::cause);
    }

    /** With no drain: a source that had ended would be skipped on restore. */
    CompletableFuture<String> stopWithSavepoint(String folder) {
        return host.client().stopWithSavepoint(id, false, folder, SavepointFormatType.NATIVE);
    }

    void cancel() throws Exception {
        host.client().cancel(id).get();
    }

    /** Called once the status is final. */
    JobResult result() throws Exception {
        return host.client().requestJobResult(id).get();
    }

    @Override
    public void close() throws Exception {
        host.close();
    }
}

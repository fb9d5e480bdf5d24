package rhumb.engine.run;

import java.time.Duration;
import java.util.Optional;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.program.ClusterClient;

/** The little that differs between Flink in this process and a cluster. Closing it lets go of its jobs. */
interface FlinkHost extends AutoCloseable {
    /** Its time tells one failure from the next. */
    record Failure(long time, Throwable cause) {}

    ClusterClient<?> client();

    /** How long to wait between two looks at a job. */
    Duration pollInterval(boolean stopping);

    /** How the client must be given an operator's uid. */
    String address(String uid);

    JobStatus status(JobID job) throws Exception;

    /** What a job in that status last restarted for, if that is known now. */
    Optional<Failure> lastFailure(JobID job, JobStatus status) throws Exception;
}

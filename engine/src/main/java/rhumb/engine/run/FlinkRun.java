package rhumb.engine.run;

import java.util.Map;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.plan.LogHolds;
import rhumb.engine.state.Start;
import rhumb.engine.state.StateFolder;
import rhumb.spi.error.JobException;

/** A run that Flink's own client, {@code flink run}, submits. */
public final class FlinkRun {
    private FlinkRun() {}

    /** Hands the job to the client's cluster, and waits for its end unless the client is detached. */
    public static void submit(FlinkJob job, StateFolder state, Start.From from) throws Exception {
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
        Map<String, String> given = environment.getConfiguration().toMap();
        Cluster cluster = new Cluster(
                given.getOrDefault("rest.address", given.getOrDefault("jobmanager.rpc.address", "localhost")),
                Integer.parseInt(given.getOrDefault("rest.port", "8081")),
                SecurityOptions.isRestSSLEnabled(Configuration.fromMap(given)));
        boolean attached = Boolean.parseBoolean(given.get("execution.attached"));
        if (given.containsKey("execution.state-recovery.path")) {
            throw new JobException(
                    "Rhumb resumes from its state folder, and not from a savepoint given to flink run.\n  Leave out --fromSavepoint.");
        } else if (!attached
                && job.plan().sinks().stream().anyMatch(sink -> sink.sink().judgesRun())) {
            throw new JobException(
                    "a sink of this job judges its run, which takes waiting for the end.\n  Leave out --detached.");
        }
        cluster.requireFit(job, () -> Configuration.fromMap(given));
        Prepared prepared = Prepared.of(job, state, from).announced();
        String id = new JobID().toHexString();
        new Submission(cluster, id).note(state);
        // From here the note guards the folder, so that another command can follow the job or stop it.
        state.close();
        prepared.configuration().setString("$internal.pipeline.job-id", id);
        JobExecutionResult result = StreamExecutionEnvironment.getExecutionEnvironment(prepared.configuration())
                .execute(OneRegion.of(job.graphForCluster(prepared.configuration())));
        if (attached && !state.store().holdsSavepointOf(id)) {
            LogHolds.of(job.plan()).releaseAtEnd();
            Run.judge(job.plan(), result.getAllAccumulatorResults());
        }
    }
}

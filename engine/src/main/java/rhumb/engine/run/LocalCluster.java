package rhumb.engine.run;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.client.program.MiniClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import rhumb.engine.run.local.LocalFlink;

/** Flink inside this process, listening on loopback only. */
final class LocalCluster implements FlinkHost {
    private static final String LOOPBACK = "127.0.0.1";

    private final long startedAt = System.nanoTime();
    private final MiniCluster flink;

    LocalCluster(Configuration job, JobGraph graph, Path scratch) throws Exception {
        flink = new LocalFlink(new MiniClusterConfiguration.Builder()
                .setConfiguration(configure(job, graph, scratch))
                .setNumSlotsPerTaskManager(graph.getMaximumParallelism())
                .setCommonBindAddress(LOOPBACK)
                .withRandomPorts()
                .build());
        flink.start();
    }

    private static Configuration configure(Configuration job, JobGraph graph, Path scratch) {
        Map<String, String> settings = new HashMap<>();
        Stream.of(
                        "rest.address",
                        "rest.bind-address",
                        "jobmanager.rpc.address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host")
                .forEach(name -> settings.put(name, LOOPBACK));
        settings.put("io.tmp.dirs", scratch.toAbsolutePath().toString());
        settings.put("web.tmpdir", scratch.toAbsolutePath().toString());
        // Iceberg brings Hadoop's classes, and with them Flink would log in to Hadoop at every start.
        settings.put("security.delegation.tokens.enabled", "false");
        // A job brings no jars here, so its class loader is empty. Parquet keeps it in a static codec, for the next job
        // too.
        settings.put("classloader.check-leaked-classloader", "false");
        // A source's subtasks share one order of changes, so they go back to the checkpoint together.
        settings.put("jobmanager.execution.failover-strategy", "full");
        // Both ends are this process: a silence is a suspended machine, not a lost peer.
        settings.put("heartbeat.timeout", "30 d");
        // Flink would wait for more jobs before it hands out slots.
        settings.put("slotmanager.requirement-check.delay", "0 ms");
        if (graph.getVerticesSortedTopologicallyFromSources().stream().allMatch(JobVertex::isInputVertex)) {
            // No row leaves its task, and Flink would still clear 64 MiB of buffers.
            settings.put("taskmanager.memory.network.max", "1 mb");
        }
        Configuration configuration = Configuration.fromMap(settings);
        configuration.addAll(job);
        return configuration;
    }

    @Override
    public ClusterClient<?> client() {
        return new MiniClusterClient(flink.getConfiguration(), flink);
    }

    /** Looks take CPU from the rows, and a run's end waits for the next one: about a fiftieth of the run. */
    @Override
    public Duration pollInterval(boolean stopping) {
        long runMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedAt);
        return Duration.ofMillis(stopping ? 10 : Math.max(10, Math.min(100, runMillis / 50)));
    }

    @Override
    public String address(String uid) {
        return uid;
    }

    @Override
    public JobStatus status(JobID job) throws Exception {
        return flink.getJobStatus(job).get();
    }

    /** A restart waits at least a second, so none passes between two looks. */
    @Override
    public Optional<Failure> lastFailure(JobID job, JobStatus status) throws Exception {
        return status == JobStatus.RESTARTING
                ? Optional.ofNullable(flink.getExecutionGraph(job).get().getFailureInfo())
                        .map(failure -> new Failure(failure.getTimestamp(), failure.getException()))
                : Optional.empty();
    }

    @Override
    public void close() throws Exception {
        flink.close();
    }
}

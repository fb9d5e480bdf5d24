package rhumb.e2e.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.e2e.lookup.ListedRows.lookup;
import static rhumb.e2e.lookup.ListedRows.orders;
import static rhumb.e2e.lookup.ListedRows.stores;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.metrics.MetricRegistryConfiguration;
import org.apache.flink.runtime.metrics.MetricRegistryImpl;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.Planner;
import rhumb.testing.Await;
import rhumb.testing.jobs.Collected;

/** Two jobs whose lookups have one uid, in one JobManager, seen through their metrics. */
class SharedClusterTest {
    private record Registered(String job, String name, Metric metric) {}

    @TempDir
    Path folder;

    private final List<Registered> metrics = new CopyOnWriteArrayList<>();

    @Test
    void eachJobHasItsOwnGateAndMetrics() throws Exception {
        try (Collected sink = new Collected();
                MiniCluster cluster = new WatchedCluster()) {
            cluster.start();
            submit(cluster, "job.name = slow, read_limit.rows_per_second = 1", stores(500, "s"), sink);
            Await.await("the slow job holds a row", () -> sum("slow", "rowsHeld") > 0);
            submit(cluster, "job.name = quick", stores(9, "s"), sink);

            Await.await("the quick job's facts are through", () -> sink.rows().size() >= 12);
            assertThat(Stream.of(
                                    "gateOpen",
                                    "hits",
                                    "misses",
                                    "rowsHeld",
                                    "rowsCached",
                                    "bytesHeld",
                                    "dimensionLagMillis")
                            .map(name -> sum("quick", name)))
                    .containsExactly(1L, 9L, 3L, 9L, 9L, 9L * 18, -1L);
            long held = sum("slow", "rowsHeld");
            Await.await("the slow job has gone on", () -> sum("slow", "rowsHeld") > held);
            assertThat(Stream.of("gateOpen", "hits", "misses").map(name -> sum("slow", name)))
                    .containsOnly(0L);
            for (JobStatusMessage job : cluster.listJobs().get()) {
                cluster.cancelJob(job.getJobId()).get();
                cluster.requestJobResult(job.getJobId()).get();
            }
        }
    }

    private void submit(MiniCluster cluster, String env, String stores, Collected sink) throws Exception {
        Path file = Rhumb.job(
                        folder,
                        "env { job.mode = STREAMING, checkpoint.interval = 100, %s }, source { %s }, %s sink { %s }"
                                .formatted(env, orders(12) + stores, lookup("parallelism = 2"), sink.keyedSink()))
                .file();
        try (Plan plan = Planner.plan(JobFile.read(file, new Variables(Map.of(), Map.of())), Optional.empty())) {
            FlinkJob job = new FlinkJob(plan);
            Configuration settings = job.settings();
            settings.setString("execution.checkpointing.dir", folder.toUri().toString());
            cluster.submitJob(job.graph(settings).getJobGraph()).get();
        }
    }

    private long sum(String job, String name) {
        return metrics.stream()
                .filter(registered ->
                        registered.job().equals(job) && registered.name().equals(name))
                .map(Registered::metric)
                .map(metric -> metric instanceof Counter counter
                        ? counter.getCount()
                        : ((Number) ((Gauge<?>) metric).getValue()).longValue())
                .reduce(Long::sum)
                .orElseThrow();
    }

    private final class WatchedCluster extends MiniCluster {
        WatchedCluster() {
            super(new MiniClusterConfiguration.Builder()
                    .setConfiguration(Configuration.fromMap(Stream.of(
                                    "rest.address",
                                    "rest.bind-address",
                                    "jobmanager.bind-host",
                                    "taskmanager.host",
                                    "taskmanager.bind-host")
                            .collect(Collectors.toMap(name -> name, name -> "127.0.0.1"))))
                    .setNumSlotsPerTaskManager(4)
                    .setCommonBindAddress("127.0.0.1")
                    .withRandomPorts()
                    .build());
        }

        @Override
        @SuppressWarnings("rawtypes") // as in the method overridden
        protected MetricRegistryImpl createMetricRegistry(Configuration configuration, long maxMessageBytes) {
            return new MetricRegistryImpl(
                    MetricRegistryConfiguration.fromConfiguration(configuration, maxMessageBytes)) {
                @Override
                public void register(Metric metric, String name, AbstractMetricGroup group) {
                    Map<String, String> variables = ((MetricGroup) group).getAllVariables();
                    if ("named".equals(variables.get("<lookup>"))) {
                        metrics.add(new Registered(variables.get("<job_name>"), name, metric));
                    }
                }
            };
        }
    }
}

package rhumb.engine.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.InstantiationUtil;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.Plan;
import rhumb.engine.secret.SecretReference;
import rhumb.engine.secret.Shipping;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** The secrets that are in a job's graph, and so go to its cluster. */
final class SentSecrets {
    /** A shorter one would be found in a graph by chance. */
    private static final int SHORTEST_SOUGHT = 9;

    private SentSecrets() {}

    /** Refuses to send any in clear. It touches no network. */
    static void requireSafe(FlinkJob job, Cluster cluster) {
        Plan plan = job.plan();
        List<String> leaked = leaked(job);
        List<String> sent = Stream.concat(
                        leaked.stream(),
                        plan.options().stream()
                                .flatMap(options -> options.credentials()
                                        .filter(text -> options.equals(plan.env()) || !Shipping.defers(text)))
                                .map(text -> text.location().toString())
                                .sorted())
                .distinct()
                .toList();
        if (!sent.isEmpty()
                && !cluster.tls()
                && !cluster.isLoopback()
                && !plan.env().get(EnvOptions.CLEAR_SECRETS)) {
            throw new JobException("cannot submit to " + cluster
                    + ": the job's secrets would cross the network in clear (" + String.join(", ", sent) + ")."
                    + "\n  Write each as ${secret:env:NAME} or ${secret:file:PATH}, which the cluster reads for itself, or reach it by https."
                    + "\n  On a network that you trust, add env { " + EnvOptions.CLEAR_SECRETS.name() + " = true }.");
        }
        leaked.forEach(secret -> UserLog.warn(secret
                + " goes to the cluster all the same, since env or a step keeps it outside its options' texts."));
    }

    /** What {@link Shipping} has missed. */
    private static List<String> leaked(FlinkJob job) {
        Map<SecretReference, String> secrets = new Shipping(job.plan().options()).values();
        if (secrets.isEmpty()) {
            return List.of();
        }
        try {
            String graph = new String(
                    InstantiationUtil.serializeObject(
                            job.graphForCluster(job.settings()).getJobGraph()),
                    ISO_8859_1);
            return secrets.entrySet().stream()
                    .filter(secret -> secret.getValue().length() >= SHORTEST_SOUGHT
                            && graph.contains(new String(secret.getValue().getBytes(UTF_8), ISO_8859_1)))
                    .map(secret -> secret.getKey().toString())
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

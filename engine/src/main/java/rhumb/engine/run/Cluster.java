package rhumb.engine.run;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rest.handler.legacy.messages.ClusterOverviewWithVersion;
import org.apache.flink.runtime.util.EnvironmentInformation;
import rhumb.engine.flink.FlinkJob;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** A Flink session cluster, by the address of its REST endpoint. */
public record Cluster(String host, int port, boolean tls) {
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[?::1]?");

    public static Cluster at(String address) {
        try {
            URI uri = new URI("http://" + address.replaceFirst("^https?://", "").replaceFirst("/$", ""));
            if (uri.getHost() != null
                    && uri.getPort() > 0
                    && uri.getPort() <= 0xFFFF
                    && uri.getUserInfo() == null
                    && uri.getPath().isEmpty()) {
                return new Cluster(uri.getHost(), uri.getPort(), address.startsWith("https://"));
            }
        } catch (URISyntaxException ignored) {
            // refused below
        }
        throw new JobException(
                "--cluster takes the HOST:PORT of a JobManager's REST endpoint, such as 127.0.0.1:8081, or https://HOST:PORT.");
    }

    /** Refuses a cluster that cannot run the job. Flink ships a job by Java serialization, which holds only within one line of releases. */
    public void requireFit(FlinkJob job) {
        requireFit(job, RestTls::usersSettings);
    }

    void requireFit(FlinkJob job, Supplier<Configuration> flinkSettings) {
        SentSecrets.requireSafe(job, this);
        int slotsNeeded = job.graph(job.settings()).getMaximumParallelism();
        Optional<ClusterOverviewWithVersion> overview;
        try (RemoteCluster remote = new RemoteCluster(this, flinkSettings)) {
            overview = remote.overview();
        }
        String version = overview.map(ClusterOverviewWithVersion::getVersion).orElse("");
        String line = EnvironmentInformation.getVersion().replaceFirst("^(\\d+\\.\\d+).*", "$1");
        if (!version.startsWith(line + ".")) {
            throw new JobException("cannot submit to " + this + ": "
                    + (version.isEmpty()
                            ? "it is not a Flink JobManager" + (tls ? "." : ", or it needs https://.")
                            : "it runs Flink " + version + ".")
                    + "\n  Rhumb needs a cluster of Flink " + line + ".x.");
        }
        int slotsFree = overview.orElseThrow().getNumSlotsAvailable();
        if (slotsFree < slotsNeeded) {
            UserLog.warn("the job needs " + slotsNeeded + " slots, and " + this + " has " + slotsFree
                    + " free. It waits until the cluster has more.");
        }
    }

    /** By its name alone, since what a name resolves to may change. */
    boolean isLoopback() {
        return LOOPBACK.matcher(host).matches();
    }

    @Override
    public String toString() {
        return (tls ? "https://" : "") + host + ":" + port;
    }
}

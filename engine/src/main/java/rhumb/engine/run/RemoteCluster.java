package rhumb.engine.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rest.handler.legacy.messages.ClusterOverviewWithVersion;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.JobExceptionsHeaders;
import org.apache.flink.runtime.rest.messages.MessageQueryParameter;
import org.apache.flink.runtime.rest.messages.job.JobExceptionsMessageParameters;
import org.apache.flink.runtime.rest.messages.job.UpperLimitExceptionParameter;
import org.apache.flink.runtime.rest.util.RestClientException;
import org.apache.flink.util.ExceptionUtils;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/** A connection to a {@link Cluster}, by Flink's REST client. */
final class RemoteCluster implements FlinkHost {
    private static final Pattern OUTAGE = Pattern.compile(Pattern.quote(OutageException.class.getName()) + ": (.*)");
    private static final int NOT_FOUND = 404;
    private static final long ANSWER_SECONDS = 15;

    private final Cluster cluster;
    private final RestClusterClient<String> client;

    RemoteCluster(Cluster cluster) {
        this(cluster, RestTls::usersSettings);
    }

    /** Flink's settings are asked for only where the cluster has TLS. */
    RemoteCluster(Cluster cluster, Supplier<Configuration> flinkSettings) {
        this.cluster = cluster;
        Configuration settings = Configuration.fromMap(Map.of(
                "rest.address", cluster.host(),
                "rest.port", Integer.toString(cluster.port()),
                "rest.retry.max-attempts", "0"));
        try {
            client = cluster.tls()
                    ? RestTls.connect(cluster, settings, flinkSettings.get())
                    : new RestClusterClient<>(settings, "rhumb");
        } catch (JobException e) {
            throw e;
        } catch (Exception e) {
            throw unreachable(e);
        }
    }

    /** Nothing when what answers is no JobManager. */
    Optional<ClusterOverviewWithVersion> overview() {
        return await(client.getClusterOverview(), refusal -> true);
    }

    /** Nothing when the cluster does not know the job. */
    Optional<JobStatus> find(JobID job) {
        return await(client.getJobStatus(job), RemoteCluster::isNotFound);
    }

    @Override
    public ClusterClient<?> client() {
        return client;
    }

    @Override
    public Duration pollInterval(boolean stopping) {
        return Duration.ofMillis(250);
    }

    /** The client puts the uid into a path as it is, and the server decodes that path twice. */
    @Override
    public String address(String uid) {
        return URLEncoder.encode(URLEncoder.encode(uid, UTF_8), UTF_8);
    }

    @Override
    public JobStatus status(JobID job) {
        return find(job)
                .orElseThrow(() -> new JobException("the cluster at " + cluster + " no longer knows job " + job
                        + ".\n  The same command resumes it from its last checkpoint."));
    }

    /** Whatever the cluster restarts for counts as an outage, since it may be the loss of one of its own machines. */
    @Override
    public Optional<Failure> lastFailure(JobID job, JobStatus status) {
        if (status == JobStatus.FAILING) {
            return Optional.empty();
        }
        JobExceptionsMessageParameters parameters = new JobExceptionsMessageParameters();
        parameters.jobPathParameter.resolve(job);
        for (MessageQueryParameter<?> parameter : parameters.getQueryParameters()) {
            if (parameter instanceof UpperLimitExceptionParameter most) {
                most.resolve(List.of(1));
            }
        }
        return await(
                        client.sendRequest(
                                JobExceptionsHeaders.getInstance(), parameters, EmptyRequestBody.getInstance()),
                        RemoteCluster::isNotFound)
                .flatMap(reply ->
                        reply.getExceptionHistory().getEntries().stream().findFirst())
                .map(last -> new Failure(last.getTimestamp(), new OutageException(messageIn(last.getStacktrace()))));
    }

    private static String messageIn(String trace) {
        Matcher outage = OUTAGE.matcher(trace);
        return outage.find()
                ? outage.group(1)
                : trace.lines().findFirst().orElse("").replaceFirst("^[\\w.$]+: ", "");
    }

    private static boolean isNotFound(RestClientException refusal) {
        return refusal.getHttpResponseStatus().code() == NOT_FOUND;
    }

    private <T> Optional<T> await(CompletableFuture<T> reply, Predicate<RestClientException> meansNothing) {
        try {
            return Optional.of(reply.get(ANSWER_SECONDS, TimeUnit.SECONDS));
        } catch (ExecutionException | TimeoutException e) {
            if (ExceptionUtils.findThrowable(e, RestClientException.class)
                    .filter(meansNothing)
                    .isPresent()) {
                return Optional.empty();
            }
            throw unreachable(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unreachable(e);
        }
    }

    static String reasonOf(Exception failure) {
        Throwable cause = ExceptionUtils.findThrowable(failure, link -> link.getCause() == null)
                .orElse(failure);
        return Objects.requireNonNullElse(cause.getMessage(), "no answer")
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("\\.$", "");
    }

    private OutageException unreachable(Exception failure) {
        return new OutageException(
                "cannot reach a Flink cluster at " + cluster + ": " + reasonOf(failure)
                        + ".\n  Check that its JobManager runs, that this is its REST port, and "
                        + (cluster.tls()
                                ? "that it has TLS and takes this client's certificate, if it asks for one."
                                : "whether it needs https://."),
                failure);
    }

    @Override
    public void close() {
        client.close();
    }
}

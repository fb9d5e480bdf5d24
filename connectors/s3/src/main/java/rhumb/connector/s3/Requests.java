package rhumb.connector.s3;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import javax.net.ssl.SSLHandshakeException;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The process's one client, whose keys, region and endpoint come from the SDK's own chains, and the wording of its faults. */
final class Requests {
    static final int NOT_FOUND = 404;
    static final int PRECONDITION_FAILED = 412;

    /** A file that is being read holds one, and a merge of sorted runs reads many. */
    private static final int MOST_CONNECTIONS = 1000;

    private static final Set<String> PASSING = Set.of("RequestTimeout", "ConditionalRequestConflict", "ExpiredToken");

    private static @Nullable S3Client client;

    private Requests() {}

    /** The verb follows "cannot". */
    static <T> T send(String verb, S3Path path, Function<S3Client, T> request) {
        return sendUnless(Set.of(), verb, path, request).orElseThrow();
    }

    /** Nothing where the store answers with one of those statuses. */
    static <T> Optional<T> sendUnless(Set<Integer> expected, String verb, S3Path path, Function<S3Client, T> request) {
        try {
            return Optional.of(request.apply(client()));
        } catch (S3Exception e) {
            if (expected.contains(e.statusCode()) && !(e instanceof NoSuchBucketException)) {
                return Optional.empty();
            }
            throw answered("cannot " + verb + " " + path, e);
        } catch (SdkException e) {
            throw unanswered("cannot " + verb + " " + path, e);
        }
    }

    private static synchronized S3Client client() {
        if (client == null) {
            S3ClientBuilder builder = S3Client.builder()
                    .httpClientBuilder(Apache5HttpClient.builder()
                            .maxConnections(MOST_CONNECTIONS)
                            .socketTimeout(Duration.ofSeconds(15)));
            try (S3Client plain = builder.build()) {
                // Another store seldom has a host name for each bucket.
                builder.forcePathStyle(
                        plain.serviceClientConfiguration().endpointOverride().isPresent());
            }
            client = builder.build();
        }
        return client;
    }

    /** The store's own words are left out, since they may repeat a key. */
    private static RuntimeException answered(String action, S3Exception fault) {
        int status = fault.statusCode();
        String code = fault.awsErrorDetails() == null
                ? ""
                : Objects.requireNonNullElse(fault.awsErrorDetails().errorCode(), "");
        String message = action + ": the store answers " + (status + " " + code).strip() + ".";
        if (status == 408 || status == 429 || (status >= 500 && status != 501) || PASSING.contains(code)) {
            return new OutageException(message, fault);
        }
        String remedy = switch (status) {
            case 401, 403 ->
                "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or the role. It must be allowed to list the bucket, and to get, put and delete objects.";
            case NOT_FOUND -> "Create the bucket, or mend its name.";
            default -> "Check that AWS_REGION is the bucket's, and AWS_ENDPOINT_URL for a store other than AWS.";
        };
        return new JobException(message + "\n  " + remedy, fault);
    }

    private static RuntimeException unanswered(String action, SdkException fault) {
        String text = String.valueOf(fault.getMessage());
        if (text.startsWith("Unable to load region")) {
            return new JobException(action + ": no region is set.\n  Set AWS_REGION.", fault);
        } else if (text.startsWith("Unable to load credentials")) {
            return new JobException(
                    action + ": there are no credentials."
                            + "\n  Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or give the process a role.",
                    fault);
        }
        String message = action + ": " + text.replaceFirst(" \\(SDK Attempt.*", "") + ".";
        if (ExceptionUtils.findThrowable(fault, SSLHandshakeException.class).isPresent()) {
            return new JobException(
                    message + "\n  Check AWS_ENDPOINT_URL, and that Java's trust store has the store's certificate.",
                    fault);
        }
        return fault instanceof AbortedException
                        || ExceptionUtils.findThrowable(fault, IOException.class)
                                .isPresent()
                ? new OutageException(message, fault)
                : new JobException(message + "\n  Check AWS_ENDPOINT_URL and the other AWS_ variables.", fault);
    }
}

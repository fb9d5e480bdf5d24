package rhumb.connector.elasticsearch.client;

import java.io.ByteArrayInputStream;
import java.net.URI;
import java.util.Optional;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import rhumb.spi.error.OutageException;
import rhumb.spi.option.Options;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/** Signature Version 4, for Amazon OpenSearch Service. Only this class names the AWS SDK, so other jobs never load it. */
final class AwsSignature implements Authorization {
    private static final String SERVICE = "es";

    private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
    private final String region;
    private final AwsCredentialsProvider credentials;

    /** Touches no server. */
    AwsSignature(Options options) {
        region = options.get(ClientOptions.AWS_REGION).strip();
        if (!region.matches("[a-z]+(-[a-z]+)+-\\d+")) {
            throw options.refusal(
                    ClientOptions.AWS_REGION,
                    "option \"auth.aws_region\" must be a region's code, such as eu-north-1.");
        }
        credentials = keysIn(options)
                .<AwsCredentialsProvider>map(StaticCredentialsProvider::create)
                .orElseGet(() -> DefaultCredentialsProvider.builder().build());
    }

    private static Optional<AwsCredentials> keysIn(Options options) {
        boolean temporary = Credentials.isGiven(options, ClientOptions.AWS_SESSION_TOKEN);
        boolean hasId = Credentials.isGiven(options, ClientOptions.AWS_KEY_ID);
        boolean hasKey = Credentials.isGiven(options, ClientOptions.AWS_SECRET_KEY);
        if (!hasId && !hasKey && !temporary) {
            return Optional.empty();
        } else if (!hasId || !hasKey) {
            throw options.refusal(
                    ClientOptions.AWS_KEY_ID,
                    "auth.aws_access_key_id and auth.aws_secret_access_key go together."
                            + "\n  Give both, or neither and no token to use AWS's credential chain.");
        }
        String id = options.get(ClientOptions.AWS_KEY_ID).strip();
        String key = options.get(ClientOptions.AWS_SECRET_KEY).strip();
        return Optional.of(
                temporary
                        ? AwsSessionCredentials.create(
                                id,
                                key,
                                options.get(ClientOptions.AWS_SESSION_TOKEN).strip())
                        : AwsBasicCredentials.create(id, key));
    }

    @Override
    public void addTo(HttpUriRequestBase request, byte[] body, int length) {
        // The host is set apart, since a URI knows none whose name has an underscore.
        SdkHttpRequest unsigned = SdkHttpRequest.builder()
                .uri(URI.create(request.getScheme() + "://host" + request.getPath()))
                .host(request.getAuthority().getHostName())
                .port(request.getAuthority().getPort())
                .method(SdkHttpMethod.fromValue(request.getMethod()))
                .build();
        signer.sign(signing -> signing.identity(currentKeys())
                        .request(unsigned)
                        .payload(() -> new ByteArrayInputStream(body, 0, length))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, SERVICE)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region))
                .request()
                .forEachHeader((name, values) -> request.setHeader(name, String.join(",", values)));
    }

    /** The chain renews those that expire, from a service that may be away. */
    private AwsCredentials currentKeys() {
        try {
            return credentials.resolveCredentials();
        } catch (SdkException e) {
            throw new OutageException(
                    "cannot sign a request: AWS's credential chain gives no keys."
                            + "\n  Give this process a role, a profile or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or set auth.aws_access_key_id.",
                    e);
        }
    }

    @Override
    public void close() {
        if (credentials instanceof DefaultCredentialsProvider chain) {
            chain.close();
        }
    }
}

package rhumb.connector.elasticsearch.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.net.ProxySelector;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.pool.PoolConcurrencyPolicy;
import org.apache.hc.core5.util.TimeValue;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.option.Options;

/** Sends requests to a cluster, from any thread. Each is sent once: only the caller knows whether it is safe to repeat. */
public final class ElasticsearchClient implements AutoCloseable {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
    private static final ContentType JSON = ContentType.create("application/json");
    private static final ContentType JSON_LINES = ContentType.create("application/x-ndjson");

    private final Hosts hosts;
    private final Authorization authorization;
    private final int timeoutMillis;
    private final int maxRetries;
    private final CloseableHttpClient http;

    /** Checks the options, and touches no server. */
    public ElasticsearchClient(Options options) {
        hosts = new Hosts(options);
        authorization = Credentials.of(options);
        timeoutMillis = options.get(ClientOptions.REQUEST_TIMEOUT);
        maxRetries = options.get(ClientOptions.MAX_RETRY_COUNT);
        ConnectionConfig connections = ConnectionConfig.custom()
                .setConnectTimeout(Math.min(CONNECT_TIMEOUT_MILLIS, timeoutMillis), MILLISECONDS)
                .setSocketTimeout(timeoutMillis, MILLISECONDS)
                // The check for a closed connection takes a millisecond, which a busy one is spared.
                .setValidateAfterInactivity(100, MILLISECONDS)
                .build();
        RequestConfig requests = RequestConfig.custom()
                // A firewall may forget an idle connection without a word.
                .setConnectionKeepAlive(TimeValue.ofSeconds(5))
                // Some proxies refuse a request that offers to switch to TLS.
                .setProtocolUpgradeEnabled(false)
                .setAuthenticationEnabled(false)
                .build();
        http = HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setTlsSocketStrategy(hosts.useTls() ? Tls.of(options) : Tls.none(options))
                        .setDefaultConnectionConfig(connections)
                        // The callers' threads bound the connections, so none waits for one.
                        .setPoolConcurrencyPolicy(PoolConcurrencyPolicy.LAX)
                        .setMaxConnPerRoute(Integer.MAX_VALUE)
                        .build())
                .setDefaultRequestConfig(requests)
                .setProxySelector(ProxySelector.getDefault())
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableContentCompression()
                .disableCookieManagement()
                .disableConnectionState()
                .build();
    }

    /** The path of an index, to which {@code /_mapping} and its like are added. */
    public static String pathOf(String index) {
        return "/" + URLEncoder.encode(index, UTF_8).replace("+", "%20");
    }

    public Retries newRetries() {
        return new Retries(maxRetries);
    }

    /**
     * Sends a request to the first host that takes a connection.
     *
     * @param body a JSON tree, or maps and lists of values
     * @throws OutageException when no answer came; the server may still carry the request out
     */
    public Reply send(String method, String path, @Nullable Object body) {
        byte[] text = body == null
                ? new byte[0]
                : Json.MAPPER.valueToTree(body).toString().getBytes(UTF_8);
        return request(method, path, text, text.length, body == null ? null : JSON);
    }

    /** Posts the first {@code length} bytes of the array, which go to the socket without a copy. */
    public Reply postLines(String path, byte[] body, int length) {
        return request("POST", path, body, length, JSON_LINES);
    }

    /** Lets searches see every acknowledged write. */
    public Reply refresh(String index) {
        return send("POST", pathOf(index) + "/_refresh", null);
    }

    /** Breaks off the requests under way. */
    @Override
    public void close() {
        http.close(CloseMode.IMMEDIATE);
        authorization.close();
    }

    /** With no type there is no body. */
    private Reply request(String method, String path, byte[] body, int length, @Nullable ContentType type) {
        for (Iterator<String> candidates = hosts.next().iterator(); ; ) {
            String host = candidates.next();
            HttpUriRequestBase request = new HttpUriRequestBase(method, URI.create(host + path));
            request.setHeader("Accept", JSON);
            authorization.addTo(request, body, length);
            request.setEntity(type == null ? null : new ByteArrayEntity(body, 0, length, type));
            HttpClientContext context = HttpClientContext.create();
            // A socket's time-out does not cover writes.
            CompletableFuture<Boolean> answered = new CompletableFuture<>();
            var unused = answered.orTimeout(timeoutMillis, MILLISECONDS).exceptionally(late -> request.cancel());
            try {
                return http.execute(request, context, response -> {
                    HttpEntity answer = response.getEntity();
                    return new Reply(
                            host,
                            response.getCode(),
                            answer == null ? new byte[0] : answer.getContent().readAllBytes());
                });
            } catch (IOException | IllegalStateException e) {
                // The second kind comes of a request that was broken off between two of its steps.
                hosts.failed(host);
                boolean connected = context.getEndpointDetails() != null;
                if (connected || !candidates.hasNext()) {
                    throw failure(host, request.isCancelled() ? new SocketTimeoutException() : e);
                }
            } finally {
                answered.complete(true);
            }
        }
    }

    private static RuntimeException failure(String host, Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return new JobException(
                        "cannot trust the certificate of " + host + ": "
                                + String.valueOf(cause.getMessage()).replaceAll("([a-z]+\\.)+\\w+Exception: ", "")
                                + "\n  Put its authority in tls_truststore_path, and use a host name that it lists.",
                        failure);
            }
        }
        String reason = String.valueOf(failure.getMessage()).replaceFirst("^Connect to .* failed: ", "");
        if (failure instanceof SocketTimeoutException) {
            reason = "it did not answer in time";
        } else if (failure instanceof UnknownHostException) {
            reason = "its name is unknown";
        } else if (failure instanceof SSLException) {
            reason = "TLS failed (" + reason + ")";
        }
        return new OutageException(
                "cannot reach " + host + ": " + reason
                        + "\n  Check that the server runs, and hosts: the address, and http or https.",
                failure);
    }
}

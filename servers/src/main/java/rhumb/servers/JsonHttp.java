package rhumb.servers;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** JSON requests to one HTTP server. Numbers in replies keep every digit. */
public final class JsonHttp {
    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
    private static final HttpClient CLIENT = newClient().build();

    public record Reply(int status, String body) {
        public JsonNode json() {
            return parse(body);
        }
    }

    private final String url;
    private final HttpClient client;

    public JsonHttp(String url) {
        this(url, CLIENT);
    }

    public JsonHttp(String url, SSLContext tls) {
        this(url, newClient().sslContext(tls).build());
    }

    private JsonHttp(String url, HttpClient client) {
        this.client = client;
        this.url = url.replaceFirst("/+$", "");
    }

    private static HttpClient.Builder newClient() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY);
    }

    public static JsonNode parse(String json) {
        try {
            return MAPPER.readTree(json);
        } catch (JsonProcessingException e) {
            throw new ServerException("cannot parse JSON: " + e.getMessage(), e);
        }
    }

    public String url() {
        return url;
    }

    /** As {@link #send}, but any status other than 2xx fails with the server's words. */
    public JsonNode request(String method, String path, @Nullable Object body) {
        Reply reply = send(method, path, body);
        if (reply.status() / 100 != 2) {
            throw new ServerException(method + " " + path + " gave status " + reply.status() + ": " + reply.body());
        }
        return reply.json();
    }

    /** The body is JSON text as a String, anything else that Jackson can write, or null for none. */
    public Reply send(String method, String path, @Nullable Object body) {
        try {
            String text = body == null ? "" : body instanceof String json ? json : MAPPER.writeValueAsString(body);
            HttpRequest request = HttpRequest.newBuilder(URI.create(url + (path.startsWith("/") ? "" : "/") + path))
                    .timeout(Duration.ofMinutes(2))
                    .header("Content-Type", "application/json")
                    .method(method, HttpRequest.BodyPublishers.ofString(text))
                    .build();
            HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
            return new Reply(response.statusCode(), response.body());
        } catch (IOException e) {
            throw new ServerException(method + " " + path + " to " + url + " failed: " + e, e);
        } catch (InterruptedException e) {
            throw ServerException.interrupted(url, e);
        }
    }
}

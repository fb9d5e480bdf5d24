package rhumb.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import javax.net.ssl.SSLParameters;

/** Stands on loopback before a real server, to ask for credentials and to make the faults that it will not on demand. */
public final class SearchProxy implements AutoCloseable {
    public record Request(String method, String path, Headers headers, String body) {
        public String authorization() {
            return Objects.requireNonNullElse(headers.getFirst("Authorization"), "");
        }

        public boolean isBulk() {
            return path.startsWith("/_bulk");
        }

        /** A bulk's items, each with its one or two lines. */
        List<String> items() {
            return List.of(body.split("(?m)^(?=\\{\"(index|delete)\":)", -1));
        }

        Request withItems(List<String> items) {
            return new Request(method, path, headers, String.join("", items));
        }
    }

    public record Response(int status, String body) {}

    public interface Rule {
        Response answer(Request request) throws IOException, InterruptedException;
    }

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String target;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Rule rule = this::forward;

    private SearchProxy(SearchClient target, HttpServer server) throws IOException {
        this.target = target.url();
        this.server = server;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    public static SearchProxy before(SearchClient target) throws IOException {
        return new SearchProxy(target, HttpServer.create());
    }

    /** Presents the certificate, and wants the same one from its clients. */
    public static SearchProxy withMutualTls(SearchClient target, SelfSignedCertificate certificate) throws IOException {
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(certificate.sslContext()) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters tls = getSSLContext().getDefaultSSLParameters();
                tls.setNeedClientAuth(true);
                parameters.setSSLParameters(tls);
            }
        });
        return new SearchProxy(target, server);
    }

    public int port() {
        return server.getAddress().getPort();
    }

    public String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:" + port();
    }

    public void onEach(Rule newRule) {
        rule = newRule;
    }

    public void onBulk(Rule bulkRule) {
        onEach(request -> request.isBulk() ? bulkRule.answer(request) : forward(request));
    }

    public Response forward(Request request) throws IOException, InterruptedException {
        HttpResponse<String> response = HTTP.send(
                HttpRequest.newBuilder(URI.create(target + request.path()))
                        .header("Content-Type", request.isBulk() ? "application/x-ndjson" : "application/json")
                        .method(request.method(), HttpRequest.BodyPublishers.ofString(request.body()))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        return new Response(response.statusCode(), response.body());
    }

    /** Forwards a bulk without the chosen items, and answers for those as a full queue does. */
    public Response rejecting(Request bulk, Predicate<String> rejected) throws IOException, InterruptedException {
        List<String> items = bulk.items();
        List<String> kept = new ArrayList<>();
        List<Integer> gaps = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            if (rejected.test(items.get(i))) {
                gaps.add(i);
            } else {
                kept.add(items.get(i));
            }
        }
        JsonNode reply = SearchClient.json(
                kept.isEmpty()
                        ? "{\"items\": []}"
                        : forward(bulk.withItems(kept)).body());
        JsonNode rejection = SearchClient.json("""
{"index": {"status": 429, "error": {"type": "rejected_execution_exception", "reason": "full"}}}""");
        gaps.forEach(gap -> ((ArrayNode) reply.get("items")).insert((int) gap, rejection));
        return new Response(200, reply.toString());
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Response response = rule.answer(new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            byte[] body = response.body().getBytes(UTF_8);
            // On a connection that is used again, the body would wait 40 ms for the ACK of the headers.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

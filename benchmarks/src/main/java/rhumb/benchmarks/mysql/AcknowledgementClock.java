package rhumb.benchmarks.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands between a job and its server, and notes when the server first answered a bulk that held each value of an integer field. */
final class AcknowledgementClock implements AutoCloseable {
    private final Pattern values;

    private final String target;
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService threads = Executors.newFixedThreadPool(4);
    private final Map<Integer, Long> answeredAt = new ConcurrentHashMap<>();
    private final HttpServer server;

    AcknowledgementClock(String target, String field) throws IOException {
        values = Pattern.compile("\"" + field + "\":(\\d+)");
        this.target = target;
        // Or each answer would wait 40 ms for the acknowledgement of its headers.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::forward);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** By {@link System#nanoTime}. */
    Map<Integer, Long> answeredAt() {
        return answeredAt;
    }

    private void forward(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        HttpRequest request = HttpRequest.newBuilder(URI.create(target + exchange.getRequestURI()))
                .header(
                        "Content-Type",
                        Objects.requireNonNullElse(
                                exchange.getRequestHeaders().getFirst("Content-Type"), "application/json"))
                .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        HttpResponse<byte[]> reply;
        try {
            reply = client.send(request, HttpResponse.BodyHandlers.ofByteArray());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
        long now = System.nanoTime();
        if (reply.statusCode() == 200 && !new String(reply.body(), UTF_8).contains("\"error\"")) {
            for (Matcher found = values.matcher(new String(body, UTF_8)); found.find(); ) {
                answeredAt.putIfAbsent(Integer.valueOf(found.group(1)), now);
            }
        }
        exchange.sendResponseHeaders(reply.statusCode(), reply.body().length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(reply.body());
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}

package rhumb.engine.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** An HTTP server that answers each request with a text. */
public final class HttpListener implements AutoCloseable {
    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(4);

    public record Reply(int code, String type, String text) {}

    public HttpListener(InetSocketAddress address, Function<HttpExchange, Reply> answer) throws IOException {
        server = HttpServer.create(address, 0);
        server.createContext("/", exchange -> send(exchange, answer.apply(exchange)));
        server.setExecutor(threads);
        server.start();
    }

    public InetSocketAddress address() {
        return server.getAddress();
    }

    private static void send(HttpExchange exchange, Reply reply) throws IOException {
        byte[] body = exchange.getRequestMethod().equals("HEAD")
                ? new byte[0]
                : reply.text().getBytes(UTF_8);
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", reply.type() + "; charset=utf-8");
            exchange.sendResponseHeaders(reply.code(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}

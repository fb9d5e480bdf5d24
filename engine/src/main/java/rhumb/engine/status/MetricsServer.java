package rhumb.engine.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rhumb.engine.deadletter.DeadLetterCounter;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** Serves a run's latest status at {@code /metrics}, {@code /health} and {@code /live}. */
public final class MetricsServer implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("(?:(?<host>.+):)?(?<port>\\d{1,5})");

    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(4);
    private volatile @Nullable Shown latest;
    private volatile @Nullable DeadLetterCounter letters;

    private record Shown(RunStatus status, Health health) {}

    /** @param address a port on loopback, or {@code HOST:PORT}; port 0 takes a free one */
    public MetricsServer(String address) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches() || Integer.parseInt(parts.group("port")) > 65535) {
            throw new JobException(
                    "--metrics takes PORT or HOST:PORT, as in --metrics 9464, and not \"" + address + "\".");
        }
        String host = Objects.requireNonNullElse(parts.group("host"), "127.0.0.1");
        try {
            server = HttpServer.create(new InetSocketAddress(host, Integer.parseInt(parts.group("port"))), 0);
        } catch (IOException e) {
            throw new JobException(
                    "cannot serve metrics on " + host + ":" + parts.group("port") + ": " + e.getMessage()
                            + ".\n  Give --metrics a free port of this machine.",
                    e);
        }
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
        UserLog.info("Metrics are at http://" + host + ":" + port() + "/metrics, and health at /health.");
    }

    /** For one thread, and one job. */
    public void show(RunStatus status, Health health) {
        if (latest == null) {
            letters = status.letterBox().map(DeadLetterCounter::new).orElse(null);
        }
        health.note(status);
        latest = new Shown(status, health);
    }

    int port() {
        return server.getAddress().getPort();
    }

    private OptionalLong deadLetters() {
        DeadLetterCounter count = letters;
        return count == null ? OptionalLong.empty() : count.now();
    }

    private void answer(HttpExchange exchange) throws IOException {
        Shown shown = latest;
        RunStatus status = shown == null ? null : shown.status().asOf(Instant.now());
        Phase phase = status == null ? Phase.STARTING : status.phase();
        switch (exchange.getRequestURI().getPath()) {
            case "/metrics" ->
                send(
                        exchange,
                        200,
                        "text/plain; version=0.0.4",
                        status == null ? "" : PrometheusText.of(status, deadLetters()));
            case "/health" -> {
                ObjectNode body = bodyOf(phase);
                if (shown != null && status != null) {
                    body.put("lagMillis", status.lagMillis() < 0 ? null : Long.valueOf(status.lagMillis()));
                    body.put("maxLagMillis", shown.health().bound().toMillis());
                    shown.health().trouble(status).ifPresent(reason -> body.put("reason", reason));
                }
                send(exchange, body.has("reason") ? 503 : 200, "application/json", body + "\n");
            }
            case "/live" ->
                send(exchange, phase == Phase.UNRESPONSIVE ? 503 : 200, "application/json", bodyOf(phase) + "\n");
            default -> send(exchange, 404, "text/plain", "There are /metrics, /health and /live.\n");
        }
    }

    private static ObjectNode bodyOf(Phase phase) {
        return JsonNodeFactory.instance.objectNode().put("phase", phase.label());
    }

    private static void send(HttpExchange exchange, int code, String type, String text) throws IOException {
        byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : text.getBytes(UTF_8);
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
            exchange.sendResponseHeaders(code, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}

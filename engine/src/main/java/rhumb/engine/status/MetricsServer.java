package rhumb.engine.status;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rhumb.engine.deadletter.DeadLetterCounter;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.endpoint.HttpListener;
import rhumb.engine.endpoint.HttpListener.Reply;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** Serves a run's latest status at {@code /metrics}, {@code /health} and {@code /live}. */
public final class MetricsServer implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("(?:(?<host>.+):)?(?<port>\\d{1,5})");

    private final HttpListener server;
    private final Health health;
    private final Optional<DeadLetterCounter> letters;
    private volatile @Nullable RunStatus latest;

    /** @param address a port on loopback, or {@code HOST:PORT}; port 0 takes a free one */
    public MetricsServer(String address, Health health, Optional<DeadLetterQueue> letters) {
        this.health = health;
        this.letters = letters.map(DeadLetterCounter::new);
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches() || Integer.parseInt(parts.group("port")) > 65535) {
            throw new JobException(
                    "--metrics takes PORT or HOST:PORT, as in --metrics 9464, and not \"" + address + "\".");
        }
        String host = Objects.requireNonNullElse(parts.group("host"), "127.0.0.1");
        try {
            server = new HttpListener(new InetSocketAddress(host, Integer.parseInt(parts.group("port"))), this::answer);
        } catch (IOException e) {
            throw new JobException(
                    "cannot serve metrics on " + host + ":" + parts.group("port") + ": " + e.getMessage()
                            + ".\n  Give --metrics a free port of this machine.",
                    e);
        }
        UserLog.info("Metrics are at http://" + host + ":" + port() + "/metrics, and health at /health.");
    }

    /** For one thread. */
    public void show(RunStatus status) {
        health.note(status);
        latest = status;
    }

    int port() {
        return server.address().getPort();
    }

    private Reply answer(HttpExchange exchange) {
        RunStatus shown = latest;
        RunStatus status = shown == null ? null : shown.asOf(Instant.now());
        Phase phase = status == null ? Phase.STARTING : status.phase();
        return switch (exchange.getRequestURI().getPath()) {
            case "/metrics" ->
                new Reply(
                        200,
                        "text/plain; version=0.0.4",
                        status == null
                                ? ""
                                : PrometheusText.of(
                                        status,
                                        letters.map(DeadLetterCounter::now).orElse(OptionalLong.empty())));
            case "/health" -> {
                ObjectNode body = bodyOf(phase);
                if (status != null) {
                    body.put("lagMillis", status.lagMillis());
                    body.put("maxLagMillis", health.bound().toMillis());
                    health.trouble(status).ifPresent(reason -> body.put("reason", reason));
                }
                yield new Reply(body.has("reason") ? 503 : 200, "application/json", body + "\n");
            }
            case "/live" ->
                new Reply(phase == Phase.UNRESPONSIVE ? 503 : 200, "application/json", bodyOf(phase) + "\n");
            default -> new Reply(404, "text/plain", "There are /metrics, /health and /live.\n");
        };
    }

    private static ObjectNode bodyOf(Phase phase) {
        return JsonNodeFactory.instance.objectNode().put("phase", phase.label());
    }

    @Override
    public void close() {
        server.close();
    }
}

package rhumb.cli.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rhumb.cli.map.MapPage;
import rhumb.engine.endpoint.HttpListener;
import rhumb.engine.endpoint.HttpListener.Reply;
import rhumb.engine.service.FailureException;
import rhumb.spi.error.JobException;

/** Serves the page, which holds nothing of any job, and answers its calls: each a POST of a JSON object, with the token. */
public final class ConsoleServer implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int MOST_REQUEST_BYTES = 1 << 20;
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> SCRIPTS =
            List.of("view.js", "charts.js", "flow.js", "panels.js", "tables.js", "row.js", "page.js");

    /** The rest of the page's policy is in the page, with its script's hash. */
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy", "frame-ancestors 'none'",
            "Cross-Origin-Opener-Policy", "same-origin",
            "Cross-Origin-Resource-Policy", "same-origin",
            "X-Content-Type-Options", "nosniff",
            "Cache-Control", "no-store");

    private final Gate gate = new Gate();
    private final String page = new MapPage(ConsoleServer.class, SCRIPTS).html(JSON.createObjectNode());
    private final JobFolder folder;
    private final Watch watch;
    private final HttpListener listener;

    /** @param port 0 for a free one */
    @SuppressWarnings("AddressSelection") // It is an address, and not a name.
    public ConsoleServer(JobFolder folder, int port) {
        this.folder = folder;
        watch = new Watch(folder);
        try {
            listener = new HttpListener(new InetSocketAddress(LOOPBACK, port), this::answer);
        } catch (IOException e) {
            watch.close();
            throw new JobException(
                    "cannot listen on " + LOOPBACK + ":" + port + ": " + e.getMessage()
                            + ".\n  Give another --port, or none.",
                    e);
        }
    }

    /** A browser sends what follows the # to no server, so the token gets into no log. */
    public String address() {
        return "http://" + LOOPBACK + ":" + listener.address().getPort() + "/#token=" + gate.token();
    }

    @Override
    public void close() {
        listener.close();
        watch.close();
    }

    private Reply answer(HttpExchange exchange) {
        HEADERS.forEach(exchange.getResponseHeaders()::set);
        String path = exchange.getRequestURI().getPath();
        if (!gate.isLocal(exchange.getRequestHeaders())) {
            return text(403, "The console answers only its own page, at " + LOOPBACK + " or localhost.");
        } else if (path.equals("/")) {
            return new Reply(200, "text/html", page);
        } else if (!gate.hasToken(exchange.getRequestHeaders())) {
            return text(401, "This takes the token that rhumb console has printed.");
        } else if (!exchange.getRequestMethod().equals("POST")) {
            return text(405, "This takes a POST.");
        }
        try {
            JsonNode request = JSON.readTree(exchange.getRequestBody().readNBytes(MOST_REQUEST_BYTES));
            return new Reply(200, "application/json", call(path, request).toString());
        } catch (IOException e) {
            return text(400, "This takes a JSON object of at most 1 MiB.");
        } catch (RuntimeException e) {
            return text(e instanceof JobException ? 409 : 500, FailureException.messageOf(e));
        }
    }

    private JsonNode call(String path, JsonNode request) {
        String id = request.path("job").asText();
        if (path.equals("/view")) {
            return view(id);
        }
        WatchedJob job = watch.job(id).orElseThrow(() -> new JobException("that job is no longer in the folder."));
        if (path.equals("/letters")) {
            return job.letters().map(Letters::of).orElseGet(JSON::createArrayNode);
        } else if (path.equals("/close")) {
            job.tasks().close(request.path("task").asLong());
        } else {
            Action action = Stream.of(Action.values())
                    .filter(each -> path.equals("/" + each.label()))
                    .findFirst()
                    .orElseThrow(() -> new JobException("the console has no such action."));
            job.tasks()
                    .start(
                            job.service(),
                            action,
                            request.path("table").asText(),
                            request.path("key").asText());
        }
        return JSON.createObjectNode();
    }

    /** Every job in short, and one in full. */
    private ObjectNode view(String id) {
        ObjectNode json =
                JSON.createObjectNode().put("folder", folder.root().toString()).put("now", System.currentTimeMillis());
        ArrayNode jobs = json.putArray("jobs");
        watch.jobs().forEach(job -> jobs.add(job.summary()));
        return json.set("job", watch.job(id).map(WatchedJob::json).orElse(null));
    }

    private static Reply text(int code, String message) {
        return new Reply(code, "text/plain", message);
    }
}

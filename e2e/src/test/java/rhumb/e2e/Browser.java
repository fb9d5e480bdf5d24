package rhumb.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import rhumb.servers.ChildProcess;
import rhumb.servers.ScratchFolder;
import rhumb.testing.Await;
import rhumb.testing.SearchClient;

/** Headless Chromium with one tab, driven through the DevTools protocol as a mouse and a keyboard would. */
public final class Browser implements AutoCloseable {
    private static final String SETTING = "RHUMB_TEST_CHROMIUM";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final ScratchFolder folder = ScratchFolder.create("chromium");
    private final Map<Integer, CompletableFuture<JsonNode>> answers = new ConcurrentHashMap<>();
    private final List<JsonNode> events = new CopyOnWriteArrayList<>();
    private final ChildProcess process;
    private final WebSocket socket;

    public Browser() {
        Path profile = folder.resolve("profile");
        List<String> command = new ArrayList<>(List.of(
                executable(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile));
        if (new UnixSystem().getUid() == 0) {
            // Chromium refuses to run as root with its sandbox.
            command.add("--no-sandbox");
        }
        command.add("about:blank");
        process = ChildProcess.start("Chromium", new ProcessBuilder(command), folder.resolve("log"));
        HttpClient http = HttpClient.newHttpClient();
        AtomicReference<String> tab = new AtomicReference<>();
        process.awaitUntil("open a tab", Await.DEFAULT_TIMEOUT, () -> {
            URI list = URI.create("http://127.0.0.1:"
                    + Files.readAllLines(profile.resolve("DevToolsActivePort")).get(0) + "/json/list");
            JSON.readTree(http.send(
                                    HttpRequest.newBuilder(list)
                                            .timeout(Await.DEFAULT_TIMEOUT)
                                            .build(),
                                    HttpResponse.BodyHandlers.ofString())
                            .body())
                    .valueStream()
                    .filter(target -> target.path("type").asText().equals("page"))
                    .forEach(target ->
                            tab.set(target.path("webSocketDebuggerUrl").asText()));
            return tab.get() != null;
        });
        socket = http.newWebSocketBuilder()
                .buildAsync(URI.create(tab.get()), new Listener())
                .join();
        Stream.of("Runtime", "Network", "Log").forEach(domain -> send(domain + ".enable", Map.of()));
        resize(1280, 800);
    }

    public void resize(int width, int height) {
        send(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    /** {@code light} or {@code dark}. */
    public void prefer(String scheme) {
        send(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    public void open(Path page) {
        open(page.toUri().toString());
    }

    /** The address must differ from the present one before any #, or the page is not loaded again. */
    public void open(String address) {
        events.clear();
        // The mark goes with the old page, which may be the same file.
        evaluate("window.left = true");
        send("Page.navigate", Map.of("url", address));
        Await.await("the page to load", () -> {
            JsonNode answer =
                    ask("Runtime.evaluate", Map.of("expression", "!window.left && document.readyState === 'complete'"));
            return answer.at("/result/result/value").asBoolean();
        });
    }

    public JsonNode evaluate(String script) {
        JsonNode result =
                send("Runtime.evaluate", Map.of("expression", script, "returnByValue", true, "awaitPromise", true));
        assertThat(result.has("exceptionDetails"))
                .as("%s threw: %s", script, result)
                .isFalse();
        return result.at("/result/value");
    }

    public List<String> texts(String selector) {
        return evaluate("[...document.querySelectorAll('" + selector + "')].map(element => element.textContent)")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    public enum Key {
        TAB("Tab", 9, ""),
        ENTER("Enter", 13, "\r"),
        ESCAPE("Escape", 27, ""),
        SLASH("/", 191, "/"),
        PLUS("+", 187, "+");

        private final String spelling;
        private final int code;
        private final String text;

        Key(String spelling, int code, String text) {
            this.spelling = spelling;
            this.code = code;
            this.text = text;
        }
    }

    public record Pixel(double x, double y) {}

    public Pixel middleOf(String selector) {
        JsonNode box = evaluate("(box => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector('"
                + selector + "').getBoundingClientRect())");
        return new Pixel(box.get(0).asDouble(), box.get(1).asDouble());
    }

    public void click(String selector) {
        evaluate("document.querySelector('" + selector + "').scrollIntoView({ block: 'nearest' })");
        Pixel at = middleOf(selector);
        drag(at, at);
    }

    public void press(Key key) {
        Map<String, Object> down = new HashMap<>(Map.of("key", key.spelling, "windowsVirtualKeyCode", key.code));
        down.putAll(Map.of("type", "keyDown", "text", key.text));
        send("Input.dispatchKeyEvent", down);
        send("Input.dispatchKeyEvent", Map.of("type", "keyUp", "key", key.spelling, "windowsVirtualKeyCode", key.code));
    }

    /** Into whatever has the focus. */
    public void type(String text) {
        send("Input.insertText", Map.of("text", text));
    }

    public void drag(Pixel from, Pixel to) {
        mouse("mouseMoved", from, Map.of());
        mouse("mousePressed", from, Map.of("button", "left", "clickCount", 1));
        mouse("mouseMoved", to, Map.of("button", "left", "buttons", 1));
        mouse("mouseReleased", to, Map.of("button", "left", "clickCount", 1));
    }

    public void scroll(Pixel at, int down) {
        mouse("mouseWheel", at, Map.of("deltaX", 0, "deltaY", down));
    }

    public void screenshot(Path file) throws IOException {
        Files.write(
                file,
                Base64.getDecoder()
                        .decode(send("Page.captureScreenshot", Map.of())
                                .path("data")
                                .asText()));
    }

    /** The addresses that the page has asked for, itself too. */
    public List<String> requests() {
        return eventsOf("Network.requestWillBeSent")
                .map(event -> event.at("/request/url").asText())
                .toList();
    }

    public List<JsonNode> exceptions() {
        return eventsOf("Runtime.exceptionThrown").toList();
    }

    /** Uncaught exceptions, and what the page's security policy has blocked. */
    public List<JsonNode> errors() {
        return Stream.concat(
                        exceptions().stream(),
                        eventsOf("Log.entryAdded")
                                .filter(event ->
                                        event.at("/entry/level").asText().equals("error")))
                .toList();
    }

    @Override
    public void close() {
        socket.abort();
        process.stop();
        // Chromium's own children outlive it by a moment, and may still write to the profile.
        Await.eventually("the profile to be deleted", folder::close);
    }

    private Stream<JsonNode> eventsOf(String method) {
        return events.stream()
                .filter(event -> event.path("method").asText().equals(method))
                .map(event -> event.path("params"));
    }

    private void mouse(String type, Pixel at, Map<String, Object> more) {
        Map<String, Object> event = new HashMap<>(more);
        event.putAll(Map.of("type", type, "x", at.x(), "y", at.y()));
        send("Input.dispatchMouseEvent", event);
    }

    private JsonNode send(String method, Map<String, Object> parameters) {
        JsonNode answer = ask(method, parameters);
        assertThat(answer.has("error")).as("%s failed: %s", method, answer).isFalse();
        return answer.path("result");
    }

    private JsonNode ask(String method, Map<String, Object> parameters) {
        int id = answers.size() + 1;
        CompletableFuture<JsonNode> answer = new CompletableFuture<>();
        answers.put(id, answer);
        socket.sendText(
                        JSON.valueToTree(Map.of("id", id, "method", method, "params", parameters))
                                .toString(),
                        true)
                .join();
        return answer.orTimeout(Await.DEFAULT_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    private static String executable() {
        Stream<Path> onPath = Stream.of("chromium", "chromium-browser", "google-chrome")
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .map(folder -> Path.of(folder, name)));
        String given = System.getenv().getOrDefault(SETTING, "");
        return (given.isEmpty() ? onPath : Stream.of(Path.of(given)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError(
                        "This test needs Chromium. Install it (on Debian: apt-get install chromium), or set " + SETTING
                                + " to its path."))
                .toString();
    }

    private final class Listener implements WebSocket.Listener {
        private final StringBuilder text = new StringBuilder();

        @Override
        public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
            text.append(part);
            if (last) {
                JsonNode message = SearchClient.json(text.toString());
                text.setLength(0);
                if (message.has("id")) {
                    answers.get(message.path("id").asInt()).complete(message);
                } else {
                    events.add(message);
                }
            }
            return WebSocket.Listener.super.onText(from, part, last);
        }
    }
}

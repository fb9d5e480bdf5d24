package rhumb.e2e.console;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import rhumb.e2e.InProcess;
import rhumb.testing.SearchClient;

/** A running {@code rhumb console}, and requests to it as they go over the wire. */
final class Console implements AutoCloseable {
    record Reply(int code, String head, String body) {}

    private final InProcess command;
    private final URI address;

    Console(Path folder, Map<String, String> environment, String... flags) {
        command = new InProcess(
                environment,
                Stream.concat(Stream.of("console", folder.toString()), Stream.of(flags))
                        .toArray(String[]::new));
        command.await("it prints its address", () -> command.out().endsWith("\n"));
        address = URI.create(command.out().strip());
    }

    URI address() {
        return address;
    }

    String origin() {
        return "http://" + address.getAuthority();
    }

    String token() {
        return address.getFragment().substring("token=".length());
    }

    /** As the page would ask. */
    JsonNode call(String path, String json) {
        Reply reply = send("POST " + path, json, "Host: " + address.getAuthority(), "Authorization: Bearer " + token());
        if (reply.code() != 200) {
            throw new AssertionError(reply);
        }
        return SearchClient.json(reply.body());
    }

    /** With just those headers, which an HTTP client would not allow. */
    Reply send(String request, String body, String... headers) {
        try (Socket socket = new Socket(address.getHost(), address.getPort())) {
            String text = request + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\nContent-Length: "
                    + body.length() + "\r\nConnection: close\r\n\r\n" + body;
            socket.getOutputStream().write(text.getBytes(StandardCharsets.US_ASCII));
            String[] reply =
                    new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8).split("\r\n\r\n", 2);
            return new Reply(Integer.parseInt(reply[0].split(" ", 3)[1]), reply[0], reply[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        command.stop().assertDone();
    }
}

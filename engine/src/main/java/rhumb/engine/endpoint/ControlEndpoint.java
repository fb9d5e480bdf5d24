package rhumb.engine.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import rhumb.engine.endpoint.HttpListener.Reply;
import rhumb.engine.state.StateFolder;
import rhumb.spi.error.JobException;

/** Where a running job takes {@link ControlRequest}s. Each must bear a secret, from a file that only the job's user can read. */
public final class ControlEndpoint implements AutoCloseable {
    static final String LOOPBACK = "127.0.0.1";

    private static final String FILE = "endpoint.json";

    private final String secret = UUID.randomUUID().toString();
    private final Function<ControlRequest, JsonNode> job;
    private final Path file;
    private final HttpListener listener;

    /** @param job answers each request, on one of the endpoint's threads */
    @SuppressWarnings("AddressSelection") // It is an address, and not a name.
    public ControlEndpoint(StateFolder state, Function<ControlRequest, JsonNode> job) {
        this.job = job;
        file = state.scratch().resolve(FILE);
        try {
            listener = new HttpListener(new InetSocketAddress(LOOPBACK, 0), this::answer);
        } catch (IOException e) {
            throw new JobException("cannot listen on " + LOOPBACK + ": " + e.getMessage() + ".", e);
        }
        ObjectNode address = JsonNodeFactory.instance
                .objectNode()
                .put("port", address().getPort())
                .put("secret", secret);
        ProcessId.of(ProcessHandle.current()).addTo(address);
        try {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            Files.writeString(file, address.toString());
        } catch (IOException e) {
            close();
            throw state.store().files().unwritable(e);
        }
    }

    static Path addressFile(Path stateFolder) throws IOException {
        return StateFolder.scratchOf(stateFolder).resolve(FILE);
    }

    InetSocketAddress address() {
        return listener.address();
    }

    private Reply answer(HttpExchange exchange) {
        String given = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
        if (!MessageDigest.isEqual(("Bearer " + secret).getBytes(UTF_8), given.getBytes(UTF_8))) {
            return new Reply(403, "text/plain", "This takes requests only from the user who runs the job.\n");
        }
        return Stream.of(ControlRequest.values())
                .filter(request ->
                        request.path().equals(exchange.getRequestURI().getPath()))
                .findFirst()
                .map(request ->
                        new Reply(200, "application/json", job.apply(request).toString()))
                .orElse(new Reply(404, "text/plain", "There is no such request.\n"));
    }

    /** The file goes first, so that it never names a port that has become another's. */
    @Override
    public void close() {
        file.toFile().delete();
        listener.close();
    }
}

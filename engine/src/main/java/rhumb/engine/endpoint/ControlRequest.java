package rhumb.engine.endpoint;

import static rhumb.engine.endpoint.ControlEndpoint.LOOPBACK;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** What a command can ask of a running job's {@link ControlEndpoint}. */
public enum ControlRequest {
    STATUS,
    /** Take a last checkpoint, and let go of the state. The answer does not wait for that. */
    STOP;

    private static final int TIMEOUT_MILLIS = 2000;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The answer. There is none from a job that has ended or hangs, nor from another machine's or another user's. */
    public Optional<JsonNode> sendTo(Path stateFolder) {
        try {
            JsonNode address =
                    JSON.readTree(ControlEndpoint.addressFile(stateFolder).toFile());
            // The port of a process that is gone, or is elsewhere, may be anybody's here.
            if (!ProcessId.in(address).isAliveHere()) {
                return Optional.empty();
            }
            URLConnection request = URI.create(
                            "http://" + LOOPBACK + ":" + address.path("port").asInt() + path())
                    .toURL()
                    .openConnection(Proxy.NO_PROXY);
            request.setConnectTimeout(TIMEOUT_MILLIS);
            request.setReadTimeout(TIMEOUT_MILLIS);
            request.setRequestProperty(
                    "Authorization", "Bearer " + address.path("secret").asText());
            request.setDoOutput(true);
            request.getOutputStream().close();
            try (InputStream answer = request.getInputStream()) {
                return Optional.of(JSON.readTree(answer));
            }
        } catch (IOException unreachable) {
            return Optional.empty();
        }
    }

    String path() {
        return "/" + name().toLowerCase(Locale.ROOT);
    }
}

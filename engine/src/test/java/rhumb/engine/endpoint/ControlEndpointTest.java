package rhumb.engine.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.engine.state.StateFolder;

class ControlEndpointTest {
    @TempDir
    Path folder;

    private final List<ControlRequest> taken = new CopyOnWriteArrayList<>();
    private StateFolder state;
    private ControlEndpoint endpoint;

    @BeforeEach
    void open() {
        state = StateFolder.lock(folder);
        endpoint = new ControlEndpoint(state, request -> {
            taken.add(request);
            return new TextNode("did " + request);
        });
    }

    @AfterEach
    void close() {
        endpoint.close();
        state.close();
    }

    @Test
    void whoeverCanReadTheSecretIsAnsweredForAsLongAsTheRunLasts() throws IOException {
        assertThat(ControlRequest.STATUS.sendTo(folder)).contains(new TextNode("did STATUS"));
        assertThat(ControlRequest.STOP.sendTo(folder)).contains(new TextNode("did STOP"));
        assertThat(post("/dance", Map.of("Authorization", "Bearer " + secret())))
                .isEqualTo(404);

        endpoint.close();

        assertThat(ControlEndpoint.addressFile(folder)).doesNotExist();
        assertThat(ControlRequest.STOP.sendTo(folder)).isEmpty();
        assertThat(taken).containsExactly(ControlRequest.STATUS, ControlRequest.STOP);
    }

    @Test
    void itListensOnLoopbackAndOnlyItsUserCanReadTheSecret() throws IOException {
        assertThat(endpoint.address().getAddress().isLoopbackAddress()).isTrue();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(ControlEndpoint.addressFile(folder))))
                .isEqualTo("rw-------");
    }

    @Test
    void aRequestWithoutThisRunsSecretIsRefused() throws IOException {
        String ofEarlierRun = secret();
        close();
        open();

        for (String path : List.of("/status", "/stop", "/dance")) {
            assertThat(post(path, Map.of())).isEqualTo(403);
            for (String wrong : List.of("", ofEarlierRun, secret().substring(0, 35), secret() + "0")) {
                assertThat(post(path, Map.of("Authorization", "Bearer " + wrong)))
                        .isEqualTo(403);
            }
        }
        assertThat(taken).isEmpty();
        assertThat(post("/stop", Map.of("Authorization", "Bearer " + secret()))).isEqualTo(200);
    }

    @Test
    void nothingIsSentToThePortOfAProcessThatIsGone() throws IOException {
        ObjectNode address = address();
        new ProcessId(ProcessHandle.current().pid(), 1).addTo(address);
        Files.writeString(ControlEndpoint.addressFile(folder), address.toString());

        assertThat(ControlRequest.STOP.sendTo(folder)).isEmpty();
        assertThat(taken).isEmpty();
    }

    private ObjectNode address() throws IOException {
        return (ObjectNode)
                new ObjectMapper().readTree(ControlEndpoint.addressFile(folder).toFile());
    }

    private String secret() throws IOException {
        return address().required("secret").asText();
    }

    private int post(String path, Map<String, String> headers) throws IOException {
        HttpURLConnection request = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + endpoint.address().getPort() + path)
                        .toURL()
                        .openConnection(Proxy.NO_PROXY);
        request.setRequestMethod("POST");
        headers.forEach(request::setRequestProperty);
        return request.getResponseCode();
    }
}

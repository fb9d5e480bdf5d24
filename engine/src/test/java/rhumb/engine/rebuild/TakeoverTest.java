package rhumb.engine.rebuild;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.NullNode;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.engine.endpoint.ControlEndpoint;
import rhumb.engine.endpoint.ControlRequest;
import rhumb.engine.state.StateFolder;
import rhumb.spi.error.JobException;

class TakeoverTest {
    @TempDir
    Path folder;

    @Test
    void theHolderIsAskedToStop() {
        StateFolder held = StateFolder.lock(folder);
        try (ControlEndpoint unused = new ControlEndpoint(held, request -> {
                    if (request == ControlRequest.STOP) {
                        held.close();
                    }
                    return NullNode.getInstance();
                });
                StateFolder taken =
                        Takeover.of(folder, Duration.ofMinutes(1), () -> false).orElseThrow()) {
            assertThat(taken.root()).isEqualTo(folder);
            assertThat(StateFolder.tryLock(folder)).isEmpty();
        }
    }

    @Test
    void aHolderThatCannotBeAskedIsNotAwaitedForEver() {
        try (StateFolder unused = StateFolder.lock(folder)) {
            assertThatThrownBy(() -> Takeover.of(folder, Duration.ofMillis(50), () -> false))
                    .isInstanceOf(JobException.class)
                    .hasMessageContainingAll("another run still holds " + folder, "Stop that run");
            assertThat(Takeover.of(folder, Duration.ofMinutes(1), () -> true)).isEmpty();
        }
    }
}

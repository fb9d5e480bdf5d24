package rhumb.engine.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.engine.endpoint.ControlEndpoint;
import rhumb.engine.endpoint.ProcessId;
import rhumb.engine.state.CheckpointStore;
import rhumb.engine.state.StateFolder;

class StatusReaderTest {
    private static final ProcessId THIS = ProcessId.of(ProcessHandle.current());

    @TempDir
    Path folder;

    @Test
    void aRunningJobIsAskedAndOnlyOneThatDoesNotAnswerIsJudgedByItsFile() throws IOException {
        assertThat(StatusReader.read(folder)).isEmpty();
        write(streaming(THIS, Instant.EPOCH));

        try (StateFolder state = StateFolder.lock(folder);
                ControlEndpoint unused =
                        new ControlEndpoint(state, request -> StatusJson.of(streaming(THIS, Instant.now())))) {
            assertThat(phase()).isEqualTo(Phase.STREAMING);
        }

        assertThat(phase()).isEqualTo(Phase.UNRESPONSIVE);
    }

    @Test
    void aRunWhoseProcessIsGoneWasKilledOrLeftOnItsCluster() throws IOException {
        write(streaming(new ProcessId(THIS.id(), 1), Instant.EPOCH));
        assertThat(phase()).isEqualTo(Phase.KILLED);

        Files.createFile(folder.resolve(CheckpointStore.SUBMISSION));
        assertThat(phase()).isEqualTo(Phase.DETACHED);
    }

    private Phase phase() {
        return StatusReader.read(folder).orElseThrow().phase();
    }

    private void write(RunStatus status) throws IOException {
        Files.writeString(
                folder.resolve(StatusReader.FILE), StatusJson.of(status).toString());
    }

    private static RunStatus streaming(ProcessId process, Instant updated) {
        return new RunStatus(
                "parks",
                Phase.STREAMING,
                Instant.EPOCH,
                updated,
                0L,
                0,
                null,
                null,
                process,
                List.of(),
                List.of(),
                null,
                null);
    }
}

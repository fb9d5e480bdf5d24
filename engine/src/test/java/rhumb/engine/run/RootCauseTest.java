package rhumb.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.engine.state.StateFolder;

class RootCauseTest {
    @Test
    void aWorkingFileThatFlinkCannotWriteIsAFaultOfTheStateFolder(@TempDir Path folder) {
        try (StateFolder state = StateFolder.lock(folder)) {
            IOException full = new FileSystemException(
                    state.scratch().resolve("blobs").toString(), null, "No space left on device");

            assertThat(RootCause.explain(new IllegalStateException(full), state))
                    .hasMessageContainingAll("state folder " + folder, "No space left on device", "Make room");
            assertThat(RootCause.explain(new IOException("Broken pipe"), state))
                    .hasMessageContaining("failed unexpectedly");
        }
    }
}

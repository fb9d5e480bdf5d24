package rhumb.engine.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.engine.state.CheckpointStore;
import rhumb.engine.state.StateFolder;
import rhumb.spi.error.JobException;

class SubmissionTest {
    private static final Path SAMPLE = Path.of("src/test/resources/rhumb/engine/run/cluster-v1.json");

    @TempDir
    Path folder;

    @Test
    void theSampleOfFormat1OpensAndIsWhatIsWritten() throws IOException {
        Path file = Files.copy(SAMPLE, folder.resolve(CheckpointStore.SUBMISSION));
        Submission submission =
                Submission.read(CheckpointStore.at(folder).files()).orElseThrow();
        Files.delete(file);
        assertThat(submission)
                .isEqualTo(new Submission(new Cluster("127.0.0.1", 8081, false), "1652d9ef385d908b88d51158b3d4f23e"));
        try (StateFolder state = StateFolder.lock(folder)) {
            submission.note(state);
        }
        assertThat(file).hasSameTextualContentAs(SAMPLE);
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        Files.writeString(folder.resolve(CheckpointStore.SUBMISSION), "{\"format\": 2}");
        assertThatThrownBy(() -> Submission.read(CheckpointStore.at(folder).files()))
                .isInstanceOf(JobException.class)
                .hasMessageContaining("a newer Rhumb");
    }
}

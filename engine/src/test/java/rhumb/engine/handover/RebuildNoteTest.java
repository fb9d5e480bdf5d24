package rhumb.engine.handover;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.engine.state.StateFolder;

class RebuildNoteTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"rebuild-v1.json", "rebuild-v2.json"})
    void theSampleOfEachFormatOpensAndComesBackAsItWasWritten(String name) throws IOException {
        try (InputStream sample = getClass().getResourceAsStream(name)) {
            Files.copy(sample, folder.resolve("rebuild.json"));
        }

        RebuildNote note = RebuildNote.in(folder).orElseThrow();

        assertThat(note.phase()).isEqualTo(RebuildNote.Phase.SWAPPING);
        assertThat(note.suffix()).isEqualTo("-20260102-030405");
        assertThat(note.job().steps()).containsOnlyKeys("sink Elasticsearch[#1]");
        try (StateFolder fill = StateFolder.lock(folder)) {
            assertThat(note.enter(RebuildNote.Phase.ADOPTING, fill))
                    .isEqualTo(RebuildNote.in(folder).orElseThrow());
        }
    }
}

package rhumb.engine.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.engine.identity.JobIdentity;
import rhumb.spi.error.JobException;

class CheckpointStoreTest {
    @TempDir
    Path folder;

    @Test
    void aUrlOrABackslashIsRefusedAndMakesNoFolderOfThatName() {
        assertThatThrownBy(() -> StateFolder.lock(Path.of("s3://key:secret@bucket/job")))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("s3://", "--state")
                .hasMessageNotContaining("secret");
        assertThat(Path.of("s3:")).doesNotExist();

        assertThatThrownBy(() -> StateFolder.lock(folder.resolve("a\\b")))
                .hasMessageContainingAll("backslash", "--state");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void onlyWhatHasMetadataIsCompleteAndSharedFilesOutlastTheCheckpointsThatAreRemoved() throws IOException {
        Path root = folder.resolve("a town: 100%25 #1?");
        touch(
                root,
                "checkpoints/chk-1/_metadata",
                "checkpoints/chk-3/half",
                "checkpoints/shared/sst",
                "savepoints/savepoint-abcdef-1/_metadata");
        CheckpointStore store = CheckpointStore.at(root);

        assertThat(store.completed())
                .extracting(StoredCheckpoint::name)
                .containsExactly("checkpoints/chk-1", "savepoints/savepoint-abcdef-1");
        assertThat(store.holdsSavepointOf("abcdef0123")).isTrue();
        assertThat(store.holdsSavepointOf("abcde00123")).isFalse();

        store.keepOnly(store.completed().get(1));
        store.record(new JobIdentity(Map.of()));
        store.requireWritable();

        assertThat(root.toFile().list()).containsExactlyInAnyOrder("checkpoints", "savepoints", "job.json");
        assertThat(root.resolve("checkpoints").toFile().list()).containsExactly("shared");
        assertThat(root.resolve("job.json")).content().contains("\"checkpointed\" : true");
    }

    @Test
    void whatIsSetAsideReplacesWhatWasButNothingReplacesNothing() throws IOException {
        touch(folder, "set-aside/savepoints/old/_metadata", "checkpoints/chk-1/_metadata", "steps/a/note", "owner");
        CheckpointStore store = CheckpointStore.at(folder);

        store.setAside();
        store.setAside();

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("set-aside", "owner");
        assertThat(folder.resolve("set-aside").toFile().list()).containsExactlyInAnyOrder("checkpoints", "steps");
    }

    @Test
    void forgettingAStateLeavesAloneWhatALinkPointsTo() throws IOException {
        touch(folder, "disk/precious", "state/job.json");
        Files.createSymbolicLink(folder.resolve("state/checkpoints"), folder.resolve("disk"));

        CheckpointStore.at(folder.resolve("state")).forget();

        assertThat(folder.resolve("state")).isEmptyDirectory();
        assertThat(folder.resolve("disk/precious")).exists();
    }

    private static void touch(Path root, String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(root.resolve(name).getParent());
            Files.createFile(root.resolve(name));
        }
    }
}

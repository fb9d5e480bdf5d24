package rhumb.cdc.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalArchiveTest {
    @TempDir
    Path folder;

    @Test
    void everyCheckpointCanBeFetchedFromFewPieces() throws IOException {
        Random random = new Random(1);
        byte[] bytes = new byte[200_000];
        random.nextBytes(bytes);
        JournalFolder local = new JournalFolder(folder.resolve("local"));
        String name = Files.write(local.createFile(), bytes).getFileName().toString();
        Path stored = Files.createDirectory(folder.resolve("stored"));
        JournalArchive archive = new JournalArchive(stored);
        JournalFolder fetched = new JournalFolder(folder.resolve("fetched"));
        List<JournalMark> marks = new ArrayList<>();

        for (int end = 0; end < bytes.length; end += random.nextInt(1 << random.nextInt(13))) {
            marks.add(new JournalMark(null, name, end));
            archive.add(local, marks.get(marks.size() - 1));
            assertThat(stored.toFile().list()).hasSizeLessThan(19);

            JournalMark earlier = marks.get(random.nextInt(marks.size()));
            new JournalArchive(stored).fetch(earlier, fetched);
            assertThat(Files.readAllBytes(fetched.path().resolve(name)))
                    .isEqualTo(Arrays.copyOf(bytes, (int) earlier.bytes()));
        }

        JournalMark last = marks.get(marks.size() - 1);
        // What a crash between a merge and its deletes leaves.
        Files.write(stored.resolve(name + ".10"), Arrays.copyOfRange(bytes, 10, 20));
        archive.fetch(last, fetched);
        assertThat(Files.readAllBytes(fetched.path().resolve(name)))
                .isEqualTo(Arrays.copyOf(bytes, (int) last.bytes()));

        Files.delete(stored.resolve(name));
        assertThatThrownBy(() -> archive.require(last)).hasMessage(name + " is missing or cut off");
        archive.deleteUnusedBefore(
                new JournalMark(null, local.createFile().getFileName().toString(), 0));
        assertThat(stored).isEmptyDirectory();
    }
}

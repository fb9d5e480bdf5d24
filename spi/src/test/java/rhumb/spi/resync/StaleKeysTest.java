package rhumb.spi.resync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StaleKeysTest {
    @ParameterizedTest
    @ValueSource(longs = {1 << 24, 20_000, 3000})
    void theLatestWordCountsHoweverOftenTheKeysSpill(long budget, @TempDir Path folder) throws IOException {
        int count = 1500;
        Random random = new Random(3);
        int[] staleAt = random.ints(count, 0, 4).toArray();
        int[] settledAt = random.ints(count, 0, 4).toArray();
        List<String> expected = new ArrayList<>();
        List<String> found = new ArrayList<>();

        try (StaleKeys keys = new StaleKeys(folder.resolve("keys"), budget)) {
            for (int key = 0; key < count; key++) {
                keys.stale(Integer.toString(key).getBytes(UTF_8), staleAt[key]);
                keys.settled(Integer.toString(count - 1 - key).getBytes(UTF_8), settledAt[count - 1 - key]);
                if (staleAt[key] >= settledAt[key]) {
                    expected.add(Integer.toString(key));
                }
            }
            keys.forEach(key -> found.add(new String(key, UTF_8)));
        }

        assertThat(found).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(folder).isEmptyDirectory();
    }
}

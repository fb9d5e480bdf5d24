package rhumb.engine.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashPartitionsTest {
    @ParameterizedTest
    @ValueSource(longs = {Long.MAX_VALUE, 20_000})
    void justTheKeysThatDisagreeAreSuspectsHoweverFinelyTheSidesAreParted(long mostBytes) {
        Random random = new Random(8);
        Set<String> wrong = new HashSet<>();
        List<String> suspects = new ArrayList<>();
        try (HashPartitions source = new HashPartitions();
                HashPartitions target = new HashPartitions()) {
            for (int row = 0; row < 150_000; row++) {
                String key = "clé " + row;
                long hash = Fingerprint.hash(key.getBytes(UTF_8));
                int fate = random.nextInt(100);
                for (int copies = fate == 0 ? 0 : fate == 1 ? 2 : 1; copies > 0; copies--) {
                    source.add(new Fingerprint(key, hash, Fingerprint.ABSENT, 10, false));
                }
                if (fate == 6) {
                    target.add(stored(key, hash + 1));
                    target.add(stored(key, Fingerprint.ABSENT));
                }
                for (int copies = fate == 2 ? 0 : fate == 3 ? 2 : 1; copies > 0; copies--) {
                    target.add(stored(key, fate == 4 ? hash + 1 : hash));
                }
                if (fate == 5) {
                    target.add(stored(key, Fingerprint.ABSENT));
                }
                if (fate <= 5) {
                    wrong.add(key);
                }
            }

            HashPartitions.match(source, target, mostBytes, () -> {}, suspect -> suspects.add(suspect.key()));
        }

        assertThat(suspects.size()).isEqualTo(wrong.size()).isGreaterThan(8000);
        assertThat(wrong.equals(Set.copyOf(suspects))).isTrue();
    }

    private static Fingerprint stored(String key, long hash) {
        return new Fingerprint(key, Fingerprint.ABSENT, hash, 10, false);
    }
}

package rhumb.engine.resync;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ResyncWaitTest {
    private final ResyncWait wait = new ResyncWait();

    @Test
    void checkpointsCountFromAStatusThatIsNewerThanTheRequestsTaking() {
        assertThat(wait.isOver("first", 10, /* isPlaced= */ true, /* areTaken= */ false))
                .isFalse();

        // The status at 16 was written between a reading of the one at 10 and the taking.
        assertThat(placedAt("first", 10, 16, 16, 22, 23, 24)).containsExactly(false, false, false, false, false, true);
    }

    @Test
    void aReadingOrARestartStartsTheCountAgain() {
        assertThat(placedAt("first", 1, 1, 2)).containsOnly(false);
        assertThat(wait.isOver("first", 5, /* isPlaced= */ false, /* areTaken= */ true))
                .isFalse();
        assertThat(placedAt("first", 6, 7)).containsOnly(false);

        assertThat(placedAt("second", 9, 10, 11)).containsExactly(false, false, true);
    }

    private List<Boolean> placedAt(String attempt, long... checkpoints) {
        return LongStream.of(checkpoints)
                .mapToObj(count -> wait.isOver(attempt, count, /* isPlaced= */ true, /* areTaken= */ true))
                .toList();
    }
}

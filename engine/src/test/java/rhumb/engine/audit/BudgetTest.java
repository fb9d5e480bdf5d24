package rhumb.engine.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BudgetTest {
    private static final double SHARE = 0.02;
    private static final long DAY = Duration.ofDays(1).toNanos();
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    @Test
    void aLaneAloneGetsTheWholeShareAndTwoGetHalfEach() {
        for (List<Lane> lanes : List.of(List.of(Lane.SMALL), List.of(Lane.LARGE), List.of(Lane.values()))) {
            assertThat(workInADay(lanes).values())
                    .hasSameSizeAs(lanes)
                    .allSatisfy(work ->
                            assertThat(work).isCloseTo((long) (SHARE * DAY / lanes.size()), withinPercentage(1)));
        }
    }

    @Test
    void onlyASmallCheckMayGoOnWithoutARestAndIdleTimeIsNotSavedUp() {
        long credit = Budget.CREDIT.toNanos();
        assertThat(new Budget(SHARE).charge(Lane.SMALL, DAY, DAY + credit)).isZero();
        assertThat(new Budget(SHARE).charge(Lane.SMALL, DAY, DAY + credit + SECOND))
                .isPositive();
        assertThat(new Budget(SHARE).charge(Lane.LARGE, DAY, DAY + SECOND)).isEqualTo(49 * SECOND);
    }

    private static Map<Lane, Long> workInADay(List<Lane> lanes) {
        Random random = new Random(1);
        Budget budget = new Budget(SHARE);
        Map<Lane, Long> work = new EnumMap<>(Lane.class);
        Map<Lane, Long> awake = new EnumMap<>(Lane.class);
        while (true) {
            Lane lane = lanes.stream()
                    .min(Comparator.comparing(each -> awake.getOrDefault(each, 0L)))
                    .orElseThrow();
            long from = awake.getOrDefault(lane, 0L);
            if (from >= DAY) {
                return work;
            }
            long step = random.nextLong(SECOND);
            work.merge(lane, step, Long::sum);
            awake.put(lane, from + step + budget.charge(lane, from, from + step));
        }
    }
}

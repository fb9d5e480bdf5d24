package rhumb.cdc.document.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RunsTest {
    @Test
    void longRunsBecomeRangesAndNoGapIsBridged() {
        long[] numbers = LongStream.concat(
                        LongStream.rangeClosed(-5, 40).filter(number -> number != 20),
                        LongStream.of(Long.MAX_VALUE, 43, 42, Long.MIN_VALUE))
                .toArray();

        assertThat(Runs.condition("k", numbers))
                .isEqualTo("(k BETWEEN -5 AND 19 OR k BETWEEN 21 AND 40 OR k IN (" + Long.MIN_VALUE + ",42,43,"
                        + Long.MAX_VALUE + "))");
        assertThat(Runs.condition("k", LongStream.range(0, 16).toArray())).isEqualTo("(k BETWEEN 0 AND 15)");
        assertThat(Runs.condition("k", new long[] {7})).isEqualTo("(k IN (7))");
    }
}

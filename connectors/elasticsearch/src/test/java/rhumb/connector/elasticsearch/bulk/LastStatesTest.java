package rhumb.connector.elasticsearch.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LastStatesTest {
    /** A rewrite of many documents meets their ids again too, and a longer queue would only delay other changes. */
    @ParameterizedTest
    @CsvSource({"2000, 1500, true", "20000, 1500, false", "20000, 100, true"})
    void idsRecurOnlyIfTheQueueCouldHoldAllThatCameBetween(int ids, int documentBytes, boolean recur) {
        LastStates states = new LastStates(8 << 20);
        for (int change = 0; change < 3 * ids; change++) {
            states.see(Integer.toString(change % ids), documentBytes);
        }
        assertThat(states.idsRecur()).isEqualTo(recur);
    }
}

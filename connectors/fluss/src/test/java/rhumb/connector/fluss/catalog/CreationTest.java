package rhumb.connector.fluss.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/** A real coordinator overlooks a table only by chance, so these play its part. */
class CreationTest {
    private final List<String> calls = new ArrayList<>();

    @Test
    void aTableWithLeadersIsMadeOnce() {
        create(() -> true);

        assertThat(calls).containsExactly("create");
    }

    @Test
    void anOverlookedTableIsMadeAgain() {
        create(() -> Collections.frequency(calls, "create") == 2);

        assertThat(calls).containsExactly("create", "drop", "create");
    }

    @Test
    void theLastAttemptLeavesTheTableAndNamesTheRemedy() {
        assertThatThrownBy(() -> create(() -> false))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("shop.orders", "restart the coordinator");

        assertThat(calls).containsExactly("create", "drop", "create", "drop", "create");
    }

    @Test
    void anOutageDropsNothing() {
        assertThatThrownBy(() -> create(() -> {
                    throw new OutageException("no answer");
                }))
                .isInstanceOf(OutageException.class);

        assertThat(calls).containsExactly("create");
    }

    private void create(BooleanSupplier getsLeaders) {
        Creation.untilLed("shop.orders", () -> calls.add("create"), getsLeaders, () -> calls.add("drop"));
    }
}

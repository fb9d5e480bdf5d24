package rhumb.engine.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.engine.state.CheckpointStore;
import rhumb.engine.status.AuditStatus.Finding;
import rhumb.engine.status.AuditStatus.State;

class LedgerTest {
    @TempDir
    Path folder;

    @BeforeEach
    void copyTheSample() throws IOException {
        try (InputStream sample = LedgerTest.class.getResourceAsStream("audit-v1.json")) {
            Files.copy(sample, folder.resolve(CheckpointStore.AUDIT));
        }
    }

    @Test
    void theSampleOfFormatOneOpensAndTheRoundGoesOnWhereItWas() {
        Ledger ledger = open("orders", "stores", "tags", "brands");

        assertThat(ledger.of(id("orders")).provenEqual()).isEqualTo(Instant.parse("2026-01-02T03:04:05.678Z"));
        assertThat(ledger.status(null).findings()).extracting(Finding::row).containsExactly("key id=99", "key id=7");
        assertThat(ledger.next(Lane.LARGE).map(Ledger.Turn::id)).contains(id("orders"));
        for (String table : List.of("brands", "tags", "stores", "brands")) {
            assertThat(ledger.next(Lane.SMALL).map(Ledger.Turn::id)).contains(id(table));
            ledger.recordNone(id(table), State.FAILED, "No answer.");
        }
        ledger.close();
        assertThat(open("orders", "stores", "tags", "brands").status(null)).isEqualTo(ledger.status(null));
    }

    @Test
    void aProofIsNotForATargetThatHasGainedATable() {
        Ledger ledger = open();
        ledger.enter(id("orders"), List.of("shop.orders", "shop2.orders"), Optional.empty());

        assertThat(ledger.of(id("orders")).provenEqual()).isNull();
        assertThat(ledger.status(null).findings()).isEmpty();
    }

    @Test
    void aStartFromScratchAndADamagedFileLeaveNoProof() throws IOException {
        CheckpointStore.at(folder).setAside();
        assertThat(open("orders").of(id("orders")).state()).isEqualTo(State.PENDING);

        Files.writeString(folder.resolve(CheckpointStore.AUDIT), "{\"format\":1,\"repa");
        assertThat(open("orders").of(id("orders")).state()).isEqualTo(State.PENDING);
    }

    private Ledger open(String... tables) {
        Ledger ledger = new Ledger(CheckpointStore.at(folder).files(), true);
        List.of(tables).forEach(table -> ledger.enter(id(table), List.of("shop." + table), Optional.empty()));
        return ledger;
    }

    private static TargetId id(String table) {
        return new TargetId("sink OpenSearch[#1]", "index \"" + table + "\"");
    }
}

package rhumb.engine.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import rhumb.api.explain.Verdict;
import rhumb.engine.endpoint.ProcessId;
import rhumb.engine.status.Phase;
import rhumb.engine.status.RunStatus;

class StandingTest {
    @Test
    void aJobThatKeepsUpOrHasFinishedIsNoExcuse() {
        assertThat(standing(Phase.STREAMING, 900, "done")).isEmpty();
        assertThat(standing(Phase.FINISHED, 0, "done")).isEmpty();
    }

    @Test
    void aJobThatLagsIsBehindByItsLag() {
        Standing standing = standing(Phase.STREAMING, 42_000, "done").orElseThrow();
        assertThat(standing.verdict()).isEqualTo(Verdict.JOB_BEHIND);
        assertThat(standing.words()).contains("42");
    }

    @Test
    void aTableThatIsReadAgainWhileTheLogFlowsIsInItsSnapshot() {
        assertThat(standing(Phase.STREAMING, 0, "loading").map(Standing::verdict))
                .contains(Verdict.IN_SNAPSHOT);
        assertThat(standing(Phase.SNAPSHOT, 0, "done").orElseThrow().words()).doesNotContain("this table");
    }

    private static Optional<Standing> standing(Phase phase, long lagMillis, String table) {
        List<RunStatus.TableReport> tables = List.of(
                new RunStatus.TableReport("done", 1, false, null), new RunStatus.TableReport("loading", 1, true, null));
        RunStatus status = new RunStatus(
                "job",
                phase,
                Instant.EPOCH,
                Instant.EPOCH,
                lagMillis,
                0,
                null,
                null,
                ProcessId.of(ProcessHandle.current()),
                List.of(new RunStatus.SourceReport("source", null, null, tables)),
                List.of(),
                null,
                null);
        return Standing.of(status, Path.of("state"), "source", table, Duration.ofSeconds(5));
    }
}

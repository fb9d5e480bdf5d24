package rhumb.engine.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.engine.endpoint.ProcessId;
import rhumb.spi.JobMode;

class HealthTest {
    private final Instant start = Instant.now().minusSeconds(60);
    private final Health health = new Health(Duration.ofSeconds(30), JobMode.STREAMING);

    @Test
    void aFirstSnapshotIsHealthyWhileItMovesAndALaterOneIsJudgedByItsLag() {
        assertThat(trouble(status(Phase.SNAPSHOT, 100, 100, 5))).isEmpty();
        assertThat(trouble(status(Phase.SNAPSHOT, 200, 200, 6))).isEmpty();
        assertThat(trouble(status(Phase.SNAPSHOT, 231, 231, 6))).contains("no row has moved for 31 s");
        assertThat(trouble(status(Phase.STREAMING, 240, 30, 7))).isEmpty();
        assertThat(trouble(status(Phase.SNAPSHOT, 271, 31, 8)))
                .contains("has not acknowledged is 31 s old", "health.max_lag_seconds is 30");
    }

    @Test
    void theOldZeroOfAProcessThatIsStuckIsNotShownAsTodays(@TempDir Path folder) throws IOException {
        Files.writeString(
                folder.resolve("status.json"),
                StatusJson.of(status(Phase.STREAMING, 0, 0, 1)).toString());

        RunStatus read = StatusReader.read(folder).orElseThrow();

        assertThat(read.phase()).isEqualTo(Phase.UNRESPONSIVE);
        assertThat(read.lagMillis()).isGreaterThanOrEqualTo(60_000);
        assertThat(trouble(read)).contains("has not reported");
    }

    private String trouble(RunStatus status) {
        health.note(status);
        return health.trouble(status).orElse("");
    }

    private RunStatus status(Phase phase, int second, int lagSeconds, long rows) {
        return new RunStatus(
                "shop",
                phase,
                start,
                start.plusSeconds(second),
                1000L * lagSeconds,
                0,
                null,
                null,
                ProcessId.of(ProcessHandle.current()),
                List.of(new RunStatus.SourceReport(
                        "s", null, null, List.of(new RunStatus.TableReport("t", rows, false, null)))),
                List.of(),
                null,
                null);
    }
}

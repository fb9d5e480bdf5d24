package rhumb.engine.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.endpoint.ProcessId;
import rhumb.spi.JobMode;

class MetricsServerTest {
    private static final String LETTER =
            "{\"format\":1,\"job\":\"parks\",\"step\":\"s\",\"table\":\"t\",\"key\":{},\"stale\":false,"
                    + "\"time\":\"2026-01-02T03:04:06Z\",\"reason\":\"r\"}\n";
    private static final Health HEALTH = new Health(Duration.ofSeconds(30), JobMode.STREAMING);
    private static final String COUNT = "rhumb_dead_letters{job_name=\"parks\"} ";

    @Test
    void deadLettersAreCountedAgainOnlyOnceTheirFileHasChanged(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("letters.jsonl");
        try (MetricsServer server =
                new MetricsServer("0", HEALTH, Optional.of(DeadLetterQueue.at(file, "parks", 10)))) {
            server.show(statusWith(file));
            assertThat(scrape(server)).contains(COUNT + "0\n");

            Files.writeString(file, LETTER);
            assertThat(scrape(server)).contains(COUNT + "1\n");

            // An edit that only reading the file could show.
            FileTime written = Files.getLastModifiedTime(file);
            Files.setLastModifiedTime(Files.writeString(file, LETTER.replace("parks", "roads")), written);
            server.show(statusWith(file));
            assertThat(scrape(server)).contains(COUNT + "1\n");

            Files.writeString(file, LETTER + LETTER, StandardOpenOption.APPEND);
            assertThat(scrape(server)).contains(COUNT + "2\n");

            Files.writeString(file, "my notes\n");
            assertThat(scrape(server)).contains("rhumb_restarts_total{").doesNotContain(COUNT);
        }
    }

    private static String scrape(MetricsServer server) throws IOException {
        try (InputStream body = URI.create("http://127.0.0.1:" + server.port() + "/metrics")
                .toURL()
                .openStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    private static RunStatus statusWith(Path letters) {
        return new RunStatus(
                "parks",
                Phase.STREAMING,
                Instant.EPOCH,
                Instant.EPOCH,
                0L,
                0,
                letters.toString(),
                null,
                new ProcessId(1, 0),
                List.of(),
                List.of(),
                null,
                null);
    }
}

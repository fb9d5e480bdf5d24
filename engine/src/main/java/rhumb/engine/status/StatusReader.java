package rhumb.engine.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import rhumb.engine.endpoint.ControlRequest;
import rhumb.engine.state.CheckpointStore;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.storage.Storage;

/** Finds out where a job stands. It takes no lease, so it never gets in a run's way. */
public final class StatusReader {
    public static final String FILE = "status.json";
    /** A run that cannot be asked, as on another machine, is known to live only by its writing. */
    private static final Duration RECENT = Duration.ofSeconds(10);

    private static final int WRITES_AWAITED = 4;

    private StatusReader() {}

    /** From the running job, or else from what it left in the folder. Empty when no job has run from there. */
    public static Optional<RunStatus> read(Path folder) {
        return ControlRequest.STATUS
                .sendTo(folder)
                .map(json -> parse(json, folder).asOf(Instant.now()))
                .or(() -> lastWritten(folder));
    }

    /** A run whose process is gone is not live, whatever it last wrote. */
    private static Optional<RunStatus> lastWritten(Path folder) {
        return saved(folder).map(status -> {
            if (!status.phase().isLive() || status.process().isAliveHere()) {
                return status.asOf(Instant.now());
            }
            boolean recent =
                    Duration.between(status.updated(), Instant.now()).abs().compareTo(RECENT) < 0;
            for (int write = 0; write < (recent ? WRITES_AWAITED : 1); write++) {
                LockSupport.parkNanos(recent ? writeInterval(folder).toNanos() : 0);
                RunStatus later = saved(folder).orElse(status);
                if (!later.updated().equals(status.updated())) {
                    return later;
                }
            }
            boolean onCluster = Files.exists(folder.resolve(CheckpointStore.SUBMISSION));
            return status.in(
                    onCluster ? Phase.DETACHED : Phase.KILLED,
                    lastCheckpoint(CheckpointStore.at(folder)).orElse(null));
        });
    }

    /** A store charges for each request. */
    static Duration writeInterval(Path folder) {
        return Duration.ofMillis(Storage.isLocal(folder) ? 500 : 2000);
    }

    static Optional<RunStatus> saved(Path folder) {
        Path file = folder.resolve(FILE);
        try {
            return Optional.of(parse(new ObjectMapper().readTree(Files.readAllBytes(file)), folder));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException | IllegalArgumentException e) {
            throw new JobException(
                    "cannot read " + file
                            + ": it is damaged, or this user may not read it.\n  The job's next run writes it anew.",
                    e);
        }
    }

    private static RunStatus parse(JsonNode json, Path folder) {
        if (json.required("format").asInt() > StatusJson.FORMAT) {
            throw new JobException(
                    "cannot read " + folder.resolve(FILE) + ": a newer Rhumb wrote it.\n  Use that Rhumb.");
        }
        return StatusJson.read(json);
    }

    static Optional<RunStatus.Checkpoint> lastCheckpoint(CheckpointStore store) {
        try {
            return store.completed().stream()
                    .map(stored ->
                            new RunStatus.Checkpoint(numberIn(stored.location().getName()), stored.completed()))
                    .max(Comparator.comparing(RunStatus.Checkpoint::completed)
                            .thenComparing(RunStatus.Checkpoint::number, Comparator.nullsFirst(Long::compare)));
        } catch (IOException | JobException | OutageException unreadable) {
            return Optional.empty();
        }
    }

    private static @Nullable Long numberIn(String name) {
        return name.matches("chk-\\d{1,18}") ? Long.valueOf(name.substring("chk-".length())) : null;
    }
}

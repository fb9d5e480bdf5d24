package rhumb.engine.status;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.endpoint.ProcessId;
import rhumb.engine.identity.VariableValues;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.state.StateFolder;
import rhumb.spi.SourceDetails;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.storage.Storage;

/** Keeps one run's status up to date, in the state folder and for a listener. For one thread. */
public final class StatusKeeper {
    private static final int MOST_ERRORS = 10;

    private final Plan plan;
    private final StateFolder state;
    private final Consumer<RunStatus> listener;
    private final ProcessId owner = ProcessId.of(ProcessHandle.current());
    private final Instant started = Instant.now();
    private final Map<String, SourceDetails> details = new HashMap<>();
    private final Set<String> silent = new HashSet<>();
    private final Deque<RunStatus.Fault> errors = new ArrayDeque<>();
    private Optional<RunStatus.Checkpoint> checkpoint = Optional.empty();
    private long lagMillis = -1;
    private Instant lastOutage = Instant.MIN;
    private RunStatus.@Nullable Snapshot snapshot;
    private Supplier<Optional<AuditStatus>> audit = Optional::empty;
    private long restarts;
    private long lastWritten;
    private final Instant behindSince;

    public StatusKeeper(Plan plan, StateFolder state, Consumer<RunStatus> listener) {
        this.plan = plan;
        this.state = state;
        this.listener = listener;
        behindSince = behindAtLastRun(state).orElse(started);
    }

    /** Where the last run left a snapshot unfinished. */
    private static Optional<Instant> behindAtLastRun(StateFolder state) {
        try {
            return StatusReader.saved(state.root())
                    .filter(last -> last.positions().isEmpty()
                            && StatusReader.lastCheckpoint(state.store()).isPresent())
                    .flatMap(last -> Optional.ofNullable(last.lagMillis()).map(last.updated()::minusMillis));
        } catch (JobException unreadable) {
            // This run writes it anew.
            return Optional.empty();
        }
    }

    /** Since when changes may have been waiting in a log that is not read yet, as behind a snapshot that this run resumes. */
    public Instant behindSince() {
        return behindSince;
    }

    public boolean isDue() {
        return System.nanoTime() - lastWritten
                >= StatusReader.writeInterval(state.root()).toNanos();
    }

    /** A source that says nothing now, as on a cluster between restarts and at the end, keeps what it said last. */
    public void note(PlannedSource source, SourceDetails now) {
        if (now.equals(SourceDetails.NONE)) {
            silent.add(source.step().id());
        } else {
            silent.remove(source.step().id());
            details.put(source.step().id(), now);
        }
    }

    public void showAudit(Supplier<Optional<AuditStatus>> latest) {
        audit = latest;
    }

    public void noteLag(long millis) {
        lagMillis = millis;
    }

    public void noteSnapshot(long rowsDone, long rowsEstimated) {
        snapshot = rowsEstimated > 0 ? new RunStatus.Snapshot(rowsDone, rowsEstimated) : null;
    }

    public void noteOutage(String message) {
        restarts++;
        lastOutage = Instant.now();
        noteError(message);
    }

    /** Whether no checkpoint has completed since the last outage. */
    public boolean awaitsRecovery() {
        return restarts > 0
                && checkpoint
                        .filter(last -> last.completed().isAfter(lastOutage))
                        .isEmpty();
    }

    public void noteError(String message) {
        if (errors.size() == MOST_ERRORS) {
            errors.removeFirst();
        }
        errors.addLast(
                new RunStatus.Fault(Instant.now(), VariableValues.of(plan).conceal(message)));
    }

    public void publish(Phase phase) {
        lastWritten = System.nanoTime();
        // A look may fall between one checkpoint and the next.
        checkpoint =
                StatusReader.lastCheckpoint(state.store()).or(() -> phase.isLive() ? checkpoint : Optional.empty());
        RunStatus status = new RunStatus(
                plan.name(),
                phase,
                started,
                Instant.now(),
                lagMillis < 0 ? null : allRead(phase) ? 0 : lagMillis,
                restarts,
                plan.letters().map(DeadLetterQueue::path).orElse(null),
                checkpoint.orElse(null),
                owner,
                plan.sources().stream().map(source -> report(source, phase)).toList(),
                List.copyOf(errors),
                allRead(phase) ? null : snapshot,
                audit.get().orElse(null));
        listener.accept(status);
        try {
            if (!Storage.isLocal(state.root())) {
                Files.writeString(state.root().resolve(StatusReader.FILE), StatusJson.of(status) + "\n");
                return;
            }
            // Not forced to the disk: it is written twice a second, and a resume does not rest on it.
            Path draft = Files.writeString(state.scratch().resolve(StatusReader.FILE), StatusJson.of(status) + "\n");
            Files.move(draft, state.root().resolve(StatusReader.FILE), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | JobException | OutageException e) {
            // A folder that takes no bytes fails the next checkpoint, which says so better.
            LoggerFactory.getLogger(StatusKeeper.class).debug("cannot write the status", e);
        }
    }

    private static boolean allRead(Phase phase) {
        return phase == Phase.FINISHED || phase == Phase.CAUGHT_UP;
    }

    private RunStatus.SourceReport report(PlannedSource source, Phase phase) {
        SourceDetails known = details.getOrDefault(source.step().id(), SourceDetails.NONE);
        Set<String> tables = new TreeSet<>(known.rowsByTable().keySet());
        source.tables().forEach(table -> tables.add(table.id().toString()));
        List<RunStatus.TableReport> reports = new ArrayList<>();
        for (String table : tables) {
            long size = allRead(phase) ? -1 : known.unreadTables().getOrDefault(table, -1L);
            long rows = known.rowsByTable().getOrDefault(table, 0L);
            reports.add(new RunStatus.TableReport(table, rows, size >= 0, size > 0 ? size : null));
        }
        // Verify waits for a healthy job's position, so that must be where the source stands now.
        boolean placed = !known.position().isEmpty()
                && !(phase.isHealthy() && silent.contains(source.step().id()));
        return new RunStatus.SourceReport(
                source.step().id(),
                placed ? known.position() : null,
                known.heldLogBytes() < 0 ? null : known.heldLogBytes(),
                reports);
    }
}

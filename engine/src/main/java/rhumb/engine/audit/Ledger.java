package rhumb.engine.audit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rhumb.engine.state.CheckpointStore;
import rhumb.engine.state.StateFiles;
import rhumb.engine.status.AuditStatus;
import rhumb.engine.status.AuditStatus.Finding;
import rhumb.engine.status.AuditStatus.State;
import rhumb.engine.status.AuditStatus.TargetAudit;
import rhumb.engine.status.StatusJson;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;

/** What the audit knows of each target, and so whose turn it is. It is stored as the audit's part of a status. */
final class Ledger {
    private static final int FORMAT = 1;
    private static final int MOST_FINDINGS = 100;

    /** The target that has waited longest, and since when. */
    record Turn(TargetId id, Instant since) {}

    private final StateFiles files;
    private final boolean repairs;
    private final Map<TargetId, TargetAudit> earlier = new HashMap<>();
    private final List<Finding> earlierFindings;
    private final Map<TargetId, TargetAudit> targets = new LinkedHashMap<>();
    private final Map<TargetId, Instant> lastTried = new LinkedHashMap<>();
    private final List<Finding> findings = new ArrayList<>();

    /** A slow write must not keep the status waiting. */
    private final Object saving = new Object();

    private boolean unsaved;
    private boolean closed;

    Ledger(StateFiles files, boolean repairs) {
        this.files = files;
        this.repairs = repairs;
        Optional<AuditStatus> saved = read(files);
        saved.ifPresent(status -> status.targets().forEach(target -> earlier.put(idOf(target), target)));
        earlierFindings = saved.map(AuditStatus::findings).orElse(List.of());
    }

    private static Optional<AuditStatus> read(StateFiles files) {
        try {
            return files.read(CheckpointStore.AUDIT, FORMAT, "").map(StatusJson::readAudit);
        } catch (IOException | IllegalArgumentException | JobException | OutageException e) {
            UserLog.warn("the audit begins anew, since it cannot read " + files.show(CheckpointStore.AUDIT) + ".");
            return Optional.empty();
        }
    }

    /** Takes up what earlier runs found, unless the target had other tables then. */
    synchronized void enter(TargetId id, List<String> tables, Optional<String> obstacle) {
        TargetAudit known = earlier.remove(id);
        if (known == null
                || obstacle.isPresent()
                || known.state() == State.SKIPPED
                || !known.tables().equals(tables)) {
            State state = obstacle.isPresent() ? State.SKIPPED : State.PENDING;
            known = new TargetAudit(
                    id.sink(), id.target(), tables, false, state, null, null, 0, 0, 0, 0, 0, 0, obstacle.orElse(null));
        } else {
            earlierFindings.stream().filter(finding -> isOf(id, finding)).forEach(findings::add);
            findings.sort(Comparator.comparing(Finding::time));
        }
        targets.put(id, known);
        if (obstacle.isEmpty()) {
            Instant now = Instant.now();
            Instant checked = Objects.requireNonNullElse(known.checked(), Instant.EPOCH);
            // The state may come from a machine whose clock is ahead.
            lastTried.put(id, checked.isAfter(now) ? now : checked);
        }
    }

    synchronized TargetAudit of(TargetId id) {
        return requireNonNull(targets.get(id));
    }

    synchronized Optional<Turn> next(Lane lane) {
        return lastTried.entrySet().stream()
                .filter(target -> of(target.getKey()).large() == (lane == Lane.LARGE))
                .min(Map.Entry.comparingByValue())
                .map(target -> new Turn(target.getKey(), target.getValue()));
    }

    /** A check has come to its end. What the one before had left unmended is either among its findings or gone. */
    synchronized void record(TargetAudit result, List<Finding> found) {
        TargetId id = idOf(result);
        put(result);
        lastTried.put(id, Instant.now());
        findings.removeIf(finding -> isOf(id, finding) && !finding.repaired());
        findings.addAll(found);
        while (findings.size() > MOST_FINDINGS) {
            // A row that was mended is told of only once, while the next check finds any other again.
            int oldestOpen = Stream.iterate(0, i -> i < findings.size() - found.size(), i -> i + 1)
                    .filter(i -> !findings.get(i).repaired())
                    .findFirst()
                    .orElse(0);
            findings.remove(oldestOpen);
        }
    }

    /** A check has come to no end, so what the last one found still stands. */
    synchronized void recordNone(TargetId id, State state, String note) {
        put(copy(of(id), of(id).large(), state, note));
        lastTried.put(id, Instant.now());
    }

    /** It keeps its turn. */
    synchronized void moveToLargeLane(TargetId id) {
        TargetAudit old = of(id);
        put(copy(old, true, old.state(), old.note()));
    }

    synchronized AuditStatus status(AuditStatus.@Nullable Checking checking) {
        return new AuditStatus(repairs, checking, List.copyOf(targets.values()), List.copyOf(findings));
    }

    /** Writes what has changed. A failure is left to the job's checkpoints to tell of. */
    void save() {
        synchronized (saving) {
            AuditStatus status;
            synchronized (this) {
                if (!unsaved || closed) {
                    return;
                }
                unsaved = false;
                status = status(null);
            }
            try {
                files.write(
                        CheckpointStore.AUDIT,
                        JsonNodeFactory.instance
                                .objectNode()
                                .put("format", FORMAT)
                                .setAll(StatusJson.of(status))
                                .toString());
            } catch (JobException | OutageException e) {
                LoggerFactory.getLogger(Ledger.class).warn("cannot save the audit's findings", e);
            }
        }
    }

    /** Saves for the last time, as the state may be another run's afterwards. */
    void close() {
        synchronized (saving) {
            save();
            closed = true;
        }
    }

    private void put(TargetAudit target) {
        targets.put(idOf(target), target);
        unsaved = true;
    }

    private static TargetAudit copy(TargetAudit old, boolean large, State state, @Nullable String note) {
        return new TargetAudit(
                old.sink(),
                old.target(),
                old.tables(),
                large,
                state,
                old.checked(),
                old.provenEqual(),
                old.rows(),
                old.missing(),
                old.extra(),
                old.different(),
                old.repaired(),
                old.repairedInAll(),
                note);
    }

    private static TargetId idOf(TargetAudit target) {
        return new TargetId(target.sink(), target.target());
    }

    private static boolean isOf(TargetId id, Finding finding) {
        return finding.sink().equals(id.sink()) && finding.target().equals(id.target());
    }
}

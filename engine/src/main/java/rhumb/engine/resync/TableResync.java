package rhumb.engine.resync;

import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSource;
import rhumb.engine.plan.TableChoice;
import rhumb.engine.state.Start;
import rhumb.engine.status.Phase;
import rhumb.engine.status.RunStatus;
import rhumb.engine.status.StatusReader;
import rhumb.spi.ResyncRequests;
import rhumb.spi.TableSource;
import rhumb.spi.error.Figures;
import rhumb.spi.error.JobException;

/** Asks a job to resync some of its tables, and follows it. It takes no lease, as the job does all the work. */
public final class TableResync {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Plan plan;
    private final Path folder;
    private final Map<PlannedSource, List<TableId>> tables = new LinkedHashMap<>();

    /** Throws where a chosen table cannot be resynced. With no choice, it takes those that can. */
    public TableResync(Plan plan, TableChoice choice) {
        this.plan = plan;
        folder = plan.home().folder();
        Set<TableId> chosen = choice.in(plan);
        for (PlannedSource source : plan.sources()) {
            List<TableId> own = source.tables().stream()
                    .map(CatalogTable::id)
                    .filter(chosen::contains)
                    .toList();
            if (!own.isEmpty() && source.can(TableSource.Ability.RESYNC_ON_REQUEST)) {
                tables.put(source, own);
            }
        }
        chosen.removeAll(tables());
        if (tables.isEmpty() || !(choice.isAll() || chosen.isEmpty())) {
            throw new JobException("cannot resync " + (choice.isAll() ? "this job" : chosen)
                    + ": that takes a source of changes with startup.mode = initial, and a target that keeps its rows by key."
                    + "\n  Use rhumb verify --repair, or run the job with --from-scratch.");
        }
        if (Start.fromAnyState(plan).checkpoint().isEmpty()) {
            throw new JobException(
                    "cannot resync: the job has no state in " + folder + ", so its next run reads every table."
                            + "\n  If it has run, ask from the folder that it was started in, or give its --state.");
        }
        live().ifPresent(this::requireKnownTo);
    }

    public List<TableId> tables() {
        return tables.values().stream().flatMap(List::stream).toList();
    }

    /** True once the targets hold the result. False if no run is seen to go on, and then the next one does what is left. */
    public boolean run(Consumer<String> progress) {
        tables.forEach((source, ids) -> ids.forEach(id -> requestsTo(source).add(id, "rhumb resync asked for it")));
        ResyncWait wait = new ResyncWait();
        for (Optional<RunStatus> now = live(); now.isPresent(); now = nextLive()) {
            RunStatus status = now.get();
            List<Object> attempt = List.of(status.started(), status.restarts());
            if (wait.isOver(attempt, status.checkpoints(), isPlaced(status), areTaken())) {
                return true;
            }
            RunStatus.Snapshot reading = status.snapshot();
            progress.accept(
                    reading != null
                            ? "the job has read " + Figures.rows(reading.rowsDone()) + " of about "
                                    + Figures.number(reading.rowsEstimated())
                            : wait.hasRead() ? "waiting for the job's checkpoints" : "waiting for the job");
        }
        return false;
    }

    /** A source tells no position while it has a table to read. */
    private boolean isPlaced(RunStatus status) {
        return status.phase() == Phase.STREAMING
                && status.checkpoints() > 0
                && tables.keySet().stream()
                        .allMatch(source ->
                                status.positions().containsKey(source.step().id()));
    }

    private boolean areTaken() {
        return tables.keySet().stream()
                .allMatch(source -> requestsTo(source).pending().isEmpty());
    }

    private void requireKnownTo(RunStatus status) {
        List<String> known = status.sources().stream()
                .flatMap(source -> source.tables().stream())
                .map(RunStatus.TableReport::table)
                .toList();
        List<TableId> unknown =
                tables().stream().filter(id -> !known.contains(id.toString())).toList();
        if (!unknown.isEmpty()) {
            throw new JobException("cannot resync " + unknown + ": the running job was started without it."
                    + "\n  Stop the job and run it again, which reads the table.");
        }
    }

    private ResyncRequests requestsTo(PlannedSource source) {
        return new ResyncRequests(plan.home().of(source.step()));
    }

    private Optional<RunStatus> live() {
        return StatusReader.read(folder).filter(status -> status.phase().isLive());
    }

    private Optional<RunStatus> nextLive() {
        try {
            Thread.sleep(POLL.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new JobException("stopped while waiting for the resync, which the job goes on with.", e);
        }
        return live();
    }
}

package rhumb.connector.iceberg.upkeep;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.flink.util.function.ThrowingRunnable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.IcebergErrors;
import rhumb.connector.iceberg.position.Staging;
import rhumb.connector.iceberg.schema.PlannedTable;
import rhumb.connector.iceberg.upkeep.MergePolicy.Pace;
import rhumb.connector.iceberg.write.Author;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;

/** The upkeep of one table. Each step is a commit of its own, so a kill loses only that step's work. */
public final class Upkeep {
    /** How often a sink with nothing to commit gets a turn. */
    public static final Duration IDLE_TURN = Duration.ofSeconds(30);

    /** How often a table is looked at that has had no commit, or whose upkeep has failed. */
    private static final Duration ROUND = Duration.ofMinutes(10);

    /** A commit of so many rows is part of a load, which goes first for a while. */
    private static final long LOAD_ROWS = 100_000;

    private static final Duration LOAD_PAUSE = Duration.ofMinutes(1);

    /** Stages a change on the table as it then is, again if another writer comes first, and commits it. */
    public interface Commits {
        void commit(UUID tableUuid, ThrowingConsumer<Staging, IOException> change);
    }

    private final IcebergCatalog catalog;
    private final PlannedTable plan;
    private final List<Author> authors;
    private final Commits commits;
    private final Path scratch;

    private boolean changed;
    private boolean failed;
    private Instant nextRound = Instant.MIN;
    private Instant nextOrphans = Instant.MIN;
    private Instant loadingUntil = Instant.MIN;
    private Instant busyUntil = Instant.MIN;
    private boolean settled = true;

    /** The plans are those of the inputs that go to the table. */
    public Upkeep(IcebergCatalog catalog, List<PlannedTable> plans, Commits commits, Path scratch) {
        this.catalog = catalog;
        this.plan = plans.get(0);
        this.authors = plans.stream().map(PlannedTable::author).toList();
        this.commits = commits;
        this.scratch = scratch;
    }

    public void noteCommit(long rows) {
        changed = true;
        settled = false;
        busyUntil = Instant.now().plus(IDLE_TURN);
        if (rows >= LOAD_ROWS) {
            loadingUntil = Instant.now().plus(LOAD_PAUSE);
        }
    }

    /**
     * Does what is due. The rows are safe whatever happens here, so a failure is a warning.
     *
     * @param committedUntil all that the writers had at this time is committed
     */
    public void run(long committedUntil, BooleanSupplier inTime) {
        Instant now = Instant.now();
        boolean round = !now.isBefore(nextRound);
        Pace pace = now.isBefore(loadingUntil) ? Pace.LOADING : now.isBefore(busyUntil) ? Pace.BUSY : Pace.AT_REST;
        boolean due = changed || (pace == Pace.AT_REST && !settled);
        if (!round && (failed || !due)) {
            return;
        }
        settled = pace == Pace.AT_REST;
        nextRound = round ? now.plus(ROUND) : nextRound;
        failed = false;
        attempt("open it", () -> {
            Table table = plan.load(catalog);
            // One step's fault, such as a file that cannot be read, does not keep the others from running.
            attempt("rewrite its files", () -> {
                applyEqualityDeletes(table);
                boolean finished =
                        new Compaction(table, plan.properties(), authors, scratch).run(pace, inTime, commits);
                changed = pace == Pace.LOADING || !finished;
            });
            attempt("expire its snapshots", () -> new Retention(table, plan.properties()).expire(round, commits));
            if (!now.isBefore(nextOrphans)) {
                nextOrphans = now.plus(Orphans.AGE);
                attempt("remove its orphans", () -> Orphans.remove(table, plan.properties(), authors, committedUntil));
            }
        });
        if (failed) {
            nextRound = now.plus(ROUND);
        }
    }

    private void applyEqualityDeletes(Table table) {
        Snapshot current = table.currentSnapshot();
        if (current != null
                && !current.deleteManifests(table.io()).isEmpty()
                && !"0".equals(current.summary().get(SnapshotSummary.TOTAL_EQ_DELETES_PROP))) {
            commits.commit(table.uuid(), staging -> staging.delta().applyEqualityDeletes());
            table.refresh();
        }
    }

    private void attempt(String step, ThrowingRunnable<IOException> work) {
        try {
            IcebergErrors.run(step, work);
        } catch (JobException | OutageException e) {
            // A job that is cancelled interrupts its committer.
            if (!Thread.currentThread().isInterrupted()) {
                UserLog.warn("the upkeep of " + plan.target() + " failed, and is tried again in " + ROUND.toMinutes()
                        + " minutes: " + e.getMessage());
            }
            failed = true;
        }
    }
}

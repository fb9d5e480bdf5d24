package rhumb.engine.state;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.engine.identity.EditedTable;
import rhumb.engine.identity.JobIdentity;
import rhumb.engine.merge.MergedKeys;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSource;
import rhumb.spi.ResyncRequests;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/**
 * Whether a run is a first start or a resume. Deciding it changes nothing.
 *
 * @param edited what a resume has to resync
 */
public record Start(Optional<SavedState> saved, List<EditedTable> edited, boolean warnsOfOldRows) {

    public enum From {
        /** A resume from the state, which must be this job's, or a first start when there is none. */
        STATE,
        SCRATCH
    }

    public static Start of(Plan plan, From from) {
        if (from == From.SCRATCH) {
            return new Start(Optional.empty(), List.of(), true);
        }
        return from(plan, SavedState.of(plan));
    }

    /** The resume that would follow a rebuild of those tables alone. */
    public static Start afterRebuildOf(List<String> tables, Plan plan) {
        return from(
                plan,
                SavedState.of(plan)
                        .map(state -> new SavedState(
                                state.identity().rebuilt(tables, JobIdentity.of(plan)), state.checkpoint())));
    }

    /** The job that saved the state, if there is any. */
    public Optional<JobIdentity> identity() {
        return saved.map(SavedState::identity);
    }

    private static Start from(Plan plan, Optional<SavedState> saved) {
        List<EditedTable> edited =
                saved.map(state -> state.identity().editedTables(plan)).orElse(List.of());
        List<String> differences = saved.map(state -> state.identity().differencesFrom(plan, edited))
                .orElse(List.of());
        if (!differences.isEmpty()) {
            throw new JobException(
                    "cannot resume from " + plan.home().folder()
                            + ": the job is not the one that saved this state.\n  " + String.join("\n  ", differences)
                            + "\n  Undo the change, and the job resumes. To keep it, run with --from-scratch, which sends every row again and mends keyed targets in place;"
                            + " or rhumb rebuild, which fills a new index beside the one that serves.\n  If this is another job, give it its own folder with --state.");
        }
        // A copy that is made again and again needs no warning; a job that means to follow deletes does.
        return new Start(
                saved,
                edited,
                plan.sources().stream()
                        .anyMatch(source -> !source.source().changes().insertsOnly()));
    }

    /** From the state, whichever job saved it. This is for finding further faults, and never for a run. */
    public static Start fromAnyState(Plan plan) {
        return new Start(SavedState.of(plan), List.of(), false);
    }

    /** Each way in which the plan is not the job that saved its state, an edited transform too. */
    public static List<String> differencesFromState(Plan plan) {
        return SavedState.of(plan)
                .map(state -> state.identity().differencesFrom(plan, List.of()))
                .orElse(List.of());
    }

    /** Whether a cluster runs a job from the plan's state that its file no longer describes. */
    public static boolean isOutdatedOnCluster(Plan plan) {
        CheckpointStore store = CheckpointStore.at(plan.home().folder());
        try {
            return store.files().exists(CheckpointStore.SUBMISSION)
                    && store.manifest()
                            .filter(manifest -> JobIdentity.fromJson(manifest.required("steps"))
                                    .isOf(plan))
                            .isEmpty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Where a resume goes on from. */
    public Optional<StoredCheckpoint> checkpoint() {
        return saved.map(SavedState::checkpoint);
    }

    /** The tables that a resume reads for the first time. */
    public List<TableId> gainedTables(Plan plan) {
        return saved.stream()
                .flatMap(state -> plan.sources().stream()
                        .flatMap(source -> source.tables().stream()
                                .map(CatalogTable::id)
                                .filter(table -> !state.identity().read(source, table))))
                .toList();
    }

    /** Before the edited job is recorded, so that no crash makes it pass for the one that filled the targets. */
    public void askForResyncs(Plan plan) {
        for (PlannedSource source : plan.sources()) {
            ResyncRequests requests = new ResyncRequests(plan.home().of(source.step()));
            edited.stream()
                    .filter(edit ->
                            edit.source().step().id().equals(source.step().id()))
                    .map(EditedTable::table)
                    .distinct()
                    .forEach(table -> requests.add(table, "its transform has changed"));
        }
    }

    /** Reads the merged tables whole, where the run would send one of them for the first time or after an edit. */
    public void checkMergedKeys(Plan plan) {
        List<TableId> gained = gainedTables(plan);
        MergedKeys.requireApart(
                plan,
                table -> saved.isEmpty()
                        || gained.contains(table)
                        || edited.stream().anyMatch(edit -> edit.table().equals(table)));
    }

    /** A target that is new to a resumed job has a first start of its own. */
    public TargetSetup checkTargets(Plan plan) {
        TargetSetup targets = new TargetSetup(plan, edited, saved, saved.or(() -> aboutToBeSetAside(plan)));
        if (warnsOfOldRows) {
            for (String target : targets.keyedTargetsWithOldRows()) {
                UserLog.warn(
                        target + " already holds rows, and those that the source no longer has will stay."
                                + "\n  Remove them with rhumb verify --repair, or start without them: set data_save_mode = DROP_DATA and run with --from-scratch.");
            }
        }
        return targets;
    }

    private static Optional<SavedState> aboutToBeSetAside(Plan plan) {
        try {
            return SavedState.of(plan);
        } catch (JobException damaged) {
            // A start from scratch is the way on from such a state.
            return Optional.empty();
        }
    }
}

package rhumb.engine.state;

import java.util.List;
import java.util.Optional;
import rhumb.engine.plan.Plan;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** Whether a run is a first start or a resume. Deciding it changes nothing. */
public record Start(Optional<SavedState> saved, boolean warnsOfOldRows) {

    public enum From {
        /** A resume from the state, which must be this job's, or a first start when there is none. */
        STATE,
        SCRATCH
    }

    public static Start of(Plan plan, From from) {
        if (from == From.SCRATCH) {
            return new Start(Optional.empty(), true);
        }
        Optional<SavedState> saved = SavedState.of(plan);
        List<String> differences =
                saved.map(state -> state.identity().differencesFrom(plan)).orElse(List.of());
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
                plan.sources().stream()
                        .anyMatch(source -> !source.source().changes().insertsOnly()));
    }

    /** From the state, whichever job saved it. This is for finding further faults, and never for a run. */
    public static Start fromAnyState(Plan plan) {
        return new Start(SavedState.of(plan), false);
    }

    /** Where a resume goes on from. */
    public Optional<StoredCheckpoint> checkpoint() {
        return saved.map(SavedState::checkpoint);
    }

    /** A target that is new to a resumed job has a first start of its own. */
    public TargetSetup checkTargets(Plan plan) {
        TargetSetup targets = new TargetSetup(plan, saved, saved.or(() -> aboutToBeSetAside(plan)));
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

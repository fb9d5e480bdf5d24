package rhumb.engine.handover;

import java.nio.file.Path;
import java.util.Optional;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.plan.JobHome;
import rhumb.engine.plan.LogHolds;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlanPart;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.plan.TableChoice;
import rhumb.engine.state.Start;
import rhumb.engine.state.StateFolder;
import rhumb.spi.StepFolder;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.sink.Replacements;

/** The end of a rebuild: the new targets take the names, and the job's state is made to fit them. Each step can be done twice. */
public final class HandOver {
    /** In the fill's folder: what the new targets refuse is kept apart until they serve. */
    public static final String LETTERS = "letters.jsonl";

    private HandOver() {}

    /** Finishes a hand-over that was interrupted. A run does this before it looks at its state. */
    public static void finishInterrupted(Plan plan, StateFolder state) {
        Path folder = RebuildNote.fillFolder(state.root());
        if (begunIn(folder).isPresent()) {
            try (StateFolder fill = StateFolder.lock(folder)) {
                begunIn(folder).ifPresent(note -> {
                    UserLog.info("Finishing the rebuild that was interrupted at its swap.");
                    finish(note, plan, fill, state, Replacements.Displaced.COPIED);
                });
            }
        }
    }

    public static Optional<RebuildNote> begunIn(Path fillFolder) {
        return RebuildNote.in(fillFolder).filter(note -> note.phase() != RebuildNote.Phase.FILLING);
    }

    public static void finish(
            RebuildNote note, Plan plan, StateFolder fill, StateFolder state, Replacements.Displaced displaced) {
        boolean whole = note.tables().isEmpty();
        Plan replaced =
                whole ? plan : PlanPart.of(plan, new TableChoice(note.tables())).targets();
        if (note.phase() == RebuildNote.Phase.SWAPPING) {
            swap(note, replaced, fill, displaced);
            if (whole) {
                LogHolds.of(plan).releaseFormer();
                state.store().setAside();
            }
            note.enter(RebuildNote.Phase.ADOPTING, fill);
        }
        if (whole) {
            adoptState(note, plan, fill, state);
        } else {
            keepState(note, plan, fill, state);
        }
        state.store().noteOwner(plan.home());
        noteIdentities(replaced);
        plan.letters()
                .ifPresent(letters -> letters.replaceWith(
                        DeadLetterQueue.at(fill.root().resolve(LETTERS), plan.name(), letters.limit()),
                        table -> whole || note.tables().contains(table)));
        RebuildNote.clear(fill);
        fill.store().forget();
    }

    /** The job's state is not ahead of the new targets, so it goes on as after a crash. */
    private static void keepState(RebuildNote note, Plan plan, StateFolder fill, StateFolder state) {
        Start.fromAnyState(plan)
                .identity()
                .ifPresent(job -> state.store().record(job.rebuilt(note.tables(), note.job())));
        new LogHolds(
                        new JobHome(fill.root(), plan.home().owner(), true),
                        LogHolds.of(plan).sources())
                .release();
    }

    private static void adoptState(RebuildNote note, Plan plan, StateFolder fill, StateFolder state) {
        state.store().takeSavepointsOf(fill.store());
        state.store().record(note.job());
        if (state.store().noteCheckpoint()) {
            LogHolds.of(plan).takeOverFromFill();
        } else {
            LogHolds.of(plan).release();
        }
    }

    /** The fill knew the new targets by other names. */
    private static void noteIdentities(Plan plan) {
        for (PlannedSink sink : plan.sinks()) {
            StepFolder folder = plan.home().of(sink.step());
            for (Target target : sink.sink().targets()) {
                target.identity().ifPresent(identity -> folder.noteIdentity(target.describe(), identity));
            }
        }
    }

    private static void swap(RebuildNote note, Plan plan, StateFolder fill, Replacements.Displaced displaced) {
        try {
            for (PlannedSink planned : plan.sinks()) {
                if (planned.sink().can(Ability.REBUILD)) {
                    planned.sink().replacements().swapIn(note.suffix(), displaced);
                }
            }
        } catch (JobException e) {
            // The old state is not ahead of the new targets, so the job can go on from it whichever of them serve.
            note.enter(RebuildNote.Phase.FILLING, fill);
            throw e;
        }
    }
}

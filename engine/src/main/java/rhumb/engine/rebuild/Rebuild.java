package rhumb.engine.rebuild;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.handover.HandOver;
import rhumb.engine.handover.RebuildNote;
import rhumb.engine.identity.JobIdentity;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlanPart;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.plan.TableChoice;
import rhumb.engine.run.Run;
import rhumb.engine.run.RunControl;
import rhumb.engine.run.RunResult.Ending;
import rhumb.engine.state.CheckpointStore;
import rhumb.engine.state.Start;
import rhumb.engine.state.StateFolder;
import rhumb.engine.verify.Verifier;
import rhumb.spi.JobMode;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.error.Figures;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.sink.Replacements;

/**
 * Fills new targets from a state folder of its own, so that the job can keep the old ones fresh, and then takes the job
 * over. What the constructor throws is a refusal, and what {@link #execute} throws is a failure.
 */
public final class Rebuild implements AutoCloseable {
    private static final DateTimeFormatter SUFFIX =
            DateTimeFormatter.ofPattern("-uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** A stop takes 20 seconds at most, unless the job hangs or cannot be asked. */
    private static final Duration LONGEST_TAKEOVER = Duration.ofMinutes(2);

    /**
     * What a swap does only when the user has said so.
     *
     * @param shrink serve a target that has lost more than a tenth of its rows
     * @param leaveOthers stop serving rows that others wrote
     * @param deleteOld keep no copy of an old target that has to give up its name
     */
    public record Consents(boolean shrink, boolean leaveOthers, boolean deleteOld) {}

    private final Plan live;
    /** The tables whose targets are replaced. */
    private final TableChoice tables;
    /** The live plan with only those targets. */
    private final Plan replaced;

    private final Consents consents;
    private final StateFolder fillState;
    private final RebuildNote note;
    /** Null where only the hand-over is left. */
    private @Nullable Fill fill;

    private @Nullable StateFolder jobState;

    /** Checks the job, and makes the new targets or finds those of an interrupted rebuild. */
    public Rebuild(JobFile file, Plan live, TableChoice choice, Start.From from, Consents consents) {
        this.live = live;
        this.consents = consents;
        PlanPart part = PlanPart.of(live, choice);
        live.sinks().stream().filter(part::reaches).forEach(Rebuild::requireReplaceable);
        tables = choice.isAll() ? choice : new TableChoice(part.tableNames());
        replaced = choice.isAll() ? live : part.targets();
        check();
        Path folder = RebuildNote.fillFolder(live.home().folder());
        fillState = StateFolder.tryLock(folder)
                .orElseThrow(() -> new JobException("cannot rebuild: another rebuild of this job holds " + folder
                        + ".\n  Wait for it, or stop it first."));
        try {
            Optional<RebuildNote> swapping = HandOver.begunIn(folder);
            if (swapping.isPresent() && from == Start.From.SCRATCH) {
                throw new JobException(
                        "cannot rebuild from scratch: the last rebuild was interrupted at its swap, so its index may serve already."
                                + "\n  Finish it first, with rhumb rebuild or rhumb run.");
            }
            if (swapping.isPresent() && !swapping.get().tables().equals(tables.names())) {
                throw new JobException(
                        "cannot rebuild: a rebuild of other tables was interrupted at its swap.\n  Finish it first, with rhumb run.");
            }
            note = swapping.orElseGet(() -> beginFill(file, from));
        } catch (RuntimeException e) {
            fillState.close();
            throw e;
        }
    }

    private RebuildNote beginFill(JobFile file, Start.From from) {
        requireRestResumes();
        holdForOthers();
        Optional<RebuildNote> last = RebuildNote.in(fillState.root());
        RebuildNote fresh = new RebuildNote(
                RebuildNote.Phase.FILLING,
                SUFFIX.format(Instant.now()),
                layout(),
                JobIdentity.of(live),
                tables.names());
        boolean sameJob = last.filter(note -> note.layout().equals(fresh.layout())
                        && note.tables().equals(fresh.tables())
                        && note.job().isOf(live))
                .isPresent();
        boolean resumes =
                from == Start.From.STATE && sameJob && fillState.store().noteCheckpoint();
        RebuildNote note = resumes
                ? new RebuildNote(
                                fresh.phase(), last.orElseThrow().suffix(), fresh.layout(), fresh.job(), fresh.tables())
                        .enter(fresh.phase(), fillState)
                : fresh;
        Plan plan = FillJob.plan(file, live, note.suffix(), fillState.root());
        try {
            FlinkJob job = new FlinkJob(
                    tables.isAll() ? plan : PlanPart.of(plan, tables).job());
            if (resumes) {
                UserLog.info("Going on with what the last rebuild had filled.");
            } else {
                last.ifPresent(old -> {
                    UserLog.info((sameJob ? "Discarding" : "The job has changed: discarding")
                            + " what the last rebuild had filled.");
                    drop(old);
                });
                fillState.store().forget();
                fillState.store().files().delete(HandOver.LETTERS);
                note.enter(RebuildNote.Phase.FILLING, fillState);
                forEachSink(sink -> sink.create(note.suffix()));
            }
            fill = new Fill(plan, job, fillState);
            return note;
        } catch (RuntimeException e) {
            plan.close();
            throw e;
        }
    }

    /** What an earlier rebuild had filled, which may have been for other tables. */
    private void drop(RebuildNote old) {
        List<String> names = new ArrayList<>(PlanPart.of(live, TableChoice.ALL).tableNames());
        names.retainAll(old.tables());
        if (!names.isEmpty() || old.tables().isEmpty()) {
            forEachSink(PlanPart.of(live, new TableChoice(names)).targets(), sink -> sink.drop(old.suffix()));
        }
    }

    /** The other tables go on from the job's own state, so an edit must leave them able to. */
    private void requireRestResumes() {
        if (tables.isAll()) {
            return;
        }
        Start start = Start.afterRebuildOf(tables.names(), live);
        if (start.checkpoint().isPresent()) {
            start.checkTargets(PlanPart.of(live, tables).rest().targets());
        } else if (live.mode() != JobMode.BATCH) {
            throw new JobException(
                    "cannot rebuild " + tables.names() + " alone: the job has no state in "
                            + live.home().folder()
                            + " for the other tables to go on from.\n  Leave --table out. Or, if the job has run, give its --state.");
        }
    }

    /** How many rows its runs have emitted. */
    public long rows() {
        return fill == null ? 0 : fill.rows();
    }

    /** Where Flink's log belongs until the swap. */
    public Path log() {
        return fillState.log();
    }

    /**
     * Fills, verifies and swaps. The consumer takes a line now and then while the rows are compared.
     *
     * @return {@code STOPPED} while the old targets still serve; {@code CAUGHT_UP} where the job can go on from {@link #jobState()}
     */
    public Ending execute(RunControl control, Consumer<String> progress) {
        Ending filled = fill == null ? Ending.CAUGHT_UP : fill.fillAndVerify(control, progress);
        if (filled == Ending.STOPPED) {
            return Ending.STOPPED;
        }
        if (fill != null) {
            // While the job still runs, so that it goes on if the swap is held.
            forEachSink(Replacements::check);
            holdForOthers();
            holdIfShrunk();
            requireRestResumes();
        }
        jobState = Takeover.of(live.home().folder(), LONGEST_TAKEOVER, control::stopRequested)
                .orElse(null);
        if (jobState == null) {
            return Ending.STOPPED;
        }
        Run.requireNoneOnCluster(jobState);
        // The job's last run may have got further than the fill, and no reader must be taken back in time.
        if (fill != null && filled == Ending.CAUGHT_UP && fill.catchUp(control) == Ending.STOPPED) {
            return Ending.STOPPED;
        }
        HandOver.finish(
                fill == null ? note : note.enter(RebuildNote.Phase.SWAPPING, fillState),
                live,
                fillState,
                jobState(),
                consents.deleteOld() ? Replacements.Displaced.DELETED : Replacements.Displaced.COPIED);
        fillState.close();
        boolean restIsDone = !tables.isAll() && live.mode() == JobMode.BATCH;
        return !restIsDone && jobState().store().noteCheckpoint() ? Ending.CAUGHT_UP : Ending.FINISHED;
    }

    /** The job's own state folder, which this rebuild holds from the swap on. */
    public StateFolder jobState() {
        return requireNonNull(jobState);
    }

    @Override
    public void close() {
        if (fill != null) {
            fill.close();
        }
        fillState.close();
        if (jobState != null) {
            jobState.close();
        }
    }

    private void holdForOthers() {
        if (consents.leaveOthers()) {
            return;
        }
        StringBuilder held = new StringBuilder();
        forEachSink(sink -> sink.rowsOfOthers()
                .forEach((target, rows) -> held.append("\n  Of the documents of " + target + ", " + Figures.number(rows)
                        + (rows == 1 ? " is" : " are") + " not known to be this job's.")));
        if (!held.isEmpty()) {
            throw new JobException("cannot rebuild: the new index would hide what others wrote." + held
                    + "\n  To keep them under the name, use rhumb run --from-scratch, which sends this job's rows again in place."
                    + " To leave them behind in the old index, run the same command with --leave-others.");
        }
    }

    private void holdIfShrunk() {
        if (consents.shrink()) {
            return;
        }
        StringBuilder shrunk = new StringBuilder();
        forEachSink(sink -> sink.sizes(note.suffix()).stream()
                .filter(size -> (size.now() - size.after()) * 10 > size.now())
                .forEach(size -> shrunk.append("\n  " + size.target() + " has " + Figures.number(size.now())
                        + " documents, and would have " + Figures.number(size.after()) + ".")));
        if (!shrunk.isEmpty()) {
            throw new JobException(
                    "the swap is held, since it would lose more than a tenth of the documents. The old index"
                            + " still serves." + shrunk
                            + "\n  If that is meant, run the same command with --allow-shrink. If not, mend the job file and rebuild again.");
        }
    }

    private static void requireReplaceable(PlannedSink sink) {
        if (!sink.sink().can(Ability.REBUILD)) {
            throw new JobException(
                    sink.step().location(),
                    "cannot rebuild a job that writes to " + sink.step().connector()
                            + ": only an index can be filled anew behind an alias.\n  Give the index a job of its own. Or, if readers can wait, run with --from-scratch and schema_save_mode = RECREATE_SCHEMA.");
        }
    }

    private void check() {
        forEachSink(Replacements::check);
        List<String> unverifiable = new Verifier(live, tables).skipped();
        if (!unverifiable.isEmpty()) {
            throw Fill.unverifiable(unverifiable);
        }
        live.letters().ifPresent(DeadLetterQueue::prepare);
        Path jobFolder = live.home().folder();
        if (Files.exists(jobFolder.resolve(CheckpointStore.SUBMISSION))) {
            // Where a command follows the cluster's job, that command holds the folder and can be asked to stop it.
            StateFolder.tryLock(jobFolder).ifPresent(state -> {
                try (state) {
                    Run.requireNoneOnCluster(state);
                }
            });
        }
    }

    private String layout() {
        StringBuilder all = new StringBuilder();
        forEachSink(sink -> all.append(sink.layout()).append('\n'));
        return UUID.nameUUIDFromBytes(all.toString().getBytes(UTF_8)).toString();
    }

    private void forEachSink(Consumer<Replacements> action) {
        forEachSink(replaced, action);
    }

    private static void forEachSink(Plan plan, Consumer<Replacements> action) {
        for (PlannedSink sink : plan.sinks()) {
            sink.step().run(() -> action.accept(sink.sink().replacements()));
        }
    }
}

package rhumb.engine.plan;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rhumb.spi.Delivery;
import rhumb.spi.SaveModes;
import rhumb.spi.StepFolder;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.TableSource;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Options;

/** The save modes of all targets: {@link #check} looks at every one, and only then may {@link #apply} change any. */
public final class TargetSetup {
    private final List<Runnable> changes = new ArrayList<>();
    private final List<String> keyedWithOldRows = new ArrayList<>();
    private final Map<String, List<Target>> byIdentity = new HashMap<>();

    private TargetSetup() {}

    /** What the job's state says of earlier runs. */
    public interface History {
        /** Whether this run goes on from one that wrote to the target. */
        boolean resumes(PlannedSink sink, Target target);

        /** Whether the last run wrote to the target, even if this one starts from scratch. */
        boolean wroteTo(PlannedSink sink, Target target);

        /** When the checkpoint was taken that this run goes on from. */
        Optional<Instant> savedAt();
    }

    public static TargetSetup check(Plan plan, History history) {
        TargetSetup setup = new TargetSetup();
        Faults faults = new Faults();
        for (PlannedSink sink : plan.sinks()) {
            // An outage ends its sink's checks, since every further target would wait for the same server.
            faults.run(() -> sink.step().run(() -> {
                for (Target target : sink.sink().targets()) {
                    try {
                        setup.checkTarget(sink, target, plan.home().of(sink.step()), history);
                    } catch (JobException e) {
                        faults.add(e.at(sink.step().location()));
                    }
                }
            }));
        }
        faults.throwIfAny();
        return setup;
    }

    /** The keyed targets whose rows a first start will keep, also those that the source no longer has. */
    public List<String> keyedTargetsWithOldRows() {
        return List.copyOf(keyedWithOldRows);
    }

    public void apply() {
        changes.forEach(Runnable::run);
        byIdentity.values().stream()
                .filter(sharing -> sharing.size() > 1)
                .forEach(sharing -> sharing.forEach(Target::noteAnotherSink));
    }

    private void checkTarget(PlannedSink sink, Target target, StepFolder folder, History history) {
        boolean exists = target.exists();
        Optional<String> filled = folder.identityOf(target.describe());
        boolean replaced = exists && filled.isPresent() && !target.continues(filled.get());
        if (history.resumes(sink, target)) {
            if (!exists) {
                throw new JobException("cannot resume: " + target.describe()
                        + " is gone, and with it the rows that earlier runs wrote."
                        + "\n  Run with --from-scratch to fill it again.");
            } else if (replaced || (filled.isEmpty() && isNewerThanState(target, history))) {
                throw new JobException("cannot resume: " + target.describe()
                        + " is not the one that earlier runs filled. Another has taken its name since."
                        + "\n  Run with --from-scratch to fill this one.");
            }
            target.checkSchemaToResume();
        } else if (!exists) {
            checkCreation(sink, target);
        } else {
            checkFirstStart(sink, target, replaced);
        }
        boolean filledBefore = exists && !replaced && (filled.isPresent() || history.wroteTo(sink, target));
        later(sink, () -> {
            noteIdentity(folder, target);
            target.claim(filledBefore);
        });
    }

    private static boolean isNewerThanState(Target target, History history) {
        return history.savedAt()
                .flatMap(saved -> target.createdAt().filter(saved::isBefore))
                .isPresent();
    }

    private void noteIdentity(StepFolder folder, Target target) {
        target.identity().ifPresent(identity -> {
            byIdentity.computeIfAbsent(identity, key -> new ArrayList<>()).add(target);
            if (!folder.identityOf(target.describe()).equals(Optional.of(identity))) {
                folder.noteIdentity(target.describe(), identity);
            }
        });
    }

    private void checkCreation(PlannedSink sink, Target target) {
        Options options = sink.step().options();
        SaveModes.Schema schemaMode = options.get(SaveModes.SCHEMA);
        if (schemaMode == SaveModes.Schema.ERROR_WHEN_SCHEMA_NOT_EXIST || schemaMode == SaveModes.Schema.IGNORE) {
            throw options.refusal(
                    SaveModes.SCHEMA,
                    target.describe() + " does not exist, and schema_save_mode is " + schemaMode
                            + ".\n  Create it, or use CREATE_SCHEMA_WHEN_NOT_EXIST.");
        }
        target.checkCreatable();
        later(sink, target::create);
    }

    private void checkFirstStart(PlannedSink sink, Target target, boolean replaced) {
        SaveModes.Schema schemaMode = sink.step().options().get(SaveModes.SCHEMA);
        if (schemaMode == SaveModes.Schema.RECREATE_SCHEMA
                || (schemaMode == SaveModes.Schema.CREATE_SCHEMA_WHEN_NOT_EXIST
                        && replaced
                        && target.wasMadeByAWrite())) {
            target.checkCreatable();
            later(sink, target::drop);
            later(sink, target::create);
        } else {
            Faults faults = new Faults();
            faults.run(target::checkSchema);
            faults.run(() -> checkRows(sink, target));
            faults.throwIfAny();
        }
    }

    private void checkRows(PlannedSink sink, Target target) {
        Options options = sink.step().options();
        SaveModes.Data dataMode = options.get(SaveModes.DATA);
        if (dataMode == SaveModes.Data.DROP_DATA) {
            target.checkClearable();
            later(sink, target::clear);
        } else if (dataMode == SaveModes.Data.ERROR_WHEN_DATA_EXISTS && target.holdsRows()) {
            throw options.refusal(
                    SaveModes.DATA,
                    target.describe() + " holds rows, and data_save_mode is " + dataMode
                            + ".\n  Empty it, or use DROP_DATA or APPEND_DATA.");
        } else if (sink.sink().delivery() == Delivery.KEYED && !isSweptAtStart(sink) && target.holdsRows()) {
            keyedWithOldRows.add(target.describe());
        }
    }

    private static boolean isSweptAtStart(PlannedSink sink) {
        return sink.sink().can(Ability.RESYNC) && sink.inputs().stream().allMatch(TargetSetup::resyncsAtStart);
    }

    private static boolean resyncsAtStart(Producer producer) {
        if (producer instanceof PlannedTransform transform) {
            return transform.inputs().stream().allMatch(TargetSetup::resyncsAtStart);
        }
        return producer instanceof PlannedSource source && source.source().can(TableSource.Ability.RESYNC_AT_START);
    }

    private void later(PlannedSink sink, Runnable change) {
        changes.add(() -> sink.step().run(change));
    }
}

package rhumb.engine.replay;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.engine.deadletter.DeadLetter;
import rhumb.engine.deadletter.DeadLetterQueue;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.direct.TableFlows;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedLookup;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.plan.Producer;
import rhumb.engine.verify.NotComparableException;
import rhumb.spi.error.Figures;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/** Sends the current row of each dead letter again. It needs no state folder, so the job may run meanwhile. */
public final class Replay {
    private static final int BATCH = 10_000;

    /**
     * What a replay has done.
     *
     * @param mended how many letters were removed
     * @param remaining why each of the others is kept
     */
    public record Result(long mended, List<String> remaining, String file) {}

    private final Plan plan;
    private final DeadLetterQueue queue;
    private final TableFlows flows;
    private final List<DeadLetter> letters;
    private final List<String> remaining = new ArrayList<>();

    /** Reads the letters, and refuses a job that keeps none. */
    public Replay(Plan plan, Optional<DeadLetterQueue> kept) {
        this.plan = plan;
        queue = kept.orElseThrow(
                () -> new JobException(
                        plan.env().location(),
                        "there is nothing to replay, since this job keeps no dead letters.\n  Add to env: dead_letter { path = dead-letters }"));
        flows = TableFlows.of(plan);
        letters = queue.letters();
        Set<String> otherJobs = new TreeSet<>();
        queue.file().forEach(letter -> otherJobs.add(letter.job()));
        otherJobs.remove(queue.job());
        otherJobs.forEach(job ->
                UserLog.warn(queue.path() + " also has letters of a job named \"" + job + "\", which are left alone."));
    }

    /** The consumer takes a line of progress now and then. */
    public Result run(Consumer<String> progress) {
        for (int start = 0; start < letters.size(); start += BATCH) {
            progress.accept("replayed " + Figures.number(start) + " of " + Figures.rows(letters.size()));
            replay(letters.subList(start, Math.min(letters.size(), start + BATCH)));
        }
        return new Result(letters.size() - remaining.size(), List.copyOf(remaining), queue.path());
    }

    private void replay(List<DeadLetter> batch) {
        Map<DeadLetter, String> unsendable = new HashMap<>();
        Map<DeadLetter, String> refused = new HashMap<>();
        for (TableFlow flow : flows.flows()) {
            List<DeadLetterKey> keys = new ArrayList<>();
            for (DeadLetter letter : batch) {
                try {
                    if (DeadLetterKey.isOn(letter, flow)) {
                        keys.add(DeadLetterKey.of(letter, flow));
                    }
                } catch (RefusedValueException e) {
                    unsendable.put(letter, e.getMessage() + ".");
                }
            }
            if (!keys.isEmpty()) {
                flow.sink().step().run(() -> {
                    try {
                        refused.putAll(FlowReplay.send(plan, flow, keys));
                    } catch (NotComparableException e) {
                        String reason =
                                "a row is sent again only to a target that can be verified.\n  " + e.getMessage();
                        keys.forEach(key -> unsendable.put(key.letter(), reason));
                    }
                });
            }
        }
        for (DeadLetter letter : batch) {
            withoutFlow(letter).ifPresent(reason -> unsendable.put(letter, reason));
            if (unsendable.containsKey(letter)) {
                remaining.add("cannot replay " + letter.table() + (letter.hasKey() ? ", key " + letter.key() : "")
                        + ": " + unsendable.get(letter) + "\n  Deal with the row yourself, then delete its line.");
            } else if (refused.containsKey(letter)) {
                remaining.add(refused.get(letter));
            }
        }
        // A letter that the job has replaced meanwhile is not among these, and stays.
        Set<DeadLetter> tried = Set.copyOf(batch);
        queue.file()
                .rewrite(
                        letter -> !tried.contains(letter) || unsendable.containsKey(letter)
                                ? Optional.of(letter)
                                : Optional.ofNullable(refused.get(letter)).map(letter::withReason),
                        List.of());
    }

    /** Why the letter's row cannot reach every sink that it was bound for. */
    private Optional<String> withoutFlow(DeadLetter letter) {
        for (TableFlows.Refusal refusal : flows.refusals()) {
            PlannedSink sink = refusal.sink();
            boolean bound = sink.step().id().equals(letter.step())
                    ? refusal.table().id().toString().equals(letter.table())
                    : sink.inputs().stream().anyMatch(input -> comesFrom(input, letter, refusal.table()));
            if (bound) {
                return Optional.of(refusal.reason());
            }
        }
        return flows.flows().stream().anyMatch(flow -> DeadLetterKey.isOn(letter, flow))
                ? Optional.empty()
                : Optional.of("the job no longer passes that table through " + letter.step() + ".");
    }

    /** A lookup gives its table another name, so behind one any table may be the letter's. */
    private static boolean comesFrom(Producer producer, DeadLetter letter, @Nullable CatalogTable table) {
        if (producer.step().id().equals(letter.step())) {
            return table == null || table.id().toString().equals(letter.table());
        }
        return producer.edges().stream()
                .anyMatch(edge -> comesFrom(edge.from(), letter, producer instanceof PlannedLookup ? null : table));
    }
}

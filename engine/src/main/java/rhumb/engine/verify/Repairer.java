package rhumb.engine.verify;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import rhumb.core.event.Row;
import rhumb.core.table.TableId;
import rhumb.engine.direct.TableFlows;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSink;
import rhumb.spi.error.JobException;
import rhumb.spi.verify.Repair;

/**
 * Writes the source's present rows over the target's, beside a running job too. After each write it compares both sides
 * again, and writes again where they differ. So a target with no conditional write ends with the newest row too, even if
 * a repair overtook the job. For one thread at a time.
 */
public record Repairer(TargetComparer comparer) implements AutoCloseable {
    private static final int KEYS_AT_ONCE = 500;
    private static final int MOST_WRITES = 8;

    /**
     * Connects to the target of one table.
     *
     * @param table one of those that the sink gets
     * @throws NotComparableException if the table's rows cannot be read by key on both sides
     */
    public static Repairer open(Plan plan, PlannedSink sink, TableId table) {
        List<String> skipped = new ArrayList<>();
        TargetInputs inputs = TargetInputs.of(sink, TableFlows.of(plan), Set.of(table), skipped::add).stream()
                .filter(each -> each.target().tables().contains(table))
                .findFirst()
                .orElseThrow(() -> new NotComparableException(String.join("\n", skipped)));
        try {
            return new Repairer(inputs.open());
        } catch (JobException e) {
            throw new NotComparableException(inputs.cannotVerify() + e.getMessage());
        }
    }

    /**
     * The target's key for a row of the sink's table, of which only the key columns count.
     *
     * @throws IllegalArgumentException or a {@link JobException}, where the row makes none
     */
    public String keyOf(Row row) {
        return comparer.target().keyOf(row);
    }

    /**
     * Writes each key's row, or deletes it where the source has none.
     *
     * @return the keys that could not be sent, each with the reason
     */
    public Map<String, String> repair(Collection<String> keys) {
        List<String> distinct = keys.stream().distinct().toList();
        Map<String, String> failures = new HashMap<>();
        for (int from = 0; from < distinct.size(); from += KEYS_AT_ONCE) {
            List<String> batch = distinct.subList(from, Math.min(from + KEYS_AT_ONCE, distinct.size()));
            // The job's own delete would take the key's row too, whoever wrote it.
            failures.putAll(repair(comparer.compare(batch), comparison -> false));
        }
        return failures;
    }

    /** Gives the keys that still differ, each with the reason. A spared row is one that may not be deleted. */
    Map<String, String> repair(List<KeyComparison> comparisons, Predicate<KeyComparison> spared) {
        Map<String, String> failures = new HashMap<>();
        List<KeyComparison> latest = comparisons;
        for (int writes = 0; ; writes++) {
            List<Repair> repairs = new ArrayList<>();
            for (KeyComparison comparison : latest) {
                if (comparison.obstacle() != null) {
                    failures.put(comparison.key(), comparison.obstacle());
                } else if (spared.test(comparison)) {
                    failures.put(comparison.key(), "Somebody else has written it meanwhile.");
                } else if (!comparison.agrees() && writes == MOST_WRITES) {
                    failures.put(comparison.key(), "It differed again after each of " + MOST_WRITES + " writes.");
                } else if (!comparison.agrees()) {
                    repairs.add(comparison.repair());
                }
            }
            if (repairs.isEmpty()) {
                return failures;
            }
            failures.putAll(comparer.target().repair(repairs));
            latest = comparer.compareAfresh(repairs.stream()
                    .map(Repair::key)
                    .filter(key -> !failures.containsKey(key))
                    .toList());
        }
    }

    @Override
    public void close() {
        comparer.close();
    }
}

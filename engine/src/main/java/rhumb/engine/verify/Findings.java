package rhumb.engine.verify;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rhumb.core.table.TableId;
import rhumb.spi.verify.ColumnDifference;

/** Counts what is found in one target, repairs it on request, and lists as much as there is room for. */
final class Findings implements AutoCloseable {
    private static final int DELETES_AT_ONCE = 500;

    private final TargetComparer comparer;
    private final VerifyRequest request;
    private final List<Difference> listed;
    private final Map<Difference.Kind, Long> byKind = new EnumMap<>(Difference.Kind.class);
    private final Terms terms;

    /** The job's own extra rows, while it is not known whether they are too many to delete. */
    private final SpillingList doomed = new SpillingList();

    private final List<Difference> someDoomed = new ArrayList<>();
    private long withheld;
    private long unmatched;
    private long checked;
    private long foreign;
    private long refused;
    private long repaired;
    private long inFlight;
    private long undecided;

    /** The list is shared by all targets. */
    Findings(TargetComparer comparer, VerifyRequest request, Terms terms, List<Difference> listed) {
        this.terms = terms;
        this.comparer = comparer;
        this.request = request;
        this.listed = listed;
    }

    void checked(long rows) {
        checked += rows;
    }

    Terms terms() {
        return terms;
    }

    /** The scan found no row in the target for one that it checked. */
    void unmatched() {
        unmatched++;
    }

    void inFlight(long rows) {
        inFlight += rows;
    }

    void undecided(long rows) {
        undecided += rows;
    }

    /** A source row that makes no key is missing whatever the target holds. */
    void keyless(ExpectedRow row) {
        unmatched();
        if (terms.excuses(Terms.Excuse.UNSENT)) {
            return;
        }
        add(new Difference(
                Difference.Kind.MISSING,
                comparer.name(),
                row.table(),
                null,
                "no key",
                List.of(),
                false,
                row.refusal(),
                false));
    }

    /** Differences that no running job is about to remove. */
    void confirmed(List<KeyComparison> comparisons) {
        List<KeyComparison> toRepair = new ArrayList<>();
        for (KeyComparison comparison : comparisons) {
            if (request.action() == VerifyRequest.Action.CHECK || isSpared(comparison)) {
                add(differenceOf(comparison));
            } else if (comparison.expected().isEmpty()
                    && comparison.obstacle() == null
                    && terms.mostDeletedShare() < 1) {
                doomed.add(comparison.fingerprint(false));
                if (someDoomed.size() < request.listed()) {
                    someDoomed.add(differenceOf(comparison));
                }
            } else {
                toRepair.add(comparison);
            }
        }
        repair(toRepair);
    }

    /** Ends a repair whose terms limit its deletions, once all differences are confirmed. */
    void deleteIfFew(Ticker ticker) {
        long own = checked - unmatched + doomed.count();
        if (doomed.count() > terms.mostDeletedShare() * own) {
            withheld = doomed.count();
            someDoomed.forEach(this::add);
            byKind.merge(Difference.Kind.EXTRA, withheld - someDoomed.size(), Long::sum);
            return;
        }
        Map<String, Fingerprint> batch = new HashMap<>();
        doomed.forEach(row -> {
            batch.put(row.key(), row);
            if (batch.size() == DELETES_AT_ONCE) {
                delete(batch);
                ticker.rest();
            }
        });
        delete(batch);
    }

    /** The extra rows that were too many to delete. */
    long withheld() {
        return withheld;
    }

    @Override
    public void close() {
        doomed.close();
    }

    /** Empties the batch. A row that has changed since it was confirmed is left to the next comparison. */
    private void delete(Map<String, Fingerprint> batch) {
        if (!batch.isEmpty()) {
            List<KeyComparison> unchanged = comparer.compareAfresh(batch.keySet()).stream()
                    .filter(now -> now.fingerprint(false).equals(batch.get(now.key())))
                    .toList();
            inFlight += batch.size() - unchanged.size();
            repair(unchanged);
            batch.clear();
        }
    }

    private void repair(List<KeyComparison> comparisons) {
        List<KeyComparison> wanted = comparisons.stream()
                .map(comparison -> terms.refused().recall(comparer.name(), comparison))
                .toList();
        List<Difference> differences = wanted.stream().map(this::differenceOf).toList();
        Map<String, String> failures = new Repairer(comparer).repair(wanted, this::isSpared);
        differences.forEach(difference -> add(difference.afterRepair(failures.get(difference.key()))));
        for (KeyComparison comparison : wanted) {
            String failure = failures.get(comparison.key());
            if (failure != null && comparison.obstacle() == null) {
                terms.refused().note(comparer.name(), comparison, failure);
            }
        }
    }

    private boolean isSpared(KeyComparison comparison) {
        return request.action() != VerifyRequest.Action.REPAIR_AND_DELETE_OTHERS
                && comparison.isForeign(comparer.target());
    }

    Counts counts() {
        return new Counts(
                byKind.getOrDefault(Difference.Kind.MISSING, 0L),
                byKind.getOrDefault(Difference.Kind.EXTRA, 0L),
                byKind.getOrDefault(Difference.Kind.DIFFERENT, 0L),
                checked,
                foreign,
                refused,
                repaired,
                inFlight,
                undecided);
    }

    private void add(Difference difference) {
        byKind.merge(difference.kind(), 1L, Long::sum);
        foreign += difference.foreign() && !difference.repaired() && difference.reason() == null ? 1 : 0;
        refused += difference.reason() == null ? 0 : 1;
        repaired += difference.repaired() ? 1 : 0;
        if (listed.size() < request.listed()) {
            listed.add(difference);
        }
    }

    private Difference differenceOf(KeyComparison comparison) {
        List<TargetComparer.Input> routes = comparer.inputs();
        TableId table = !comparison.expected().isEmpty()
                ? comparison.expected().get(0).table()
                : routes.size() == 1 ? routes.get(0).table().id() : null;
        List<ColumnDifference> columns = comparison.found().size() > 1
                        && !comparison.expected().isEmpty()
                ? List.of(new ColumnDifference("*", "1 row", comparison.found().size() + " rows"))
                : comparison.columns();
        return new Difference(
                comparison.kind(),
                comparer.name(),
                table,
                comparison.key(),
                comparer.describeKey(table, comparison.key()),
                columns,
                comparison.isForeign(comparer.target()),
                comparison.obstacle(),
                false);
    }
}

package rhumb.cdc.links;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The logged changes between the low and the high watermark of a consistent view, of which the view holds an unknown
 * first part. Applying all of them to its rows gives the tables at the high watermark, provided that none does harm
 * when it is applied a second time. A change by key never does. A cascade does when another change in the window bears
 * on the same children: then the view is spoiled, and another must be taken.
 */
public final class ViewWindow {
    /** More than this means that a large transaction fell into the window, and another will do better. */
    private static final int MOST_KEYS = 100_000;

    // Hashes of links' values.
    private final Set<Long> vacated = new HashSet<>();
    private final Set<Long> cascadedTo = new HashSet<>();
    private final Set<Long> inRowsBefore = new HashSet<>();
    private final Set<Long> inRowsAfter = new HashSet<>();

    private final Set<Link> used = new HashSet<>();
    /** Links whose values a cascade may have changed without the log naming them. */
    private final Set<Link> disturbed = new HashSet<>();

    private boolean spoiled;

    public void note(
            LinkedTable table,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after,
            boolean cascades) {
        if (spoiled) {
            return;
        }
        KeptRows rows = table.rows();
        if (rows != null && table.isInexact()) {
            spoiled = !rows.hasKey();
            for (Link link : table.toParents) {
                used.add(link);
                if (before != null) {
                    inRowsBefore.add(rows.hash(link.key, before));
                }
                if (after != null) {
                    inRowsAfter.add(rows.hash(link.key, after));
                }
            }
        }
        if (cascades && before != null) {
            table.toChildren.forEach(link -> noteCascade(link, before, after));
        }
        spoiled |= vacated.size() + inRowsBefore.size() + inRowsAfter.size() > MOST_KEYS;
    }

    private void noteCascade(Link link, @Nullable Object[] before, @Nullable Object @Nullable [] after) {
        Link.Action action = link.actionFor(before, after);
        @Nullable Object[] old = action == Link.Action.NONE ? null : link.childOf(before);
        if (old == null) {
            return;
        } else if (!link.child.isInexact()) {
            // The exact rows that it passes through will be gone by the time it is applied again.
            spoiled |= link.child.withDescendants().stream().anyMatch(LinkedTable::isInexact);
            return;
        }
        used.add(link);
        vacated.add(link.rows.hash(link.key, old));
        @Nullable Object[] moved = action == Link.Action.CASCADE && after != null ? link.childOf(after) : null;
        if (moved != null) {
            cascadedTo.add(link.rows.hash(link.key, moved));
        }
        link.child.withDescendants().forEach(table -> disturbed.addAll(table.toChildren));
        link.child.toParents.stream()
                .filter(other -> other != link && other.sharesColumnWith(link))
                .forEach(disturbed::add);
    }

    /** For a change of the links themselves. */
    public void spoil() {
        spoiled = true;
    }

    public boolean isSpoiled() {
        return spoiled
                || !Collections.disjoint(vacated, inRowsAfter)
                || !Collections.disjoint(cascadedTo, vacated)
                || !Collections.disjoint(cascadedTo, inRowsBefore)
                || !Collections.disjoint(cascadedTo, inRowsAfter)
                || !Collections.disjoint(disturbed, used);
    }
}

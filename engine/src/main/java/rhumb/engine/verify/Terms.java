package rhumb.engine.verify;

import java.util.EnumSet;
import java.util.Set;
import rhumb.spi.verify.TargetRows;

/**
 * What a target is held to, and how far a repair may go.
 *
 * @param mostDeletedShare of the job's rows in the target, from 0 to 1. A repair that would delete more deletes none.
 */
public record Terms(Set<Excuse> excuses, double mostDeletedShare, RefusedRepairs refused) {
    /** Rows that count as no difference. */
    public enum Excuse {
        /** Those that the job is not known to have written, present or not. */
        UNSENT,
        EXTRA,
        /** Extra ones that the job is not known to have written. */
        FOREIGN
    }

    public Terms {
        excuses = Set.copyOf(excuses);
    }

    /** Those of a person who asks: equality, at any cost. */
    static Terms strict() {
        return new Terms(Set.of(), 1, new RefusedRepairs());
    }

    Terms excusing(Excuse excuse) {
        Set<Excuse> more = EnumSet.of(excuse);
        more.addAll(excuses);
        return new Terms(more, mostDeletedShare, refused);
    }

    boolean excuses(Excuse excuse) {
        return excuses.contains(excuse);
    }

    boolean excuses(Fingerprint suspect) {
        return (excuses(Excuse.EXTRA) && suspect.source() == Fingerprint.ABSENT)
                || (excuses(Excuse.UNSENT) && suspect.target() == Fingerprint.ABSENT);
    }

    boolean excuses(KeyComparison comparison, TargetRows target) {
        return (excuses(Excuse.EXTRA) && comparison.expected().isEmpty())
                || (excuses(Excuse.FOREIGN) && comparison.isForeign(target))
                || (excuses(Excuse.UNSENT)
                        && (comparison.found().isEmpty()
                                || !comparison.found().stream().allMatch(target::isOwn)));
    }
}

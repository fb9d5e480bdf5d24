package rhumb.engine.verify;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import rhumb.spi.verify.Repair;

/**
 * Writes the source's rows over the target's. After each write it looks at both sides again, and writes again where
 * they differ. So a target with no conditional write ends with the newest row too, even if a repair overtook the job.
 */
final class Mender {
    private static final int MOST_WRITES = 8;

    private Mender() {}

    /** Gives the keys that still differ, each with the reason. A spared row is one that may not be deleted. */
    static Map<String, String> mend(Sides sides, List<Look> looks, Predicate<Look> spared) {
        Map<String, String> failures = new HashMap<>();
        List<Look> latest = looks;
        for (int writes = 0; ; writes++) {
            List<Repair> repairs = new ArrayList<>();
            for (Look look : latest) {
                if (look.obstacle() != null) {
                    failures.put(look.key(), look.obstacle());
                } else if (spared.test(look)) {
                    failures.put(look.key(), "Somebody else has written it meanwhile.");
                } else if (!look.agrees() && writes == MOST_WRITES) {
                    failures.put(look.key(), "It differed again after each of " + MOST_WRITES + " writes.");
                } else if (!look.agrees()) {
                    repairs.add(look.repair());
                }
            }
            if (repairs.isEmpty()) {
                return failures;
            }
            failures.putAll(sides.target().repair(repairs));
            latest = sides.look(repairs.stream()
                    .map(Repair::key)
                    .filter(key -> !failures.containsKey(key))
                    .toList());
        }
    }
}

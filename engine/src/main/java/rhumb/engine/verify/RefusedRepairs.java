package rhumb.engine.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.StringUtils;

/** The rows that a repair could not write, so that the next one leaves them alone until they change in the source. */
public final class RefusedRepairs {
    /** Twice the dead letters that a job keeps by default. */
    private static final int MOST_ROWS = 20_000;

    private static final int LONGEST_REASON = 300;

    private final Map<Long, String> reasons = new ConcurrentHashMap<>();

    /** The target may have been mended since. */
    public void forget() {
        reasons.clear();
    }

    void note(String target, KeyComparison comparison, String reason) {
        if (reasons.size() < MOST_ROWS) {
            reasons.put(hash(target, comparison), StringUtils.abbreviate(reason, LONGEST_REASON));
        }
    }

    /** The comparison, with the earlier refusal as its obstacle if there was one. */
    KeyComparison recall(String target, KeyComparison comparison) {
        String reason = reasons.isEmpty() ? null : reasons.get(hash(target, comparison));
        return reason == null ? comparison : comparison.obstructed(reason);
    }

    private static long hash(String target, KeyComparison comparison) {
        return Fingerprint.hash((target + "\n" + comparison.key() + "\n"
                        + comparison.fingerprint(false).source())
                .getBytes(UTF_8));
    }
}

package rhumb.sql.transform;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import rhumb.core.event.Row;
import rhumb.spi.error.Figures;
import rhumb.spi.error.UserLog;

/** Tells of the values that a transform replaces with null: each in the log, and a few a minute as warnings. */
final class Losses {
    private static final Logger LOG = LoggerFactory.getLogger(Losses.class);
    private static final int WARNINGS_PER_PERIOD = 3;
    private static final Duration PERIOD = Duration.ofMinutes(1);

    /**
     * What an output's evaluator gives in place of a value that has lost something.
     *
     * @param columns the path of each value that became null
     * @param reason what each of them is
     */
    record Reduced(@Nullable Object value, List<String> columns, String reason) {}

    private static final class Tally {
        long count;
        long periodStart;
        int warnings;
    }

    private final Map<String, Tally> tallies = new HashMap<>();

    void tell(Row row, Reduced reduced) {
        long now = System.nanoTime();
        for (String column : reduced.columns()) {
            Tally tally = tallies.computeIfAbsent(column, unused -> new Tally());
            if (tally.count++ == 0 || now - tally.periodStart > PERIOD.toNanos()) {
                tally.periodStart = now;
                tally.warnings = 0;
            }
            String message = "column \"" + column + "\" of " + row.describe() + " is " + reduced.reason()
                    + ", so it is sent as NULL (" + Figures.number(tally.count) + " so far).";
            if (tally.warnings == WARNINGS_PER_PERIOD) {
                LOG.warn(message);
            } else if (++tally.warnings == WARNINGS_PER_PERIOD) {
                UserLog.warn(message + " For a minute, further ones are named only in flink.log.");
            } else {
                UserLog.warn(message);
            }
        }
    }
}

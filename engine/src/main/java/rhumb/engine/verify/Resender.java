package rhumb.engine.verify;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rhumb.core.event.Row;
import rhumb.core.table.TableId;
import rhumb.engine.direct.TableFlows;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSink;
import rhumb.spi.error.JobException;

/** Sends the source's present rows of chosen keys to one target, beside a running job too. For one thread at a time. */
public final class Resender implements AutoCloseable {
    private static final int KEYS_AT_ONCE = 500;

    private final Sides sides;

    private Resender(Sides sides) {
        this.sides = sides;
    }

    /**
     * Connects to the target of one table.
     *
     * @param table one of those that the sink gets
     * @throws NotComparableException if the table's rows cannot be read by key on both sides
     */
    public static Resender open(Plan plan, PlannedSink sink, TableId table) {
        List<String> skipped = new ArrayList<>();
        Pairing pairing = Pairing.of(sink, TableFlows.of(plan), skipped::add).stream()
                .filter(each -> each.target().tables().contains(table))
                .findFirst()
                .orElseThrow(() -> new NotComparableException(String.join("\n", skipped)));
        try {
            return new Resender(new Sides(pairing));
        } catch (JobException e) {
            throw new NotComparableException(pairing.cannotVerify() + e.getMessage());
        }
    }

    /**
     * The target's key for a row of the sink's table, of which only the key columns count.
     *
     * @throws IllegalArgumentException or a {@link JobException}, where the row makes none
     */
    public String keyOf(Row row) {
        return sides.target().keyOf(row);
    }

    /**
     * Writes each key's row, or deletes it where the source has none.
     *
     * @return the keys that could not be sent, each with the reason
     */
    public Map<String, String> resend(Collection<String> keys) {
        List<String> distinct = keys.stream().distinct().toList();
        Map<String, String> failures = new HashMap<>();
        for (int from = 0; from < distinct.size(); from += KEYS_AT_ONCE) {
            List<String> batch = distinct.subList(from, Math.min(from + KEYS_AT_ONCE, distinct.size()));
            // The job's own delete would take the key's row too, whoever wrote it.
            failures.putAll(Mender.mend(sides, sides.look(batch), look -> false));
        }
        return failures;
    }

    @Override
    public void close() {
        sides.close();
    }
}

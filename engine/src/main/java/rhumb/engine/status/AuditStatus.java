package rhumb.engine.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.Figures;

/**
 * What a job's standing audit knows, from this run and earlier ones.
 *
 * @param repairs whether it mends what it finds, or only reports it
 * @param checking null between two checks
 * @param findings the latest few of all targets, oldest first
 */
public record AuditStatus(
        boolean repairs, @Nullable Checking checking, List<TargetAudit> targets, List<Finding> findings) {
    /** How a target's last check ended. */
    public enum State {
        /** It has had none yet. */
        PENDING,
        EQUAL,
        /** It differed, and is equal now. */
        REPAIRED,
        /** Differences remain. */
        DIFFERENT,
        /** The repair would delete too much, and waits for the operator. */
        HELD,
        /** The check came to no end, and will be made again. */
        FAILED,
        /** It cannot be compared. */
        SKIPPED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The check that is under way, with the rows that it has read of both sides together. */
    public record Checking(String target, Instant began, long rowsRead) {}

    /**
     * One target. The counts are those of the last check that came to an end.
     *
     * @param sink its step, since two sinks' targets may have one name
     * @param tables those that go there
     * @param large whether it is checked apart from the small ones, so that they need not wait for it
     * @param checked when that check ended
     * @param provenEqual when the last check began that left no difference
     * @param rows the source's rows that reach the sink
     * @param repaired how many of the differences are gone now
     * @param repairedInAll by all checks so far
     * @param note why it is skipped, failed or held, or in what it is held to less than equality
     */
    public record TargetAudit(
            String sink,
            String target,
            List<String> tables,
            boolean large,
            State state,
            @Nullable Instant checked,
            @Nullable Instant provenEqual,
            long rows,
            long missing,
            long extra,
            long different,
            long repaired,
            long repairedInAll,
            @Nullable String note) {
        /** What the last check found, such as {@code 1 missing, 0 extra, 2 different, 3 mended}. */
        public String describeDifferences() {
            return Figures.number(missing) + " missing, " + Figures.number(extra) + " extra, "
                    + Figures.number(different) + " different, " + Figures.number(repaired) + " mended";
        }
    }

    /**
     * One row that differed.
     *
     * @param table null for an extra row that several tables could account for
     * @param kind {@code missing}, {@code extra} or {@code different}
     * @param row such as {@code key id=7}
     * @param columns the names of those that differed
     * @param reason why it was not repaired, where the audit repairs
     */
    public record Finding(
            Instant time,
            String sink,
            String target,
            @Nullable String table,
            String kind,
            String row,
            List<String> columns,
            boolean repaired,
            @Nullable String reason) {}
}

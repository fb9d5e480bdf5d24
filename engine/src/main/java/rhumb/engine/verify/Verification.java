package rhumb.engine.verify;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import rhumb.core.table.TableId;
import rhumb.spi.Target;

/**
 * The outcome of comparing a plan. Its components, and theirs, are the fields of {@code rhumb verify --json}.
 *
 * @param differences no more than the request asked for
 * @param skipped for each table or target that cannot be compared, a message with the reason
 */
public record Verification(List<Compared> targets, List<Difference> differences, List<String> skipped) {
    /** One target, as {@link Target#describe()} names it. */
    public record Compared(
            String target,
            List<TableId> tables,
            @JsonUnwrapped Counts counts) {}

    public Verification {
        targets = List.copyOf(targets);
        differences = List.copyOf(differences);
        skipped = List.copyOf(skipped);
    }

    public Counts total() {
        return targets.stream().map(Compared::counts).reduce(Counts.NONE, Counts::plus);
    }

    public boolean isClean() {
        return total().isClean();
    }
}

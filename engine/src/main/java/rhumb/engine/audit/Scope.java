package rhumb.engine.audit;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rhumb.engine.verify.TargetCheck;
import rhumb.engine.verify.Terms.Excuse;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.source.Leeway;

/**
 * What a job has asked of one target, which is all that the audit holds it to.
 *
 * @param obstacle why it is not audited at all
 * @param remarks a sentence for each excuse
 */
record Scope(Optional<String> obstacle, Set<Excuse> excuses, List<String> remarks) {
    /** Where several sources feed the target, the one that asks for least decides. */
    static Scope of(TargetCheck check) {
        Set<Leeway> leeway = EnumSet.noneOf(Leeway.class);
        check.flows().forEach(flow -> leeway.addAll(flow.source().source().leeway()));
        Set<Excuse> excuses = EnumSet.noneOf(Excuse.class);
        List<String> remarks = new ArrayList<>();
        if (leeway.contains(Leeway.SKIPS_EARLIER_ROWS)) {
            excuses.add(Excuse.UNSENT);
            remarks.add("Only rows that the job is known to have written count, as startup.mode is not initial.");
        }
        if (leeway.contains(Leeway.KEEPS_TRUNCATED_ROWS)) {
            excuses.add(Excuse.EXTRA);
            remarks.add("Extra rows do not count, as on_truncate is ignore.");
        } else if (check.sink().step().options().get(UnownedRows.OPTION) == UnownedRows.KEEP) {
            excuses.add(Excuse.FOREIGN);
            remarks.add("Extra rows of others do not count, as unowned_rows is KEEP.");
        }
        Optional<String> obstacle = check.obstacle()
                .or(() -> leeway.contains(Leeway.ENDS)
                        ? Optional.of("its source does not go on following a log of changes.")
                        : Optional.empty());
        return new Scope(obstacle, excuses, remarks);
    }
}

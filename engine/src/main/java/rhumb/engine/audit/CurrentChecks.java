package rhumb.engine.audit;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.CatalogTable;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.plan.Plan;
import rhumb.engine.verify.TargetCheck;

/** The check for each of a running job's targets. A job follows schema changes and a plan does not, so it plans anew. */
final class CurrentChecks implements AutoCloseable {
    private final Map<TargetId, TargetCheck> running;
    private final Supplier<Plan> planner;
    private final Map<TargetId, TargetCheck> newer = new HashMap<>();
    private final Set<String> deliveredSources = new HashSet<>();
    private @Nullable Plan own;

    CurrentChecks(Map<TargetId, TargetCheck> running, Supplier<Plan> planner) {
        this.running = running;
        this.planner = planner;
    }

    TargetCheck of(TargetId id) {
        return requireNonNull(newer.getOrDefault(id, running.get(id)));
    }

    /** Whether the job may have yet to bring the target to the columns that the plan found in the source. */
    boolean mayBeAhead(TargetCheck check) {
        return !deliveredSources.containsAll(sourcesOf(check));
    }

    void noteDelivered(TargetCheck check) {
        deliveredSources.addAll(sourcesOf(check));
    }

    /** Says whether the target's tables have other columns now. */
    boolean planAnew(TargetId id) {
        List<CatalogTable> before = tablesOf(of(id));
        Plan fresh = planner.get();
        close();
        own = fresh;
        for (TargetCheck check : TargetCheck.allOf(fresh)) {
            TargetCheck original = running.get(TargetId.of(check));
            // A table that has come to match the job is none of this run's business.
            if (original != null
                    && original.target().tables().equals(check.target().tables())) {
                newer.put(TargetId.of(check), check);
            }
        }
        return !before.equals(tablesOf(of(id)));
    }

    @Override
    public void close() {
        newer.clear();
        deliveredSources.clear();
        if (own != null) {
            own.close();
            own = null;
        }
    }

    private static List<CatalogTable> tablesOf(TargetCheck check) {
        return check.flows().stream().map(TableFlow::sourceTable).toList();
    }

    private static List<String> sourcesOf(TargetCheck check) {
        return check.flows().stream().map(flow -> flow.source().step().id()).toList();
    }
}

package rhumb.cdc.log;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import rhumb.cdc.plan.CdcPlan;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.PendingResync;
import rhumb.core.table.TableId;

/** The tables that a transaction may have changed in ways that were not sent. They are dealt with at its end. */
public final class StaleTables {
    private final CdcPlan plan;
    private final Resyncs resyncs;
    private final UnaryOperator<TableId> fold;
    /** By folded name, each with its cause as a clause. */
    private final Map<TableId, String> causes = new LinkedHashMap<>();

    private final Set<List<Object>> told = new HashSet<>();

    StaleTables(CdcPlan plan, Resyncs resyncs, UnaryOperator<TableId> fold) {
        this.fold = fold;
        this.plan = plan;
        this.resyncs = resyncs;
    }

    public void mark(TableId table, String cause) {
        causes.putIfAbsent(fold.apply(table), cause);
    }

    Optional<String> causeOf(TableId folded) {
        return Optional.ofNullable(causes.get(folded));
    }

    boolean any() {
        return !causes.isEmpty();
    }

    /** Has the tables read again, for the sinks and for their kept rows. The same state where that is under way. */
    CapturedTables settle(CapturedTables captured) {
        CapturedTables settled = captured.with(captured.links().doubting(causes.keySet()))
                .withEach(table -> {
                    String cause = causes.get(fold.apply(table.id()));
                    PendingResync pending = table.resync();
                    boolean dealtWith = cause == null
                            || (pending != null && !pending.hasBegun() && table.isRereading())
                            || (!plan.canResync() && !told.add(List.of(table.id(), cause)));
                    return dealtWith ? table : resyncs.request(table, requireNonNull(cause));
                });
        causes.clear();
        return settled;
    }
}

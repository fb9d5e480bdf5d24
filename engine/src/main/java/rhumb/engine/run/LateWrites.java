package rhumb.engine.run;

import java.util.List;
import rhumb.core.table.CatalogTable;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.plan.PlannedSource;
import rhumb.spi.Delivery;
import rhumb.spi.ResyncRequests;
import rhumb.spi.TableSink;
import rhumb.spi.TableSource;
import rhumb.spi.error.UserLog;

/** A run that wakes after a takeover may still send the rows that its sinks held, over its successor's newer ones. */
final class LateWrites {
    private LateWrites() {}

    /** Once the run has sent its last row, this has the successor send the present ones again. */
    static void repair(Plan plan) {
        List<PlannedSink> exposed = plan.sinks().stream()
                .filter(sink -> sink.sink().delivery() != Delivery.APPEND
                        && !sink.sink().can(TableSink.Ability.FENCE))
                .toList();
        for (PlannedSource source : plan.sources()) {
            if (exposed.stream().flatMap(PlannedSink::origins).noneMatch(source::equals)) {
                continue;
            }
            if (source.can(TableSource.Ability.RESYNC_ON_REQUEST)) {
                ResyncRequests requests = new ResyncRequests(plan.home().of(source.step()));
                for (CatalogTable table : source.tables()) {
                    requests.add(table.id(), "a run that was taken over may have written old rows");
                }
            } else {
                UserLog.warn("this run may have written old rows of "
                        + source.step().id() + " after it was taken over.\n  Run rhumb verify --repair.");
            }
        }
    }
}

package rhumb.engine.service;

import java.util.Set;
import rhumb.core.table.TableId;
import rhumb.engine.plan.Plan;

/** Plans a job file anew, as it was when the command began. The caller closes each plan. */
interface Replanner {
    /** As if no pattern matched those tables. */
    Plan without(Set<TableId> tables);

    /** With no table that the running plan lacks, since a new one may not be fit to join. */
    default Plan like(Plan running) {
        return without(NewTables.of(running));
    }
}

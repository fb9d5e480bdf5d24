package rhumb.cdc;

import java.util.function.Function;
import rhumb.cdc.plan.CdcPlan;
import rhumb.core.table.TableId;
import rhumb.spi.source.PresentTables;

/** A source's tables and documents, read with no log. */
record CdcTables(CdcPlan plan, Database database) implements PresentTables {
    @Override
    public Function<TableId, Table> opener() {
        Function<CdcPlan.PlannedTable, Table> tables = database.tableOpener();
        return id -> plan.documents()
                .find(id)
                .map(document -> new Table(
                        document.table(), plan.documents().openRows(id).orElseThrow()))
                .orElseGet(() -> tables.apply(plan.planned(id)));
    }

    @Override
    public boolean sendsNewRowsAsUpdates(TableId table) {
        return !plan.captures(table);
    }
}

package rhumb.engine.plan;

import java.util.List;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.TableTransform;

/** A transform step, the steps that it reads, and the tables that it gives. */
public record PlannedTransform(Step step, TableTransform transform, List<Producer> inputs, List<CatalogTable> tables)
        implements Producer {

    @Override
    public Changes changes() {
        return transform.changes();
    }

    @Override
    public List<Edge> edges() {
        return Edge.merging(inputs, step);
    }
}
